/* Draws the runs of a page: the broker, its clients, the messages between them and the outside
 * world. Two runs stand one above the other. Under them is a band for the callout of the key
 * moment, or for the button of the page's action. */
#pragma once

#include "window/playback/playback.h"

/* Brings each run's StageScene up to date. Call it before stage_draw, with the same area. */
void stage_prepare(Playback *playback, Rect area, bool reduced_motion);
void stage_draw(Ui *ui, const Playback *playback, Rect area);

Rect stage_callout_band(Rect area);

/* Whether the band has neither a callout nor a button. */
bool stage_band_is_free(const Playback *playback);
