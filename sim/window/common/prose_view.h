/* Draws a lesson's text: paragraphs, bullets, code, links, and the glossary's terms. */
#pragma once

#include "gfx/label.h"
#include "tutor/text/prose.h"

typedef struct {
    bool colours;       /* Ready, Unacked and ack take the colour of the thing that they name */
    bool hide_meanings; /* a question is open, and a term's meaning could answer it */
    bool no_links;      /* the text is inside a control */
} ProseOptions;

/* These draw at the top of `column`, and cut off what they took and then `gap`. */
void column_prose(Ui *ui, Rect *column, TextStyle pen, const Prose *prose, float gap);
void column_prose_with(Ui *ui, Rect *column, TextStyle pen, const Prose *prose,
                       ProseOptions options, float gap);

float prose_height(Ui *ui, float width, TextStyle pen, const Prose *prose);

/* The part of the stage that the link under the pointer, or with the focus, points at. */
bool prose_pointed_part(const Ui *ui, StageTarget *part, uint32_t *run_index);
