/* The colours, pens, number formats and column helpers that all panels share. */
#pragma once

#include "explain/events/event_text.h"
#include "gfx/widgets.h"

#define GUTTER 12.0F

/* Returns `plain` for TONE_PLAIN. */
Color tone_color(const Ui *ui, Tone tone, Color plain);

static inline TextStyle pen_text(const Ui *ui, float size) {
    return (TextStyle){FACE_REGULAR, size, ui->palette->text};
}

static inline TextStyle pen_dim(const Ui *ui, float size) {
    return (TextStyle){FACE_REGULAR, size, ui->palette->dim};
}

static inline TextStyle pen_toned(const Ui *ui, float size, Tone tone) {
    return (TextStyle){FACE_REGULAR, size, tone_color(ui, tone, ui->palette->text)};
}

static inline TextStyle pen_bold(const Ui *ui, float size) {
    return (TextStyle){FACE_BOLD, size, ui->palette->text};
}

/* These last until the next frame begins. A timestamp is a time on the run's clock: "5.500",
 * "2:05.000". */
const char *timestamp_text(Ui *ui, Micros at_us);
const char *time_text(Ui *ui, Micros time_us);
const char *rounded_time_text(Ui *ui, Micros time_us);
const char *count_text(Ui *ui, uint64_t count);

/* Frees the text, and returns a copy that lasts until the next frame begins. */
const char *text_for_frame(Ui *ui, Text *text);

void panel_draw(Ui *ui, Rect rect);

/* These draw at the top of `column`, and cut off what they took and then `gap`. */
void column_text(Ui *ui, Rect *column, TextStyle pen, const char *text, float gap);
void column_fact(Ui *ui, Rect *column, const char *name, const char *value);

/* Buttons in rows, as many to a row as fit. Set `column`, and leave `row` zero. */
typedef struct {
    Rect *column;
    Rect row;
} ButtonFlow;

void button_flow_add(Ui *ui, ButtonFlow *flow, const Button *button);

/* A small heading, cut off the top of `column`. */
void column_section(Ui *ui, Rect *column, const char *name);

/* An error message with a capital letter and a full stop. It lasts until the next frame begins. */
const char *sentence_text(Ui *ui, const char *message);

/* Appends an item that is not marked as chosen. `hint` may be NULL. */
void menu_add(MenuItems *items, const char *label, const char *hint, Action action);
