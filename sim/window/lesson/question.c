#include "window/lesson/question.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/prose_view.h"
#include "window/common/style.h"

#define KEY_SIZE 22.0F

static Color border_color(const Ui *ui, const OptionView *option, bool marked) {
    const Palette *palette = ui->palette;
    if (marked) {
        return option->right ? palette->good : option->chosen ? palette->harm : palette->line;
    }
    return option->chosen ? palette->action : palette->line;
}

/* A check box where several options may be chosen, and otherwise a round button. */
static void draw_option_control(Ui *ui, Rect key, const OptionView *option, bool several,
                                Color color) {
    const Rect box = rect_around(rect_centre(key), 18, 18);
    const float radius = several ? 4 : 9;
    if (!option->chosen) {
        canvas_stroke(&ui->canvas, box, radius, 1.5F, ui->palette->dim);
    } else if (several) {
        canvas_fill(&ui->canvas, box, radius, color);
        icon_draw(&ui->canvas, ICON_CHECK, rect_centre(box), 11, ui->palette->ink);
    } else {
        canvas_stroke(&ui->canvas, box, radius, 1.5F, color);
        canvas_fill(&ui->canvas, rect_inset(box, 4, 4), 5, color);
    }
}

/* Draws the words that mark an option, in one or two lines, and cuts them off `row`. */
static void draw_marks(Ui *ui, Rect *row, const OptionView *option, bool several) {
    const TextStyle pen = {FACE_BOLD, 12, border_color(ui, option, true)};
    const char *first = option->chosen ? "your answer" : option->right ? "correct" : "";
    const char *second = !option->right   ? ""
                         : option->chosen ? "correct"
                         : several        ? "not chosen"
                                          : "";
    const float width = fmaxf(label_width(ui, pen, first), label_width(ui, pen, second));
    Rect place = cut_right(row, *first ? width + 10 : 0);
    place = rect_around(rect_centre(place), place.w, *second ? 30 : 15);
    label_draw(ui, cut_top(&place, 15), ALIGN_RIGHT, pen, first);
    label_draw(ui, place, ALIGN_RIGHT, pen, second);
}

/* Draws what stands beside the option's text, and returns the room that is left for the text. */
static Rect draw_option_sides(Ui *ui, const PlayerView *view, Rect box, uint32_t index) {
    const OptionView *option = &view->question.options.items[index];
    const bool several = view->page->question->kind == QUESTION_SEVERAL;
    const bool marked = view->phase == PHASE_DONE;
    Rect row = rect_inset(box, 14, 0);
    if (several || !marked) {
        draw_option_control(ui, cut_left(&row, KEY_SIZE - 4), option, several,
                            border_color(ui, option, marked));
        cut_left(&row, 6);
    }
    cut_left(&row, 5);
    if (marked) {
        draw_marks(ui, &row, option, several);
    } else {
        ui->canvas.view.decorative = true;
        label_draw(ui, cut_right(&row, 16), ALIGN_RIGHT,
                   (TextStyle){FACE_MONO, 12, ui->palette->dim},
                   view->phase == PHASE_ASKING ? ui_format(ui, "%u", index + 1) : "");
        ui->canvas.view.decorative = false;
    }
    return row;
}

static void draw_option(Ui *ui, const PagePanel *panel, Rect *column, uint32_t index) {
    const PlayerView *view = panel->playback->player_view;
    const OptionView *option = &view->question.options.items[index];
    const bool marked = view->phase == PHASE_DONE;
    const bool open = view->phase == PHASE_ASKING;
    const bool matters = open || option->chosen || (marked && option->right);
    const TextStyle pen = matters ? pen_text(ui, 15.5F) : pen_dim(ui, 15.5F);
    Prose prose = {0};
    Text plain = {0};
    player_prose(panel->player, option->text, &prose);
    prose_plain(&prose, &plain);
    const char *label = text_for_frame(ui, &plain);

    const bool was_hidden = canvas_hide(&ui->canvas);
    const float width = draw_option_sides(ui, view, *column, index).w;
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = prose_height(ui, width, pen, &prose);
    const Rect box = cut_top(column, MAX(height + 14, 42));
    cut_top(column, 7);
    const Action action = action_of(ACTION_CHOOSE_OPTION, index);
    const bool highlighted = open && ui_region(ui, REGION_CONTROL, box, action, label, NULL);
    ui_mark_chosen(ui, action, option->chosen);
    canvas_fill(&ui->canvas, box, 10,
                color_mix(ui->palette->card, ui->palette->text, highlighted ? 0.06F : 0));
    canvas_stroke(&ui->canvas, box, 10, option->chosen || (marked && option->right) ? 2 : 1,
                  border_color(ui, option, marked));
    ui_focus_ring(ui, box, 10, action);
    Rect text = {draw_option_sides(ui, view, box, index).x, box.y + (box.h - height) / 2, width,
                 UNBOUNDED};
    column_prose_with(ui, &text, pen, &prose, (ProseOptions){.no_links = true}, 0);
    prose_free(&prose);
}

/* The keypad lets a user answer with the mouse alone. */
static void draw_keypad(Ui *ui, Rect *column) {
    static const char KEYS[] = "1234567890.\b";
    const float width = (column->w - 5 * 6) / 6;
    Rect row = {0};
    for (int i = 0; KEYS[i]; i++) {
        row = i % 6 ? row : rect_inset(cut_top(column, 38), 0, 3);
        const Button button = {.label = KEYS[i] == '\b' ? NULL : ui_format(ui, "%c", KEYS[i]),
                               .icon = KEYS[i] == '\b' ? ICON_LEFT : ICON_NONE,
                               .tip = KEYS[i] == '\b' ? "Delete" : NULL,
                               .action = action_of(ACTION_TYPE_DIGIT, KEYS[i])};
        button_draw(ui, cut_left(&row, width), &button);
        cut_left(&row, 6);
    }
    cut_top(column, 6);
}

/* A number is marked like an option. */
static void draw_given_number(Ui *ui, Rect box, const char *text, const OptionView *option,
                              bool marked) {
    canvas_fill(&ui->canvas, box, 10, ui->palette->card);
    canvas_stroke(&ui->canvas, box, 10, 2, border_color(ui, option, marked));
    Rect row = rect_inset(box, 14, 0);
    if (marked) {
        draw_marks(ui, &row, option, false);
    }
    label_draw(ui, rect_inset(row, 5, 0), ALIGN_LEFT, pen_text(ui, 15.5F), text);
}

static void draw_number(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const char *unit = view->page->question->unit ? view->page->question->unit : "";
    Rect row = cut_top(column, 42);
    cut_top(column, 7);
    if (view->phase == PHASE_ASKING) {
        textbox_draw(ui, cut_left(&row, MIN(row.w, 170)), panel->number, true, "Type a number");
        label_draw(ui, rect_inset(row, 10, 0), ALIGN_LEFT, pen_dim(ui, 15), unit);
        draw_keypad(ui, column);
        return;
    }
    const bool marked = view->phase == PHASE_DONE;
    if (view->question.has_number) {
        draw_given_number(ui, row, ui_format(ui, "%.10g %s", view->question.number, unit),
                          &(OptionView){.chosen = true, .right = view->question.right}, marked);
    }
    if (marked && !(view->question.has_number && view->question.right)) {
        draw_given_number(ui, view->question.has_number ? cut_top(column, 42) : row,
                          ui_format(ui, "%.10g %s", view->question.right_number, unit),
                          &(OptionView){.right = true}, true);
        cut_top(column, view->question.has_number ? 7 : 0);
    }
}

void question_draw(Ui *ui, const PagePanel *panel, Rect *column) {
    static const char *const INSTRUCTIONS[] = {
        [QUESTION_ONE] = "",
        [QUESTION_SEVERAL] = "You can choose more than one answer.",
        [QUESTION_NUMBER] = "",
        [QUESTION_CLICK] = "Click it on the stage, or choose it here.",
    };
    const PlayerView *view = panel->playback->player_view;
    const Question *question = view->page->question;
    const char *instruction = view->phase == PHASE_ASKING ? INSTRUCTIONS[question->kind] : "";
    markup_draw(ui, panel, column, pen_bold(ui, 15.5F), question->ask, *instruction ? 2 : 10);
    column_text(ui, column, (TextStyle){FACE_REGULAR, 14, ui->palette->action}, instruction, 10);
    if (question->kind == QUESTION_NUMBER) {
        draw_number(ui, panel, column);
    }
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        draw_option(ui, panel, column, i);
    }
    cut_top(column, 10);
}
