#include "window/lesson/question.h"

#include "base/min_max.h"
#include "window/common/prose_view.h"
#include "window/common/style.h"

#define KEY_SIZE 24.0F

static Color border_color(const Ui *ui, const OptionView *option, bool marked) {
    const Palette *palette = ui->palette;
    if (marked) {
        return option->right ? palette->good : option->chosen ? palette->harm : palette->line;
    }
    return option->chosen ? palette->action : palette->line;
}

static void draw_option_number(Ui *ui, Rect key, uint32_t index, const OptionView *option,
                               bool marked) {
    const bool filled = option->chosen;
    canvas_fill(&ui->canvas, key, 6,
                filled ? border_color(ui, option, marked) : ui->palette->panel);
    if (marked && (filled || option->right)) {
        icon_draw(&ui->canvas, option->right ? ICON_CHECK : ICON_CROSS, rect_centre(key), 13,
                  filled ? ui->palette->ink : ui->palette->good);
    } else {
        label_draw(ui, key, ALIGN_CENTRE,
                   (TextStyle){FACE_BOLD, 13, filled ? ui->palette->ink : ui->palette->dim},
                   ui_format(ui, "%u", index + 1));
    }
}

static void draw_option(Ui *ui, const PagePanel *panel, Rect *column, uint32_t index) {
    const PlayerView *view = panel->playback->player_view;
    const OptionView *option = &view->question.options.items[index];
    const bool marked = view->phase == PHASE_DONE;
    const bool open = view->phase == PHASE_ASKING;
    const bool matters = open || option->chosen || (marked && option->right);
    const TextStyle pen = matters ? pen_text(ui, 15) : pen_dim(ui, 15);
    Prose prose = {0};
    player_prose(panel->player, option->text, &prose);

    const float text_width = column->w - KEY_SIZE - 34;
    const float padding = open ? 10.0F : 6.0F;
    const Rect box =
        cut_top(column, MAX(prose_height(ui, text_width, pen, &prose), KEY_SIZE) + 2 * padding);
    cut_top(column, open ? 8 : 6);
    Text plain = {0};
    prose_plain(&prose, &plain);
    const char *label = text_for_frame(ui, &plain);
    const Action action = action_of(ACTION_CHOOSE_OPTION, index);
    const bool highlighted = open && ui_region(ui, REGION_CONTROL, box, action, label, NULL);
    canvas_fill(&ui->canvas, box, 10,
                color_mix(ui->palette->card, ui->palette->text, highlighted ? 0.06F : 0));
    canvas_stroke(&ui->canvas, box, 10, option->chosen ? 2 : 1, border_color(ui, option, marked));
    ui_focus_ring(ui, box, 10, action);
    draw_option_number(ui, (Rect){box.x + 11, box.y + padding, KEY_SIZE, KEY_SIZE}, index, option,
                       marked);
    Rect text = {box.x + KEY_SIZE + 23, box.y + padding + 0.5F, text_width, UNBOUNDED};
    column_prose(ui, &text, pen, &prose, 0);
    prose_free(&prose);
    if (marked && option->right && !option->chosen &&
        view->page->question->kind == QUESTION_SEVERAL) {
        const TextStyle missed = {FACE_BOLD, 11, ui->palette->warning};
        const Rect tag = {rect_right(box) - 64, box.y - 6, 52, 13};
        canvas_fill(&ui->canvas, tag, 6, ui->palette->panel);
        label_draw(ui, tag, ALIGN_CENTRE, missed, "missed");
    }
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

static void draw_number(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const char *unit = view->page->question->unit ? view->page->question->unit : "";
    Rect row = cut_top(column, 40);
    cut_top(column, 8);
    if (view->phase == PHASE_ASKING) {
        textbox_draw(ui, cut_left(&row, MIN(row.w, 170)), panel->number, true, "a number");
        label_draw(ui, rect_inset(row, 10, 0), ALIGN_LEFT, pen_dim(ui, 15), unit);
        draw_keypad(ui, column);
        return;
    }
    card_draw(ui, row, 10, ui->palette->card, ui->palette->line);
    row = rect_inset(row, 14, 0);
    if (view->phase == PHASE_DONE) {
        label_right(ui, &row, 12, (TextStyle){FACE_BOLD, 15, ui->palette->good},
                    ui_format(ui, "It was %.10g", view->question.right_number));
    }
    if (view->question.has_number) {
        label_draw(ui, row, ALIGN_LEFT, pen_text(ui, 15),
                   ui_format(ui, "You said %.10g %s", view->question.number, unit));
    }
}

void question_draw(Ui *ui, const PagePanel *panel, Rect *column) {
    static const char *const ADVICE[] = {
        [QUESTION_ONE] = "Your answer is marked after you have watched.",
        [QUESTION_SEVERAL] = "Choose all that apply.",
        [QUESTION_NUMBER] = "Your answer is marked after you have watched.",
        [QUESTION_CLICK] = "Click it on the stage, or choose it here.",
    };
    const PlayerView *view = panel->playback->player_view;
    const Question *question = view->page->question;
    markup_draw_with_terms(ui, panel, column, pen_bold(ui, 16), question->ask, 12);
    if (question->kind == QUESTION_NUMBER) {
        draw_number(ui, panel, column);
    }
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        draw_option(ui, panel, column, i);
    }
    cut_top(column, 4);
    if (view->phase == PHASE_ASKING &&
        (page_has_run(view->page) || question->kind == QUESTION_SEVERAL)) {
        column_text(ui, column, pen_dim(ui, 13), ADVICE[question->kind], 4);
    }
}
