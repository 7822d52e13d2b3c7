/* Reading the records of any event: from the recent ones if they have it, or else by a replay. */
#include <string.h>

#include "base/min_max.h"
#include "history/replay/state.h"

enum {
    /* The recent records are extended by at most this many events. Beyond that they start again. */
    READ_AHEAD_EVENTS = 4096,
    USUAL_RECORDS = 8192, /* below this, no recent records are dropped */
};

static void recent_events_restart(RecentEvents *recent, EventNumber before) {
    recent->before = before;
    recent->records.count = recent->starts.count = 0;
}

static void drop_older_half(RecentEvents *recent) {
    const uint32_t events = recent->starts.count / 2;
    const uint32_t records = recent->starts.items[events];
    recent->before += events;
    recent->starts.count -= events;
    for (uint32_t i = 0; i < recent->starts.count; i++) {
        recent->starts.items[i] = recent->starts.items[i + events] - records;
    }
    recent->records.count -= records;
    memmove(recent->records.items, recent->records.items + records,
            recent->records.count * sizeof *recent->records.items);
}

static void recent_events_add(RecentEvents *recent, RecordSlice records) {
    if (recent->records.count > USUAL_RECORDS && recent->starts.count > 2 * RECENT_EVENTS) {
        drop_older_half(recent);
    }
    array_push(&recent->starts, recent->records.count);
    ARRAY_EACH (const EventRecord, record, &records) {
        array_push(&recent->records, *record);
    }
}

static RecordSlice recent_events_find(const RecentEvents *recent, EventNumber event) {
    if (!recent_events_has(recent, event)) {
        return (RecordSlice){0};
    }
    const uint32_t *start = &recent->starts.items[event - recent->before - 1];
    const uint32_t end = event == recent_events_last(recent) ? recent->records.count : start[1];
    return (RecordSlice){recent->records.items + *start, end - *start};
}

/* The records of a bulk event are left out, because they would take too much memory. */
void records_read_event(History *history, World *world) {
    const EventNumber event = world_events(world) + 1;
    RecordSlice records = {0};
    if (bulk_events_find(&history->bulk, event)) {
        world_step(world, NULL);
    } else {
        records = cursor_watch(history, world).records;
    }
    if (recent_events_last(&history->recent) != event - 1) {
        recent_events_restart(&history->recent, event - 1);
    }
    recent_events_add(&history->recent,
                      bulk_events_find(&history->bulk, event) ? (RecordSlice){0} : records);
    cursor_end_watch(history, world);
}

static bool move_to_moment(History *history, Cursor cursor, EventNumber moment, Budget *budget) {
    const World *world = history->cursors[cursor];
    return (world && world_events(world) == moment) ||
           cursor_move(history, cursor, seek_limit_at_moment(history, moment), budget);
}

/* Makes the recent records cover the events after `before`, up to `event` or the end of the run. */
static bool read_up_to(History *history, EventNumber before, EventNumber event, Budget *budget) {
    RecentEvents *recent = &history->recent;
    if (before < recent->before || event > recent_events_last(recent) + READ_AHEAD_EVENTS) {
        recent_events_restart(recent, event - MIN(event, RECENT_EVENTS));
    }
    while (recent_events_last(recent) < event) {
        if (bulk_events_find(&history->bulk, recent_events_last(recent) + 1)) {
            recent_events_add(recent, (RecordSlice){0});
        } else if (!move_to_moment(history, CURSOR_NEARBY, recent_events_last(recent), budget)) {
            return false;
        } else if (cursor_at_end(history, history->cursors[CURSOR_NEARBY])) {
            break;
        } else {
            records_read_event(history, history->cursors[CURSOR_NEARBY]);
        }
    }
    return true;
}

bool history_load_recent_some(History *history, Budget *budget) {
    const EventNumber moment = world_events(history->cursors[CURSOR_PRESENT]);
    return read_up_to(history, moment - MIN(moment, RECENT_PAST_EVENTS), moment, budget);
}

EventNumber history_recent_after(const History *history) {
    const EventNumber moment = world_events(history->cursors[CURSOR_PRESENT]);
    return recent_events_has(&history->recent, moment) ? history->recent.before : moment;
}

RecordSlice history_sample_records(History *history, EventNumber event) {
    array_free(&history->replayed);
    if (event > 0 && !bulk_events_find(&history->bulk, event)) {
        read_up_to(history, event - 1, event, UNBUDGETED);
    }
    const BulkEvent *kept = bulk_events_find(&history->bulk, event);
    return kept ? (RecordSlice){kept->sample_records.items, kept->sample_records.count}
                : recent_events_find(&history->recent, event);
}

/* A bulk event that stopped the run may be too large to replay in a second world. */
static bool needs_replay(const History *history, EventNumber event) {
    return bulk_events_find(&history->bulk, event)
               ? event < history->stop.moment
               : event > 0 && !recent_events_has(&history->recent, event);
}

static bool read_with_cursor(History *history, Cursor cursor, EventNumber event, Budget *budget,
                             RecordSlice *records) {
    if (!needs_replay(history, event)) {
        *records = history_sample_records(history, event);
    } else if (move_to_moment(history, cursor, event - 1, budget)) {
        history->replayed.count = 0;
        *records = watch_event(history->cursors[cursor], &history->replayed).records;
    } else {
        return false;
    }
    budget_spend(budget, records->count);
    return true;
}

RecordSlice history_records(History *history, EventNumber event) {
    RecordSlice records = history_sample_records(history, event);
    if (bulk_events_find(&history->bulk, event)) {
        read_with_cursor(history, CURSOR_NEARBY, event, UNBUDGETED, &records);
    }
    return records;
}

bool history_read_some(History *history, EventNumber event, Budget *budget, RecordSlice *records) {
    *records = (RecordSlice){0};
    if (recent_events_has(&history->recent, event)) {
        cursor_drop(history, CURSOR_LONG_READ); /* the read has caught up with the present */
    }
    if (event > history->furthest && !move_to_moment(history, CURSOR_LONG_READ, event, budget)) {
        return false;
    }
    return event > history->furthest ||
           read_with_cursor(history, CURSOR_LONG_READ, event, budget, records);
}

const void *history_bulk_event_text(const History *history, EventNumber event) {
    const BulkEvent *kept = bulk_events_find(&history->bulk, event);
    return kept ? kept->text : NULL;
}
