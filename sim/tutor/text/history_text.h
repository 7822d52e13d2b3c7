/* Any event of a history in words. An event that moves a whole backlog is described when it first
 * happens, so that its records need not be kept. */
#pragma once

#include "explain/events/event_text.h"
#include "history/history.h"

/* As history_new, for a run whose events will be described. */
History *history_new_with_text(const Scenario *scenario, Faults faults, Micros end_us);

/* Of an event up to the present. The sentence is left empty if there is no such event. */
void history_event_text(EventText *sentence, History *history, EventNumber event);

/* The same, given the event's sample of records, so that it needs no replay. */
void history_event_text_from_sample(EventText *sentence, const History *history, EventNumber event,
                                    RecordSlice sample_records);
