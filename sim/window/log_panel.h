/* What has happened, in sentences; and what the workers' own logs say. */
#pragma once

#include "window/app.h"

#define CAPTION_HEIGHT 46.0F

void log_panel_draw(App *app, Rect rect);

/* Only the latest event, for a page with no log. */
void caption_draw(App *app, Rect rect);

/* The log of one client, or with none of all, cut off the top of `column`. */
void worker_log_draw(App *app, Rect *column, ClientId client);

/* The same in a scroll area that follows the newest line. */
void worker_log_scroll(App *app, Rect rect, ClientId client, Area area);
