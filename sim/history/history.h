/* Every moment of one run. Going back is "copy a checkpoint, run forward": there is no undo code.
 * Its worlds share one memory budget, and a run that outgrows it is stopped as at a limit. */
#pragma once

#include "history/chart.h"
#include "history/surges.h"

typedef struct History History;

/* The run goes from moment 0 through the last event at or before `end_us`. `scenario` and the
 * items of `faults`, which are added to its own, are borrowed. The caller owns the result.
 * To fork a run, make another with one more fault, and seek to where they part. */
History *history_new(const Scenario *scenario, Faults faults, Micros end_us);
void history_free(History *history);

/* Before it first moves: who is to put its surges into words. */
void history_set_teller(History *history, Teller teller);

/* The world at the present moment. It is the history's, and is valid until that next moves. */
const World *history_world(const History *history);

/* When the event after it is due, or NEVER. */
Micros history_next_us(const History *history);

/* Why the run cannot go on, if it has been found to stop at or before that moment; or NULL. */
const char *history_limit_by(const History *history, EventNumber moment);

/* A copy of the world, with the clock moved on to `at_us` unless an event is due first. The caller
 * owns it, and frees it before the history. */
World *history_world_at(const History *history, Micros at_us);

/* The world one event later, for drawing the motion toward it; NULL at the end of the run.
 * Valid until the next call. Does not move. */
const World *history_next_world(History *history);

/* Moves to that moment, or to the end of the run if that is sooner. */
void history_seek(History *history, EventNumber moment);

/* The same in slices: runs at most `budget` events, and returns whether it has arrived. */
bool history_seek_some(History *history, EventNumber moment, uint64_t budget);

/* Likewise, to the last moment at or before that time. */
bool history_seek_time_some(History *history, Micros at_us, uint64_t budget);

/* Likewise, to that moment or that time, whichever comes first. */
bool history_seek_by_some(History *history, EventNumber moment, Micros at_us, uint64_t budget);

/* The last moment at or before that time. Does not move. */
EventNumber history_moment_at(History *history, Micros at_us);

/* The first moment from `from` on at which the condition holds; false if none. Does not move. */
bool history_find(History *history, EventNumber from, Condition condition, EventNumber *moment);

/* Runs ahead, about `budget` events, so that the chart fills and later seeks are quick. Returns
 * whether it has reached the end of the run. Does not move. */
bool history_survey_some(History *history, uint64_t budget);

/* Looking for the nearest landmark after a moment, or before it. */
typedef struct {
    Landmark landmark;
    Condition condition; /* unless empty, a moment at which it holds is wanted instead */
    bool backward;
    EventNumber moment; /* where to look from, itself left out; once `found`, the landmark */
    bool done;
    bool found;
} Scan;

/* Runs about `budget` events, and returns whether the scan is done. Does not move. */
bool history_scan_some(History *history, Scan *scan, uint64_t budget);

/* The records of one event, earlier or later than the present; empty if there is no such event.
 * Cheap near the present, and replayed if far or a surge; but a surge that stops the run gives only
 * its gist. Valid until the next call. Does not move. */
RecordSlice history_records(History *history, EventNumber event);

/* The same, but of a surge only the first few of each kind, which takes no replay. */
RecordSlice history_gist(History *history, EventNumber event);

/* What the teller made of that event; NULL unless it is a surge that has been reached. */
const void *history_words(const History *history, EventNumber event);

/* Messages a second. */
typedef struct {
    double enqueued;
    double delivered;
    double acked; /* auto-acks included */
    double requeued;
} QueueRates;

/* Over the five seconds up to `now_us`, as the management UI samples them; early in a
 * run, over what there has been, but at least a second.
 * `now_us` is from the present's clock up to its next event. Does not move. */
QueueRates history_rates(History *history, QueueId queue, Micros now_us);

/* For one queue, or with no queue for all of them together. */
Chart history_chart(const History *history, QueueId queue);
