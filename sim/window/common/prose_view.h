/* Draws a lesson's text: paragraphs, bullets, code, and the glossary's terms within them. */
#pragma once

#include "gfx/label.h"
#include "tutor/text/prose.h"

/* Draws at the top of `column`, and cuts off what it took and then `gap`. */
void column_prose(Ui *ui, Rect *column, TextStyle pen, const Prose *prose, float gap);

float prose_height(Ui *ui, float width, TextStyle pen, const Prose *prose);
