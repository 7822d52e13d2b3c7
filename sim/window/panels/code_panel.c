#include "window/panels/code_panel.h"

#include <string.h>

#include "base/min_max.h"
#include "window/common/overlay.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define LINE_HEIGHT 20.0F

float code_panel_width(Ui *ui, const HandlerCode *code) {
    size_t longest = 0;
    ARRAY_EACH (const CodeLine, line, &code->first.code.lines) {
        longest = MAX(longest, strlen(line->text));
    }
    return (float)longest * label_width(ui, (TextStyle){.face = FACE_MONO, .size = 13}, "0") + 62;
}

float code_panel_height(const HandlerCode *code) {
    return code->first.instance ? (float)code->first.code.lines.count * LINE_HEIGHT + 52 : 0;
}

void language_menu(const Languages *languages, const Language *chosen, MenuItems *items) {
    ARRAY_EACH (const Language, language, &languages->list) {
        array_push(items,
                   (MenuItem){language->name, language->library,
                              action_with(ACTION_SET_LANGUAGE, language - languages->list.items, 1),
                              language == chosen});
    }
}

static void draw_header(Ui *ui, const HandlerCode *code, Rect row, const char *consumer) {
    const Languages *languages = code->languages;
    Rect buttons = rect_inset(row, 0, 4);
    button_right(ui, &buttons,
                 &(Button){BUTTON_QUIET, "Copy", .action = action_of(ACTION_COPY_CODE, 0)});
    row.w = buttons.w;
    float tabs = 0;
    ARRAY_EACH (const Language, language, &languages->list) {
        tabs += label_width(ui, pen_bold(ui, 13), language->name) + 14;
    }
    if (tabs + 50 > row.w) {
        button_left(ui, &buttons,
                    &(Button){BUTTON_QUIET, code->shown.language->name, .after = ICON_DOWN,
                              .action = action_of(ACTION_OPEN_MENU, MENU_LANGUAGE)});
        row = buttons;
    } else {
        ARRAY_EACH (const Language, language, &languages->list) {
            tab_draw(ui, &row, language->name, language == code->shown.language,
                     action_of(ACTION_SET_LANGUAGE, language - languages->list.items));
        }
    }
    label_draw(ui, row, ALIGN_RIGHT, pen_dim(ui, 13), consumer);
}

/* Returns where the text ends. */
static float draw_line(Ui *ui, Rect row, uint32_t number, const char *text,
                       const Language *language) {
    label_draw(ui, cut_left(&row, 30), ALIGN_RIGHT, (TextStyle){FACE_MONO, 11.5F, ui->palette->dim},
               ui_format(ui, "%u", number));
    cut_left(&row, 12);
    row.w = UNBOUNDED;
    const int length = (int)(language_find_comment(language, text) - text);
    label_left(ui, &row, 0, (TextStyle){FACE_MONO, 13, ui->palette->text},
               ui_format(ui, "%.*s", length, text));
    label_left(ui, &row, 0, (TextStyle){FACE_MONO, 13, ui->palette->dim}, text + length);
    return row.x;
}

static void draw_note(Ui *ui, Rect row, float text_end, const HandlerPosition *position,
                      Color color) {
    const TextStyle pen = {FACE_BOLD, 12, position->crashed_here ? ui->palette->ink : color};
    const char *text = position->crashed_here ? "crashed here" : position->note;
    const float width = label_width(ui, pen, text) + 14;
    Rect place = cut_right(&row, width);
    if (position->crashed_here) {
        canvas_fill(&ui->canvas, (Rect){row.x, rect_bottom(row) - 1, row.w + 4, 2}, 0, color);
        place.y += LINE_HEIGHT / 2;
        canvas_fill(&ui->canvas, rect_inset(place, 0, 1), 9, color);
    }
    if (position->crashed_here || place.x > text_end) {
        label_draw(ui, place, ALIGN_CENTRE, pen, text);
    }
}

/* Returns the last line of that step. With no step, it returns the handler's first line. */
static uint32_t line_of(const ClientCode *code, const Step *step) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        const Step *here = code->lines.items[i].step;
        if (here && (step ? here == step : !found)) {
            found = found && step && step->kind == STEP_IF ? found : i;
        }
    }
    return found;
}

static void draw_listing(Ui *ui, const HandlerCode *handler, Rect rect) {
    const ClientCode *code = &handler->shown.code;
    const HandlerPosition position = handler->position;
    const Color color =
        tone_color(ui, position.crashed_here ? TONE_HARM : position.tone, ui->palette->action);
    const float height = (float)code->lines.count * LINE_HEIGHT + 8;
    const uint32_t highlighted = line_of(code, position.step);

    /* The handler's start stays in view for as long as the highlighted line allows. */
    const float resting = ((float)line_of(code, NULL) - 2) * LINE_HEIGHT;
    const float offset = MAX(resting, (float)(highlighted + 2) * LINE_HEIGHT - rect.h);
    ui_scroll_follow(ui, SCROLL_CODE, (uint64_t)(offset + 100) << 16 | code->lines.count,
                     MIN(offset, height - rect.h));
    const Viewport outer = ui_scroll_begin(ui, SCROLL_CODE, rect, REGION_SCROLL);
    float widest = 0;
    float highlighted_end = 0;
    for (uint32_t i = 0; i < code->lines.count; i++) {
        const CodeLine *line = &code->lines.items[i];
        const Rect row = {rect.x + 6, rect.y + (float)i * LINE_HEIGHT, rect.w - 18, LINE_HEIGHT};
        if (position.step && line->step == position.step && i <= highlighted) {
            canvas_fill(&ui->canvas, row, 4, color_fade(color, 0.17F));
        }
        ui->canvas.view.hidden =
            !canvas_shows_height(&ui->canvas, (Rect){row.x, row.y + 3, row.w, row.h + 2});
        const float end = draw_line(ui, row, i + 1, line->text, handler->shown.language);
        ui->canvas.view.hidden = false;
        widest = MAX(widest, end - rect.x + 12);
        highlighted_end = i == highlighted ? end : highlighted_end;
    }
    if (position.step) {
        draw_note(
            ui,
            (Rect){rect.x + 6, rect.y + (float)highlighted * LINE_HEIGHT, rect.w - 18, LINE_HEIGHT},
            highlighted_end, &position, color);
    }
    ui_scroll_end(ui, outer, rect, (Point){widest, height});
}

void code_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    panel_draw(ui, rect);
    if (!playback->code.shown.instance) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13), "There is no consumer.");
        return;
    }
    const ConsumerId consumer = playback->code.consumer;
    const Scenario *scenario = playback_scenario(playback);
    rect = rect_inset(rect, 0, 4);
    draw_header(ui, &playback->code, rect_inset(cut_top(&rect, 32), 9, 0),
                scenario->instances.items[consumer.index].name);
    cut_top(&rect, 4);
    draw_listing(ui, &playback->code, rect);
}
