/* The state of a history. Only the history's own files use it.
 *
 * A cursor is a world that moves through the run. Each job has a cursor of its own, so drawing a
 * frame moves each one a little way forward and copies nothing. The first cursor to reach a moment
 * reports it to the checkpoints, the bulk events and the chart. */
#pragma once

#include "history/history.h"
#include "history/replay/checkpoints.h"

#define UNLIMITED UINT64_MAX

enum {
    RECENT_EVENTS = 512,     /* at least this many are kept, for the event log */
    RECENT_PAST_EVENTS = 448 /* how many of them must be before the present */
};

/* The records of some consecutive events. The oldest are dropped as it grows. */
typedef struct {
    EventNumber before; /* the moment that it begins after */
    EventRecords records;
    ARRAY(uint32_t) starts; /* where each event's records begin */
} RecentEvents;

static inline EventNumber recent_events_last(const RecentEvents *recent) {
    return recent->before + recent->starts.count;
}

static inline bool recent_events_has(const RecentEvents *recent, EventNumber event) {
    return event > recent->before && event <= recent_events_last(recent);
}

typedef enum {
    CURSOR_PRESENT,   /* the moment that is shown; it always exists */
    CURSOR_NEARBY,    /* answers questions about the moments around the present */
    CURSOR_RUN_AHEAD, /* runs ahead to the end of the run */
    CURSOR_SCAN,      /* looks for an event or a condition */
    CURSOR_LONG_READ, /* reads the records of many events, one after another */
    CURSOR_RATES,     /* stays five seconds behind the present */
    CURSOR_COUNT,
} Cursor;

/* Where a limit has stopped the run. */
typedef struct {
    EventNumber moment; /* UNLIMITED while no limit has been reached */
    char reason[200];
} LimitStop;

struct History {
    ContentStore *contents;
    Micros end_us;
    bool keeps_nothing;
    World *cursors[CURSOR_COUNT]; /* NULL while a cursor is not in use */
    Checkpoints checkpoints;
    BulkEvents bulk;
    ChartRecorder chart;
    RecentEvents recent;
    EventRecords scratch;  /* of the event that was last watched */
    EventRecords replayed; /* of the last replayed event, until the next read */

    EventNumber furthest; /* the latest moment that any cursor has reached */
    bool reached_end;     /* that moment is the end of the run */
    uint64_t unmeasured_records;
    LimitStop stop;
};

static inline SeekLimit seek_limit_at_moment(const History *history, EventNumber moment) {
    return (SeekLimit){moment, history->end_us};
}

SeekLimit seek_limit_at_time(const History *history, Micros at_us);

/* These take the history's own limits and its end into account, which the world does not know. */
Micros cursor_next_us(const History *history, const World *world);
bool cursor_at_end(const History *history, const World *world);

/* The first says whether the next event would pass the limit. The second also requires that the
 * world is not past the limit, and it accepts NULL for a cursor that is not in use. */
bool cursor_has_arrived(const History *history, const World *world, SeekLimit limit);
bool cursor_is_at(const History *history, const World *world, SeekLimit limit);

/* Runs one event. */
void cursor_step(History *history, World *world);

/* Runs one event and returns its records. They are valid until cursor_end_watch, which the caller
 * calls next. */
WatchedEvent cursor_watch(History *history, World *world);
void cursor_end_watch(History *history, const World *world);

/* Replaces the cursor with a copy of a world that is nearer to the limit, unless it is quicker to
 * run it forward. Returns the cursor's world, which is not past the limit. */
World *cursor_start_near(History *history, Cursor cursor, SeekLimit limit, Budget *budget);

/* Moves the cursor toward the limit. Returns whether it has arrived. */
bool cursor_move(History *history, Cursor cursor, SeekLimit limit, Budget *budget);

void cursor_drop(History *history, Cursor cursor);

/* Runs one event, and adds its records to the recent ones. */
void records_read_event(History *history, World *world);
