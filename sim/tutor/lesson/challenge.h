/* A page's challenge, as its file gives it, and the attempts that can be made at it. */
#pragma once

#include "tutor/text/prose.h"

enum {
    MAX_GOALS = 8,
    MAX_CHALLENGE_SETTINGS = 8,
    MAX_CHOICES = 16,
    MAX_CHALLENGE_STEPS = MAX_CHOICES,
};

/* Something that the learner may change, to one of its choices. */
typedef struct {
    const char *label;
    const Json *path;    /* one, a list of those that change together, or NULL */
    const Json *choices; /* an object of labels: each gives a value, or with no path settings */
} ChallengeSetting;

/* A list of steps that the learner may edit. */
typedef struct {
    const char *label;
    const Json *path;  /* NULL if the challenge has no such list */
    const Json *steps; /* an object of labels: each gives a step, or several that stay together */
    const Json *keep;
    bool kept[MAX_CHALLENGE_STEPS]; /* may be moved, and not removed */
} StepEditor;

/* One answer to a challenge. A plain value. */
typedef struct {
    uint32_t choices[MAX_CHALLENGE_SETTINGS]; /* for each setting, which of its choices */
    uint32_t steps[MAX_CHALLENGE_STEPS]; /* the handler, as positions among the editor's steps */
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
    SLICE(ChallengeSetting) settings;
    StepEditor handler;
    SLICE(Goal) goals;
    const Json *search;
    SLICE(Markup) hints;
    KnownAttempt start;
    KnownAttempt solution;
    SLICE(KnownAttempt) wrong;
    const Json *origin;
} Challenge;

/* A `const Challenge *`. */
extern const JsonType CHALLENGE_TYPE;

/* Whether some goal must hold under every fault. */
bool challenge_searches(const Challenge *challenge);
