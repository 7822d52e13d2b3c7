/* Any event of a history in words. One that moves a whole backlog is told as it first happens, so
 * that its records need not be kept. */
#pragma once

#include "explain/sentence.h"
#include "history/history.h"

/* As history_new, for a run whose events are to be told. */
History *retold_history_new(const Scenario *scenario, Faults faults, Micros end_us);

/* Of an event up to the present. The sentence is left empty if there is no such event. */
void retell(Sentence *sentence, History *history, EventNumber event);

/* The same, given the event's gist, so that it takes no replay. */
void retell_gist(Sentence *sentence, const History *history, EventNumber event, RecordSlice gist);
