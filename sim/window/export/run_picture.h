/* Draws one part of the lesson screen alone, so that it fills a picture. */
#pragma once

#include "window/playback/playback.h"

/* The band under the stage has the callout, or else the story's present step. */
void stage_picture_draw(Ui *ui, Playback *playback, SDL_Surface *picture);

/* A diagram that is still growing keeps one scale. A complete one is made to fit, as far as its
 * text stays readable. If it is still too long, the picture has its last rows. */
void sequence_picture_draw(Ui *ui, const Playback *playback, SDL_Surface *picture, bool complete);

/* The least height at which a picture of that width has every row. */
int sequence_picture_height_px(const Playback *playback, int width_px);
