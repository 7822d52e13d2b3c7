/* Decides which panels show the runs of a page, and where each one is. */
#pragma once

#include "window/playback/playback.h"

/* From top to bottom. A rectangle with no width means that the part is not shown. */
typedef struct {
    Rect whole;
    Rect view_tabs; /* they choose the MainView */
    Rect main_view;
    Rect steps;
    Rect tab_panel;
    Rect controls;
} RunLayout;

/* It only measures text with `ui`. The playback's code must be up to date. */
RunLayout run_layout(Ui *ui, const Playback *playback, Rect area);
