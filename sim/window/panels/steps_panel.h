/* "What happened": the numbered steps of the page's story. Each is a link to its moment. */
#pragma once

#include "window/playback/playback.h"

#define STEPS_HEADER_HEIGHT 34.0F

/* `hint` is false where something else is drawn at the right of its header. */
void steps_panel_draw(Ui *ui, const Playback *playback, Rect rect, bool hint);

/* On a phone, the steps so far are a list at the top of `column`. */
void steps_list_draw(Ui *ui, const Playback *playback, Rect *column);

Color step_color(const Ui *ui, const StoryStep *step);

/* Only the step that playback has reached, in the middle of `rect`. */
void present_step_draw(Ui *ui, const Playback *playback, Rect rect);
