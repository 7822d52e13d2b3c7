#include "window/lesson/challenge.h"

#include "window/common/style.h"

/* A finger needs a larger button than a mouse. */
static float step_button_size(const Ui *ui) {
    return ui->narrow ? 32 : 24;
}

static void draw_fault_icon(Ui *ui, Rect *row) {
    icon_draw(&ui->canvas, ICON_BOLT, (Point){cut_right(row, 16).x + 10, row->y + 11}, 11,
              ui->palette->warning);
}

static void draw_goal(Ui *ui, Rect *column, const GoalView *goal, bool every_fault) {
    static const Icon ICONS[] = {
        [GOAL_UNTRIED] = ICON_CIRCLE, [GOAL_MET] = ICON_CHECK, [GOAL_UNMET] = ICON_CROSS};
    static const Tone TONES[] = {
        [GOAL_UNTRIED] = TONE_PLAIN, [GOAL_MET] = TONE_GOOD, [GOAL_UNMET] = TONE_HARM};
    const Color color = tone_color(ui, TONES[goal->state], ui->palette->text);
    icon_draw(&ui->canvas, ICONS[goal->state], (Point){column->x + 7, column->y + 10}, 12, color);
    Rect text = *column;
    cut_left(&text, 22);
    if (every_fault) {
        draw_fault_icon(ui, &text);
    }
    column_text(ui, &text,
                (TextStyle){goal->state == GOAL_UNMET ? FACE_BOLD : FACE_REGULAR, 14, color},
                goal->text, 0);
    if (goal->state == GOAL_UNMET) {
        column_text(ui, &text, pen_dim(ui, 12.5F), goal->detail, 0);
    }
    cut_top(column, text.y - column->y + 3);
}

void goals_draw(Ui *ui, const Playback *playback, Rect *column) {
    const PlayerView *view = playback->player_view;
    if (view->challenge.searches) {
        Rect legend = {column->x, column->y, column->w, 22};
        draw_fault_icon(ui, &legend);
        label_draw(ui, legend, ALIGN_RIGHT, pen_dim(ui, 11.5F),
                   "must also hold after any one fault");
    }
    heading_draw(ui, column, ui->palette->dim, "Goals");
    for (uint32_t i = 0; i < view->challenge.goals.count; i++) {
        GoalView goal = view->challenge.goals.items[i];
        goal.state = playback->verdict_hidden ? GOAL_UNTRIED : goal.state;
        draw_goal(ui, column, &goal, view->page->challenge->goals.items[i].every_fault);
    }
    if (view->phase == PHASE_JUDGING || view->phase == PHASE_PREPARING) {
        const double share = view->phase == PHASE_JUDGING ? view->challenge.judged : view->prepared;
        meter_draw(ui, cut_top(column, 4), (float)share, ui->palette->line, ui->palette->action);
    }
}

static void draw_setting(Ui *ui, const Playback *playback, Rect *column, uint32_t index) {
    const PlayerView *view = playback->player_view;
    const ChallengeSetting *setting = &view->page->challenge->settings.items[index];
    heading_draw(ui, column, ui->palette->dim, setting->label);
    ButtonFlow flow = {.column = column};
    for (uint32_t choice = 0; choice < setting->choices->children.count; choice++) {
        const bool chosen = view->challenge.attempt.choices[index] == choice;
        button_flow_add(ui, &flow,
                        &(Button){BUTTON_PILL, setting->choices->children.items[choice].key,
                                  chosen ? ICON_CHECK : ICON_NONE,
                                  .action = action_with(ACTION_SET_CHOICE, index, choice),
                                  .chosen = chosen});
    }
    cut_top(column, 4);
}

static void draw_step_button(Ui *ui, Rect *row, Icon icon, const char *tip, Action action,
                             bool usable) {
    const Rect rect = rect_around(rect_centre(cut_right(row, step_button_size(ui))),
                                  step_button_size(ui), step_button_size(ui));
    if (usable) {
        button_draw(ui, rect, &(Button){BUTTON_QUIET, .icon = icon, .action = action, .tip = tip});
    }
}

static TextStyle step_pen(Color color) {
    return (TextStyle){FACE_MONO, 13, color};
}

/* Cuts off a box that holds the label in that width. */
static Rect step_box(Ui *ui, Rect *column, float text_width, const char *label) {
    const Rect box =
        cut_top(column, paragraph_height(ui, text_width, step_pen(ui->palette->text), label) + 14);
    cut_top(column, 5);
    return box;
}

static void draw_step(Ui *ui, const Playback *playback, Rect *column, uint32_t index) {
    const ChallengeView *challenge = &playback->player_view->challenge;
    const StepView *step = &challenge->handler.items[index];
    const float text_width = column->w - 32 - 3 * step_button_size(ui);
    const Rect box = step_box(ui, column, text_width, step->label);
    const Action drag = action_of(ACTION_DRAG_STEP, index);
    const bool dragged = ui->pressing && action_equal(ui->pressed.action, drag);
    ui_region(ui, REGION_DRAG_HANDLE, box, drag, step->label, NULL);
    card_draw(ui, box, CONTROL_RADIUS, ui->palette->card,
              dragged ? ui->palette->action : ui->palette->line);
    Rect row = box;
    icon_draw(&ui->canvas, ICON_DRAG_HANDLE, rect_centre(cut_left(&row, 26)), 11, ui->palette->dim);
    cut_right(&row, 4);
    draw_step_button(ui, &row, ICON_CROSS, "Remove", action_of(ACTION_REMOVE_STEP, index),
                     !step->kept);
    draw_step_button(ui, &row, ICON_DOWN, "Move down",
                     action_with(ACTION_MOVE_STEP, index, index + 1),
                     index + 1 < challenge->handler.count);
    draw_step_button(ui, &row, ICON_UP, "Move up",
                     action_with(ACTION_MOVE_STEP, index, (int64_t)index - 1), index > 0);
    paragraph_draw(ui, (Rect){row.x, box.y + 7, text_width, UNBOUNDED}, step_pen(ui->palette->text),
                   step->label);
}

static void draw_offered_step(Ui *ui, Rect *column, uint32_t index, const char *label) {
    const float text_width = column->w - 34;
    const Rect box = step_box(ui, column, text_width, label);
    const Action action = action_with(ACTION_ADD_STEP, index, MAX_CHALLENGE_STEPS);
    const bool highlighted = ui_region(ui, REGION_CONTROL, box, action, label, NULL);
    const Color color = highlighted ? ui->palette->text : ui->palette->dim;
    canvas_dashed(&ui->canvas, box, CONTROL_RADIUS,
                  highlighted ? ui->palette->action : ui->palette->line);
    ui_focus_ring(ui, box, CONTROL_RADIUS, action);
    icon_draw(&ui->canvas, ICON_PLUS, (Point){box.x + 13, rect_centre(box).y}, 10, color);
    paragraph_draw(ui, (Rect){box.x + 26, box.y + 7, text_width, UNBOUNDED}, step_pen(color),
                   label);
}

void challenge_draw(Ui *ui, const Playback *playback, Rect *column) {
    const PlayerView *view = playback->player_view;
    const Challenge *challenge = view->page->challenge;
    for (uint32_t i = 0; i < challenge->settings.count; i++) {
        draw_setting(ui, playback, column, i);
    }
    if (challenge->handler.path) {
        heading_draw(ui, column, ui->palette->dim, challenge->handler.label);
        for (uint32_t i = 0; i < view->challenge.handler.count; i++) {
            draw_step(ui, playback, column, i);
        }
        column_text(ui, column, pen_dim(ui, 13),
                    view->challenge.handler.count ? "" : "The handler has no steps yet.", 4);
        cut_top(column, 4);
    }
    if (view->challenge.offered.count && view->phase != PHASE_DONE) {
        heading_draw(ui, column, ui->palette->dim, "Steps that you can add");
        for (uint32_t i = 0; i < view->challenge.offered.count; i++) {
            draw_offered_step(ui, column, i, view->challenge.offered.items[i].label);
        }
    }
    cut_top(column, 6);
}
