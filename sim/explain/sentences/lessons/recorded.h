/* The sentences of a page that the sandbox records. They are in a lesson's markup. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    NO_RECORDED_SENTENCE,
    RECORDED_ASK_METRIC,
    RECORDED_VALUE,
    RECORDED_NUMBER_CHANGES,
    RECORDED_NOT_ALL_PUBLISHED,
    RECORDED_NOT_ZERO,
    RECORDED_COUNT_AGAIN,
    RECORDED_FAULT_LABEL,
    RECORDED_FAULT_APPLIED,
    RECORDED_FAULT_TIME,
    RECORDED_SENTENCE_COUNT,
} RecordedSentence;

extern const Template RECORDED_SENTENCES[RECORDED_SENTENCE_COUNT];
extern const Template RECORDED_FAULTS[FAULT_KIND_COUNT];

/* Empty for a metric that is asked for by its path. */
extern const Template RECORDED_QUESTIONS[METRIC_FIELD_COUNT];
