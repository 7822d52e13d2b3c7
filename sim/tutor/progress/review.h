/* What the learner's record calls for: the misconception log, and the questions that are due. */
#pragma once

#include "tutor/progress/progress.h"

enum {
    MAX_REVIEW_QUESTIONS = 8 /* in one review */
};

typedef struct {
    const Lesson *lesson;
    const Page *page;
} QuestionPlace;

/* One wrong answer, and one misconception that it showed. */
typedef struct {
    const ProgressEntry *entry;
    const char *misconception;        /* NULL if it named none */
    const ProgressEntry *resolved_by; /* NULL while it is open */
    QuestionPlace follow_up;          /* while it is open; zeroed if the course has none */
} Mistake;

/* It borrows from the progress, until that next changes, and from the course. */
typedef struct {
    ProgressEntryArray entries; /* which the mistakes point to */
    ARRAY(Mistake) mistakes;    /* oldest first */
    ARRAY(QuestionPlace) due;   /* follow-ups first, then the longest unasked */
    uint32_t follow_ups;        /* how many of those are follow-ups */
    uint32_t open;              /* mistakes that are not resolved */
} Review;

/* The caller owns the result. */
Review review_make(const Progress *progress, const Course *course);

/* Fills in only `entries`, `mistakes` and `open`, and finds no follow-ups. With a NULL
 * `course` it logs the mistakes of every course. The caller owns the result. */
Review review_of_mistakes(const Progress *progress, const Course *course);
void review_free(Review *review);

/* Appends the question as its page asks it, after the page's title: "Lift the limit: Where...". */
void question_describe(QuestionPlace place, Text *out);

/* How many of the due questions the next review asks. */
uint32_t review_length(const Review *review);

/* Appends sentences that say what is due: "3 questions are due for review." */
void review_describe(const Review *review, Text *out);
