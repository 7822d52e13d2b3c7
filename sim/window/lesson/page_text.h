/* What the page panel is drawn from, and how a page's marked-up text is drawn. */
#pragma once

#include "gfx/textbox.h"
#include "tutor/text/glossary.h"
#include "window/playback/playback.h"

/* It borrows everything in it. */
typedef struct {
    const Player *player;
    const Playback *playback;
    const TextBox *number; /* the answer to a number question */
    const Reference *reference;
    const Progress *progress;
} PagePanel;

/* These draw at the top of `column`, and cut off what they took and then `gap`. The second also
 * underlines the terms of the glossary. */
void markup_draw(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen, Markup markup,
                 float gap);
void markup_draw_with_terms(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen,
                            Markup markup, float gap);

float markup_height(Ui *ui, const PagePanel *panel, float width, TextStyle pen, Markup markup);
