/* Text on one line, and text that wraps. Text is measured exactly as it is drawn. */
#pragma once

#include "gfx/ui.h"

typedef struct {
    FontFace face;
    float size;
    Color color;
} TextStyle;

typedef enum {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT,
} Align;

float label_width(Ui *ui, TextStyle pen, const char *text);

/* Centred in the height of `rect`, and shortened with an ellipsis to its width. Returns the width
 * that it took. */
float label_draw(Ui *ui, Rect rect, Align align, TextStyle pen, const char *text);

/* Likewise from the left, but shortened in the middle, since names often differ only at the end. */
float name_draw(Ui *ui, Rect rect, TextStyle pen, const char *name);

/* Draws at the left or right end of `row`, and cuts that much and `gap` off it. */
void label_left(Ui *ui, Rect *row, float gap, TextStyle pen, const char *text);
void label_right(Ui *ui, Rect *row, float gap, TextStyle pen, const char *text);

/* Spans of styled text, filled into lines. Lines break at spaces and newlines, between Chinese and
 * Japanese characters, and inside a word only if it is wider than a line. */
typedef struct {
    Ui *ui;
    Rect rect; /* what does not fit its height is left out, and an ellipsis says so */
    float line_height;
    Point at; /* from the corner of `rect` to the top of the line */
    bool started;
    bool full;
} TextFlow;

/* A height for a Rect whose content decides how tall it is. */
#define UNBOUNDED 1e6F

TextFlow text_flow_begin(Ui *ui, Rect rect, float line_height);

/* `backing`, unless transparent, is painted behind the span, as for inline code. */
void text_flow_add(TextFlow *flow, TextStyle pen, Color backing, const char *text,
                   size_t size_bytes);
float text_flow_height(const TextFlow *flow);

/* One span, wrapped at the top of `rect`. Returns the height that it took. */
float paragraph_draw(Ui *ui, Rect rect, TextStyle pen, const char *text);
float paragraph_height(Ui *ui, float width, TextStyle pen, const char *text);
