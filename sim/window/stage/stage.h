/* Draws one run: the broker, its clients, and the messages between them. */
#pragma once

#include "window/playback/playback.h"

/* The width of the top left corner, which a stage leaves free for tabs or a title. */
#define STAGE_CORNER 136.0F

/* The run's StageScene must have been updated for the size of `rect`. */
void stage_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index);
