/* Reads a page's challenge, and defines an attempt to solve it. */
#pragma once

#include "tutor/text/prose.h"

enum {
    MAX_GOALS = 8,
    MAX_CHALLENGE_SETTINGS = 8,
    MAX_CHOICES = 16,
    MAX_CHALLENGE_STEPS = MAX_CHOICES,
};

/* A setting for which the learner picks one of several choices. */
typedef struct {
    const char *label;
    const Json *path;    /* one path, a list of paths that change together, or NULL */
    const Json *choices; /* maps each label to a value, or to settings if `path` is NULL */
} ChallengeSetting;

/* A list of steps that the learner may edit. */
typedef struct {
    const char *label;
    const Json *path;  /* NULL if the challenge has no such list */
    const Json *steps; /* maps each label to a step, or to a group of steps */
    const Json *keep;
    bool kept[MAX_CHALLENGE_STEPS]; /* the learner can move these steps, but not remove them */
} StepEditor;

/* One answer to a challenge. It can be copied freely. */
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

/* Returns whether any goal must hold under every fault. */
bool challenge_searches(const Challenge *challenge);
