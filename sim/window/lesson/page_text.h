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

/* Draws at the top of `column`, and cuts off what it took and then `gap`. The terms of the glossary
 * are marked, and words take the colour of the thing that they name. */
void markup_draw(Ui *ui, const PagePanel *panel, Rect *column, TextStyle pen, Markup markup,
                 float gap);
