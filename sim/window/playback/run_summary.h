/* What can only be known by reading a run from its start: the sequence diagram, the life of one
 * message, and the workers' logs. */
#pragma once

#include "explain/diagram/sequence_diagram.h"
#include "explain/message_timeline.h"
#include "history/history.h"

enum {
    MAX_LOG_LINES = 200
};

typedef struct {
    EventNumber event;
    Micros at_us;
    ClientId client;
    Tone tone;
    Text text;
} WorkerLogLine;

/* Zeroed, it is empty and ready for use. It owns all that it holds. */
typedef struct {
    const History *history;
    EventNumber read; /* the latest event that has been read */
    SequenceDiagram sequence;
    MessageTimeline life;
    ARRAY(WorkerLogLine) log; /* at most MAX_LOG_LINES, oldest first */
} RunSummary;

/* Reads more events, and returns whether it has reached the present. It starts again after a step
 * back, or for another history or message. With no message, the diagram shows them all. */
bool run_summary_read_some(RunSummary *summary, History *history, MessageId message,
                           Budget *budget);
void run_summary_free(RunSummary *summary);
