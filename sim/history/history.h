/* Access to every moment of one run. To go back, a history copies a checkpoint and runs forward, so
 * there is no undo code. A run that grows too large to keep in several copies stops at a limit.
 *
 * The "present" is the moment that is shown. Only the history_seek functions move it. A function
 * whose name ends in `_some` works until its budget is spent, and returns whether it has
 * finished. */
#pragma once

#include "history/replay/bulk_event_cache.h"
#include "history/stats/chart_data.h"
#include "history/work_budget.h"

typedef struct History History;

/* The run goes from moment 0 through the last event at or before `end_us`. `scenario` and the items
 * of `faults`, which are added to its own, are borrowed. The caller owns the result. To fork a run,
 * make another history with one more fault, and seek to that fault. */
History *history_new(const Scenario *scenario, Faults faults, Micros end_us);
void history_free(History *history);

/* Sets the functions that describe bulk events. Call this before the first seek. */
void history_set_describer(History *history, EventDescriber describer);

/* Turns off checkpoints and records, for a run that nobody watches. Going back then replays from
 * the start. Call this before the first seek. */
void history_keep_nothing(History *history);

/* For the scenario of a LiveRun: moves the end of the history to the run's present time. Call it
 * once before the first seek, and again when the run has gone on. The chart grows with the run. */
void history_follow(History *history, Micros now_us);

/* The latest time that the run can ever reach. */
Micros history_horizon_us(const History *history);

/* The world at the present moment. The history owns it, and it is valid until the next seek. */
const World *history_world(const History *history);

/* When the next event after the present is due, or NEVER. */
Micros history_next_us(const History *history);

/* Why the run cannot go on, if it has been found to stop at or before that moment; or NULL. */
const char *history_limit_reached_by(const History *history, EventNumber moment);

/* A copy of the world, with the clock moved on to `at_us` unless an event is due first. The caller
 * owns it, and frees it before the history. */
World *history_world_at(const History *history, Micros at_us);

/* The world one event later, for animation; NULL at the end. It is valid only until the next seek
 * or the next read of records, so ask for it last. */
const World *history_next_world(History *history);

/* Seeking. */

/* Moves to that moment, or to the end of the run if that is sooner. */
void history_seek(History *history, EventNumber moment);

/* The same, within a budget. */
bool history_seek_some(History *history, EventNumber moment, Budget *budget);

/* Seeks to the last moment at or before that time. */
bool history_seek_time_some(History *history, Micros at_us, Budget *budget);

/* Seeks to that moment or that time, whichever comes first. */
bool history_seek_by_some(History *history, EventNumber moment, Micros at_us, Budget *budget);

/* Seeks forward to the first moment at which the condition holds, or else to the end of the run. */
bool history_seek_until_some(History *history, Condition condition, Budget *budget);

/* Prepares an earlier moment. If a seek to it comes next, that seek takes no time. */
bool history_prepare_some(History *history, EventNumber moment, Budget *budget);

/* Returns the last moment at or before that time. */
EventNumber history_moment_at(History *history, Micros at_us);

/* Runs ahead to the end of the run, so that the chart fills and later seeks are quick. */
bool history_run_ahead_some(History *history, Budget *budget);

/* Scanning. */

/* A search for the nearest event that matches a filter, after a moment or before it. */
typedef struct {
    EventFilter filter;
    Condition condition; /* unless empty, a moment at which it holds is wanted instead */
    bool backward;
    EventNumber moment; /* where to start, not included; once `found`, the result */
    bool done;
    bool found;
    Micros at_us; /* the time of the result */

    /* A world only runs forward, so a backward scan reads from one checkpoint after another. */
    EventNumber stretch; /* the moment of that checkpoint */
    EventNumber left;    /* the events from there to `moment` that are still to be read */
    EventNumber match;   /* the latest that has been found among them, or 0 */
} EventScan;

bool history_scan_some(History *history, EventScan *scan, Budget *budget);

/* Records. */

/* The records of any one event; empty if there is no such event. An event far from the present, or
 * a bulk event, is replayed. For a bulk event that stops the run, the result is only a sample. It
 * is valid until the next call. */
RecordSlice history_records(History *history, EventNumber event);

/* The same, but a bulk event gives only its first few records of each kind, with no replay. */
RecordSlice history_sample_records(History *history, EventNumber event);

/* Like history_records, within a budget. It is quick when events are read one after another. */
bool history_read_some(History *history, EventNumber event, Budget *budget, RecordSlice *records);

/* Loads the records of the last few hundred events up to the present, which the window shows. */
bool history_load_recent_some(History *history, Budget *budget);

/* history_sample_records needs no replay for the events after this moment, up to the present. */
EventNumber history_recent_after(const History *history);

/* The describer's text for a bulk event that the run has reached; NULL for any other event. */
const void *history_bulk_event_text(const History *history, EventNumber event);

/* Rates, and the chart. */

/* Messages per second. */
typedef struct {
    double enqueued;
    double delivered;
    double acked; /* auto-acks included */
    double requeued;
} QueueRates;

/* The rates over the five seconds up to `now_us`, as in the management UI. Early in a run the
 * period is shorter, but at least a second. `now_us` is between the present and its next event. */
QueueRates history_rates(History *history, QueueId queue, Micros now_us);

/* The first says whether history_rates needs no replay. The second does that replay. */
bool history_rates_ready(const History *history, Micros now_us);
bool history_prepare_rates_some(History *history, Micros now_us, Budget *budget);

/* The chart of one queue, or of all queues together if `queue` is none. */
Chart history_chart(const History *history, QueueId queue);
