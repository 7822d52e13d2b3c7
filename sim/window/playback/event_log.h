/* The latest events that a user can see, as sentences. */
#pragma once

#include "explain/events/event_text.h"
#include "history/history.h"

enum {
    EVENT_LOG_LINES = 50
};

typedef struct {
    EventNumber event;
    Micros at_us;
    EventText sentence;
} EventLogLine;

/* Zeroed, it is empty and ready for use. It owns its sentences. */
typedef struct {
    const History *history; /* what the lines were written for */
    EventNumber moment;
    EventNumber after;                   /* only events after this one are listed */
    EventLogLine lines[EVENT_LOG_LINES]; /* newest first */
    uint32_t count;
    EventLogLine key; /* the story's key event, which may be older than the lines; or zeroed */
} EventLog;

/* Brings the lines up to the history's present moment. It costs nothing if that has not changed,
 * and leaves out the events that would take a replay. */
void event_log_update(EventLog *event_log, History *history);

/* Call it after event_log_update. With 0, or an event that a user cannot see, there is no key. */
void event_log_set_key(EventLog *event_log, History *history, EventNumber event);

void event_log_free(EventLog *event_log);
