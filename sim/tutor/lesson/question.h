/* Reads a page's question. */
#pragma once

#include "tutor/text/prose.h"

enum {
    MAX_OPTIONS = 9 /* each option has a digit key */
};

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
    const Json *value; /* instead of them, the path of a setting or a metric; or NULL */
    const Json *origin;
} QuestionOption;

typedef struct {
    QuestionKind kind;
    Markup ask;
    SLICE(QuestionOption) options;
    bool ordered;       /* they are not shuffled */
    const Json *metric; /* only a number question has this, `unit` and `otherwise` */
    const char *unit;   /* or NULL */
    Markup otherwise;   /* the feedback for a number that no option covers */
    const Json *origin;
} Question;

/* A `const Question *`. */
extern const JsonType QUESTION_TYPE;

bool question_is_decided_by_run(const Question *question);

/* Returns whether any option names this misconception. */
bool question_tests(const Question *question, const char *misconception);
