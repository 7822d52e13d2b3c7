/* Decides which panels show the runs of a page, and where each one is. */
#pragma once

#include "window/playback/playback.h"

/* In these two, a rectangle with no width means that the part is not shown. */
typedef struct {
    Rect chart;
} RunRects;

typedef struct {
    Rect whole;
    Rect timeline; /* the panel behind the trials, the charts and the controls */
    Rect trials;
    Rect controls;
    Rect code;
    Rect log;
    Rect caption;
    Rect main_panel; /* the panel behind the sequence diagram or the plot */
    Rect main_view;
    Rect top_row; /* for the tabs and the playback's status */
    bool has_tabs;
    RunRects runs[MAX_TRACKS];
} RunLayout;

/* It only measures text with `ui`. The playback's code must be up to date. */
RunLayout run_layout(Ui *ui, const Playback *playback, Rect area);
