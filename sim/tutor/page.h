/* A lesson's pages as its file gives them. Whatever refers to the scenario stays JSON here, since
 * each page may run another one: see tutor/setup.h. Everything belongs to the lesson's arena. */
#pragma once

#include "tutor/challenge.h"
#include "tutor/question.h"

enum {
    MOST_PAGES = 200,
    MOST_RUNS = 2, /* side by side */
};

typedef enum {
    PANEL_CHART,
    PANEL_LOG,
    PANEL_CODE,
    PANEL_LEDGER,
    PANEL_SEQUENCE,
    PANEL_COUNT,
} Panel;

typedef enum {
    CONTROL_PLAYBACK, /* play, pause, speed and stepping */
    CONTROL_FAULTS,   /* the learner's own experiments */
    CONTROL_COUNT,
} Control;

/* One side of a comparison. */
typedef struct {
    const char *label;
    const Json *settings;
} Side;

typedef struct {
    const char *id; /* what progress knows it by: its title, unless the file gives one */
    const char *title;
    Markup text;
    Markup after; /* shown once the page is done */
    Markup takeaway;
    bool panels[PANEL_COUNT];
    bool controls[CONTROL_COUNT];
    const Json *spotlight;

    const Json *restart;
    SLICE(Side) compare;
    const Json *from;
    const Json *faults;
    const Json *until;
    const Json *expect;

    const Question *question;   /* or NULL */
    const Challenge *challenge; /* or NULL; never both */
    const Json *origin;
} Page;

typedef SLICE(Page) Pages;

extern const Type PAGES_TYPE;

/* The page of a file that has none: it runs the whole scenario, with every panel and control. */
Page page_of_whole_run(const char *title);

/* Whether the page begins a run of its own, instead of going on with the previous page's. */
bool page_restarts(const Page *page);

/* Whether there is something to watch. */
bool page_runs(const Page *page);

/* A word for what the learner does there: "Predict", "Watch", "Fix it". */
const char *page_heading(const Page *page);
