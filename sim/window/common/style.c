#include "window/common/style.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/min_max.h"
#include "explain/diagnosis/shared_checks.h"

Color tone_color(const Ui *ui, Tone tone, Color plain) {
    const Palette *palette = ui->palette;
    const Color colors[] = {[TONE_PLAIN] = plain,
                            [TONE_GOOD] = palette->good,
                            [TONE_WARNING] = palette->warning,
                            [TONE_HARM] = palette->harm};
    return colors[tone];
}

const char *timestamp_text(Ui *ui, Micros at_us) {
    const int milliseconds = (int)(at_us % SECOND / MILLISECOND);
    const int seconds = (int)(at_us % MINUTE / SECOND);
    const int minutes = (int)(at_us % HOUR / MINUTE);
    if (at_us < MINUTE) {
        return ui_format(ui, "%d.%03d", seconds, milliseconds);
    }
    return at_us < HOUR ? ui_format(ui, "%d:%02d.%03d", minutes, seconds, milliseconds)
                        : ui_format(ui, "%" PRId64 ":%02d:%02d", at_us / HOUR, minutes, seconds);
}

const char *time_text(Ui *ui, Micros time_us) {
    return arena_string(&ui->frame, time_describe(time_us).text);
}

const char *rounded_time_text(Ui *ui, Micros time_us) {
    return arena_string(&ui->frame, time_describe_rounded(time_us).text);
}

const char *count_text(Ui *ui, uint64_t count) {
    return arena_string(&ui->frame, count_describe(count).text);
}

const char *text_for_frame(Ui *ui, Text *text) {
    const char *copy = arena_string(&ui->frame, text_string(text));
    array_free(text);
    return copy;
}

void panel_draw(Ui *ui, Rect rect) {
    canvas_fill(&ui->canvas, rect, PANEL_RADIUS, ui->palette->panel);
}

void column_text(Ui *ui, Rect *column, TextStyle pen, const char *text, float gap) {
    if (*text) {
        cut_top(column, paragraph_draw(ui, *column, pen, text) + gap);
    }
}

void column_fact(Ui *ui, Rect *column, const char *name, const char *value) {
    Rect row = *column;
    const float spare = column->w - label_width(ui, pen_text(ui, 13.5F), value) - 10;
    const float wanted = label_width(ui, pen_dim(ui, 13.5F), name) + 1;
    const float usual = MIN(column->w * 0.42F - 8, 130);
    const float name_width = MAX(usual, MIN(wanted, spare));
    const float name_height =
        paragraph_draw(ui, cut_left(&row, name_width), pen_dim(ui, 13.5F), name);
    cut_left(&row, 8);
    const float value_height = paragraph_draw(ui, row, pen_text(ui, 13.5F), value);
    cut_top(column, MAX(name_height, value_height) + 4);
}

void button_flow_add(Ui *ui, ButtonFlow *flow, const Button *button) {
    const float width = MIN(button_width(ui, button), flow->column->w);
    if (flow->row.w < width) {
        flow->row = cut_top(flow->column, 28);
        cut_top(flow->column, 6);
    }
    button_draw(ui, cut_left(&flow->row, width), button);
    cut_left(&flow->row, 6);
}

void column_section(Ui *ui, Rect *column, const char *name) {
    cut_top(column, 10);
    heading_draw(ui, column, ui->palette->dim, name);
    cut_top(column, 2);
}

const char *sentence_text(Ui *ui, const char *message) {
    char *sentence =
        ui_format(ui, "%s%s", message, strchr(".?", message[strlen(message) - 1]) ? "" : ".");
    *sentence = (char)toupper((unsigned char)*sentence);
    return sentence;
}

void menu_add(MenuItems *items, const char *label, const char *hint, Action action) {
    array_push(items, (MenuItem){label, hint, action, false});
}
