/* Draws the part of the screen that shows the runs. A lesson and the editor both use it. */
#pragma once

#include "tutor/progress/preferences.h"
#include "window/lesson/run_layout.h"

/* Computes everything that the next frame draws from the runs. It is the only function here that
 * changes the playback. */
RunLayout run_area_prepare(Ui *ui, Playback *playback, const Languages *languages,
                           const Preferences *preferences, Rect area);

void run_area_draw(Ui *ui, const Playback *playback, const RunLayout *layout);

/* Draws over the top of `area` what is wrong with a file that has been read again. */
void reload_error_draw(Ui *ui, Rect area, const char *description, bool check_failed);
