/* Every moment of one run. Going back is "copy a checkpoint, run forward": there is no undo code.
 * A run that grows too large to keep in several copies stops, as it does at any other limit. */
#pragma once

#include "history/replay/bulk_events.h"
#include "history/stats/chart_data.h"
#include "history/work_budget.h"

typedef struct History History;

/* The run goes from moment 0 through the last event at or before `end_us`. `scenario` and the
 * items of `faults`, which are added to its own, are borrowed. The caller owns the result.
 * To fork a run, make another with one more fault, and seek to where they part. */
History *history_new(const Scenario *scenario, Faults faults, Micros end_us);
void history_free(History *history);

/* Before it first moves: who is to put its surges into words. */
void history_set_describer(History *history, EventDescriber describer);

/* Before it first moves: nobody will watch it, so it keeps nothing of the way. To go back is then
 * to replay from the start. */
void history_keep_nothing(History *history);

/* The world at the present moment. It is the history's, and is valid until that next moves. */
const World *history_world(const History *history);

/* When the event after it is due, or NEVER. */
Micros history_next_us(const History *history);

/* Why the run cannot go on, if it has been found to stop at or before that moment; or NULL. */
const char *history_limit_reached_by(const History *history, EventNumber moment);

/* A copy of the world, with the clock moved on to `at_us` unless an event is due first. The caller
 * owns it, and frees it before the history. */
World *history_world_at(const History *history, Micros at_us);

/* The world one event later, for drawing the motion toward it; NULL at the end of the run.
 * Valid until the next call. Does not move. */
const World *history_next_world(History *history);

/* Seeking. */

/* Moves to that moment, or to the end of the run if that is sooner. */
void history_seek(History *history, EventNumber moment);

/* The same in slices. Returns whether it has arrived. */
bool history_seek_some(History *history, EventNumber moment, Budget *budget);

/* Likewise, to the last moment at or before that time. */
bool history_seek_time_some(History *history, Micros at_us, Budget *budget);

/* Likewise, to that moment or that time, whichever comes first. */
bool history_seek_by_some(History *history, EventNumber moment, Micros at_us, Budget *budget);

/* Likewise, on to the first moment at which the condition holds, or else to the end of the run. */
bool history_seek_until_some(History *history, Condition condition, Budget *budget);

/* Gets an earlier moment ready. Once this returns true, a seek to there that follows at once takes
 * no time. Does not move. */
bool history_prepare_some(History *history, EventNumber moment, Budget *budget);

/* The last moment at or before that time. Does not move. */
EventNumber history_moment_at(History *history, Micros at_us);

/* Runs ahead, so that the chart fills and later seeks are quick. Returns
 * whether it has reached the end of the run. Does not move. */
bool history_run_ahead_some(History *history, Budget *budget);

/* Scanning. */

/* Looking for the nearest landmark after a moment, or before it. */
typedef struct {
    EventFilter filter;
    Condition condition; /* unless empty, a moment at which it holds is wanted instead */
    bool backward;
    EventNumber moment; /* where to look from, itself left out; once `found`, the landmark */
    bool done;
    bool found;
    Micros at_us; /* of the landmark */

    /* A world only runs forward, so a backward scan reads from one checkpoint after another. */
    EventNumber stretch; /* the moment of that checkpoint */
    EventNumber left;    /* the events from there to `moment` that are still to be read */
    EventNumber match;   /* the latest that has been found among them, or 0 */
} EventScan;

/* Returns whether the scan is done. Does not move. */
bool history_scan_some(History *history, EventScan *scan, Budget *budget);

/* Records. */

/* The records of one event, earlier or later than the present; empty if there is no such event.
 * Cheap near the present, and replayed if far or a surge; but a surge that stops the run gives only
 * its gist. Valid until the next call. Does not move. */
RecordSlice history_records(History *history, EventNumber event);

/* The same, but of a surge only the first few of each kind, which takes no replay. */
RecordSlice history_sample_records(History *history, EventNumber event);

/* As history_records, in slices. Returns whether `records` is set. It is quick for one event after
 * another. */
bool history_read_some(History *history, EventNumber event, Budget *budget, RecordSlice *records);

/* Reads the few hundred events up to the present, which a picture looks back on. Returns whether it
 * has them all. Does not move. */
bool history_load_recent_some(History *history, Budget *budget);

/* The gist of each event after this moment, up to the present, takes no replay. */
EventNumber history_recent_after(const History *history);

/* What the teller made of that event; NULL unless it is a surge that has been reached. */
const void *history_bulk_event_text(const History *history, EventNumber event);

/* Rates, and the chart. */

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

/* Whether history_rates takes no replay; and the replay that it needs, in slices. */
bool history_rates_ready(const History *history, Micros now_us);
bool history_prepare_rates_some(History *history, Micros now_us, Budget *budget);

/* For one queue, or with no queue for all of them together. */
Chart history_chart(const History *history, QueueId queue);
