/* What stands in the band under the stage: the callout of the key moment, or the button of the
 * page's action. A line leads from it to its part, around the cards. */
#pragma once

#include "window/stage/targets.h"

/* Where the part was drawn, in the screen's coordinates. */
typedef struct {
    StageAnchor anchor;
    bool clear_below; /* no other card stands between its card and the band */
    float side_x;     /* where the line runs if it must pass other cards */
    float lowest_y;   /* of all cards */
} CalloutTarget;

Color callout_color(const Palette *palette, StoryColour colour);

void callout_draw(Ui *ui, Rect band, const Callout *callout, const CalloutTarget *target);
void action_button_draw(Ui *ui, Rect band, const PlayerView *view, const CalloutTarget *target);
