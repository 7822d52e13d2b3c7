/* What can only be known by reading a run from its start: the sequence diagram, a message's life
 * and the workers' logs. */
#pragma once

#include "explain/life.h"
#include "explain/sequence.h"
#include "history/history.h"

enum {
    MOST_LOG_LINES = 200
};

typedef struct {
    EventNumber event;
    Micros at_us;
    ClientId client;
    Tone tone;
    Text text;
} LogLine;

/* Zeroed, it is empty and ready for use. It owns all that it holds. */
typedef struct {
    const History *history;
    EventNumber read;
    Sequence sequence;
    Life life;
    ARRAY(LogLine) log; /* at most MOST_LOG_LINES, oldest first */
} Digest;

/* Reads on toward the present, and returns whether it is there. It starts again after a step back,
 * or for another history or message. With no message, the diagram shows them all. */
bool digest_read_some(Digest *digest, History *history, MessageId message, Budget *budget);
void digest_free(Digest *digest);
