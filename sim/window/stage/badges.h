/* What is drawn on a message and beside it: its badges, its delivery tag, its timer and its
 * progress. */
#pragma once

#include "gfx/label.h"
#include "window/stage/targets.h"

/* `ink` is the colour of the chip's own text. */
void chip_badges_draw(const StageContext *stage, const Chip *chip, Color ink);

/* Appends the word of each badge, after a comma. */
void chip_badges_describe(Ui *ui, const Chip *chip, Text *out);

/* A word in a pill of that colour. It fades with the chip. */
void chip_pill_draw(Ui *ui, const Chip *chip, Rect rect, Color color, TextStyle pen,
                    const char *text);
