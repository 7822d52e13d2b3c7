/* Decides which panels show the runs of a page, and where each one is. */
#pragma once

#include "window/playback/playback.h"

/* In these two, a rectangle with no width means that the part is not shown. */
typedef struct {
    Rect stage;
    bool vertical; /* see scene/layout/vertical_layout.h */
    Rect title;    /* the run's label is in the top left corner of this */
    Rect ledger;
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
    bool tabs_in_corner; /* they are drawn over the stage's empty corner */
    Rect divider;        /* between two runs that are side by side */
    RunRects runs[MAX_TRACKS];
} RunLayout;

/* It only measures text with `ui`. The playback's code must be up to date. */
RunLayout run_layout(Ui *ui, const Playback *playback, Rect area);
