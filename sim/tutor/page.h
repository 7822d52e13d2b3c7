/* A lesson's pages as its file gives them. Whatever refers to the scenario stays JSON here, since
 * each page may run another one: see tutor/setup.h. Everything belongs to the lesson's arena. */
#pragma once

#include "tutor/prose.h"

enum {
    MOST_PAGES = 200,
    MOST_OPTIONS = 9, /* one to a digit key */
    MOST_GOALS = 8,
    MOST_SETTINGS = 8,
    MOST_STEPS = 16,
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

typedef enum {
    QUESTION_ONE,
    QUESTION_SEVERAL,
    QUESTION_NUMBER, /* the options are not shown: they are the numbers that have feedback */
    QUESTION_CLICK,  /* one choice, where each option is also a part of the stage */
} QuestionKind;

typedef struct {
    Markup text;
    bool right;
    Markup feedback;
    const char *misconception; /* the false belief, in words; or NULL */
    const Json *when;
    const Json *part;
    double min; /* the answers to a number question that mean this option */
    double max;
    const Json *origin;
} Option;

typedef struct {
    QuestionKind kind;
    Markup ask;
    SLICE(Option) options;
    const Json *metric; /* of a number question, as are the next two */
    const char *unit;   /* or NULL */
    Markup otherwise;   /* the feedback for a number that no option covers */
    const Json *origin;
} Question;

/* Something that the learner may change, to one of its choices. */
typedef struct {
    const char *label;
    const Json *path;    /* one, or a list of those that change together */
    const Json *choices; /* an object: each member's key is a label */
} Setting;

/* A list of steps that the learner may edit. */
typedef struct {
    const char *label;
    const Json *path;  /* NULL if the challenge has no such list */
    const Json *steps; /* an object: each member's key is a label */
    const Json *keep;
    bool kept[MOST_STEPS]; /* may be moved, and not removed */
} StepEditor;

/* One answer to a challenge. A plain value. */
typedef struct {
    uint32_t choices[MOST_SETTINGS]; /* for each setting, which of its choices */
    uint32_t steps[MOST_STEPS];      /* the handler, as positions among the editor's steps */
    uint32_t step_count;
} Attempt;

/* An attempt that the author wrote down. */
typedef struct {
    Attempt attempt;
    Markup feedback;
    const Json *settings;
    const Json *steps;
    const Json *origin;
} KnownAttempt;

typedef struct {
    const char *text;
    const char *failure; /* a word for a run that breaks it: "twice" */
    bool every_fault;    /* it must also hold under every single fault */
    const Json *expect;
} Goal;

typedef struct {
    SLICE(Setting) settings;
    StepEditor handler;
    SLICE(Goal) goals;
    const Json *search;
    SLICE(Markup) hints;
    KnownAttempt start;
    KnownAttempt solution;
    SLICE(KnownAttempt) wrong;
    const Json *origin;
} Challenge;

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

/* Whether the page begins a run of its own, instead of going on with the previous page's. */
bool page_restarts(const Page *page);

/* A word for what the learner does there: "Predict", "Watch", "Fix it". */
const char *page_heading(const Page *page);
