/* Shows what has happened as sentences, and what the workers' own logs say. */
#pragma once

#include "window/common/scroll_area.h"
#include "window/playback/playback.h"

#define CAPTION_HEIGHT 46.0F

void log_panel_draw(Ui *ui, const Playback *playback, Rect rect);

/* Only the latest event, for when the log is not shown. */
void caption_draw(Ui *ui, const Playback *playback, Rect rect);

/* The log of one client, or with no client of all of them, cut off the top of `column`. */
void worker_log_draw(Ui *ui, const Playback *playback, Rect *column, ClientId client);

/* The same in a scroll area that follows the newest line. */
void worker_log_scroll(Ui *ui, const Playback *playback, Rect rect, ClientId client,
                       ScrollArea area);
