/* Reads a lesson's pages into the lesson's arena. Values that refer to the scenario stay JSON here,
 * because each page may run another scenario. See tutor/runs/prepared_page.h. */
#pragma once

#include "tutor/lesson/challenge.h"
#include "tutor/lesson/question.h"
#include "tutor/runs/sweep_plot.h"
#include "tutor/story/story_spec.h"

enum {
    MAX_PAGES = 200,
    MAX_CLIENTS_LISTED = 32,
    PAGES_PER_CASE = 2, /* of a drill: the question about the cause, and then the fix */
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

/* What the stage may leave out until the course has explained it. */
typedef enum {
    DETAIL_PREFETCH,
    DETAIL_TAGS,
    DETAIL_CHANNEL,
    DETAIL_ROUTING,
    DETAIL_QUEUE_TYPE,
    DETAIL_HANDLER,
    DETAIL_COUNT,
} StageDetail;

/* The button that the learner must press before the page runs. */
typedef struct {
    const char *label; /* NULL if the page has no action */
    const Json *part;  /* where it stands on the stage; or NULL */
} PageAction;

typedef struct {
    bool shown;
    Micros goal_us;    /* 0 for no goal */
    const char *label; /* of the goal's line; NULL if the file gives none */
} PageTimeline;

/* One side of a comparison. */
typedef struct {
    const char *label;
    const Json *settings;
} ComparisonSide;

typedef struct {
    const char *id; /* its name in the progress file; by default, its title */
    const char *title;
    Markup text;
    Markup after; /* shown once the page is done */
    Markup takeaway;
    Markup recap; /* replaces `text` in a review */
    bool panels[PANEL_COUNT];
    bool controls[CONTROL_COUNT];
    bool details[DETAIL_COUNT];
    PageTimeline timeline;
    const Json *spotlight;
    bool on_call;
    ClientNames clients;         /* in place of the lesson's, for the run that it begins */
    ClientSituation client_fact; /* these two are said about the learner's own client */
    ClientFix client_fix;

    const Json *restart;
    SLICE(ComparisonSide) compare;
    const Json *from;
    const Json *faults;
    const Json *until;
    const Json *expect;
    PageAction action;
    StorySpec story; /* no steps if acklab is to find them */
    CalloutSpec callout;
    const Json *vary;
    const SweepSpec *sweep; /* or NULL */

    const Question *question;   /* or NULL */
    const Challenge *challenge; /* or NULL; never both */
    bool run_unknown;           /* an error hides the page's run, so its paths cannot be checked */
    const Json *origin;
} Page;

typedef SLICE(Page) Pages;

/* Each of these fills Pages. A follow-up is a question that needs no other page. */
extern const JsonType PAGES_TYPE, FOLLOW_UPS_TYPE, DRILL_TYPE;

/* For DEFERRED_AT: a point in a run, as `from` and `until` give it. */
extern const JsonType STOP_TYPE;

/* Reports each page that is known by the same id as an earlier one. */
void pages_check_ids(const JsonReader *reader, Pages pages);

/* Returns the default page for a file without pages. It runs the whole scenario. */
Page page_of_whole_run(const char *title);

void page_show_all_details(Page *page);

/* Returns whether the page begins a new run, instead of continuing that of the previous page. */
bool page_restarts(const Page *page);

/* Returns whether the JSON of a page's fault says when the fault happens. */
bool fault_has_trigger(const Json *fault);

/* Returns whether the page has something to watch. */
bool page_has_run(const Page *page);

/* Returns whether the question is about a run, but the run does not decide the answer. */
bool page_has_unjudged_question(const Page *page);

/* Returns a word for what the learner does on the page, such as "Predict" or "Fix it". */
const char *page_heading(const Page *page);
