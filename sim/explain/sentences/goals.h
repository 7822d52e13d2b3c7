/* The sentences about the goals of a challenge and the expectations of a file. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    NO_GOAL_SENTENCE,
    GOAL_TEXT_EXACTLY,
    GOAL_TEXT_AT_LEAST,
    GOAL_TEXT_AT_MOST,
    GOAL_TEXT_NONE,
    GOAL_TEXT_NONE_MISSING,
    GOAL_TEXT_NO_REPEATS,
    GOAL_TEXT_FATE,
    /* A goal that must hold under every fault. */
    GOAL_TEXT_HOLDS,
    GOAL_TEXT_FAILS,
    GOAL_TEXT_FAILS_LATER,
    GOAL_TEXT_NO_FAULT_PLACED,
    GOAL_TEXT_NO_HANDLER_RAN,
    GOAL_TEXT_ENDLESS,
    GOAL_TEXT_TOO_MANY_RUNS,
    /* An expectation. These stand inside error messages, so they have no full stop. */
    GOAL_TEXT_EXPECTED,
    GOAL_TEXT_EXPECTED_AT_LEAST,
    GOAL_TEXT_EXPECTED_AT_MOST,
    GOAL_TEXT_EXPECTED_BETWEEN,
    GOAL_SENTENCE_COUNT,
} GoalSentence;

extern const Template GOAL_SENTENCES[GOAL_SENTENCE_COUNT];

/* What the run gave for each metric. */
extern const Template METRIC_SENTENCES[METRIC_FIELD_COUNT];
