/* The latest events that a learner can see, in words. */
#pragma once

#include "explain/sentence.h"
#include "history/history.h"

enum {
    JOURNAL_LINES = 50
};

typedef struct {
    EventNumber event;
    Micros at_us;
    Sentence sentence;
} JournalLine;

/* Zeroed, it is empty and ready for use. It owns its sentences. */
typedef struct {
    const History *history; /* what the lines were written for */
    EventNumber moment;
    EventNumber after;                /* the moment that they look back to, at most */
    JournalLine lines[JOURNAL_LINES]; /* newest first */
    uint32_t count;
} Journal;

/* Up to the history's present moment. It costs nothing if that has not changed, and
 * leaves out the events that would take a replay. */
void journal_update(Journal *journal, History *history);
void journal_free(Journal *journal);
