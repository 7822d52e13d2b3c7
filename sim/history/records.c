/* Reading the records of any event: from the recent ones if they have it, or else by a replay. */
#include "base/number.h"
#include "history/state.h"

enum {
    /* The recent records are extended by at most this many events. Beyond that they start again. */
    READ_AHEAD_EVENTS = 4096
};

/* The records of a surge are left out, because they would take too much memory. */
void records_read_event(History *history, World *world) {
    const EventNumber event = world_events(world) + 1;
    RecordSlice records = {0};
    if (surges_find(&history->surges, event)) {
        world_step(world, NULL);
    } else {
        records = cursor_watch(history, world).records;
    }
    if (recent_last(&history->recent) != event - 1) {
        recent_restart(&history->recent, event - 1);
    }
    recent_add(&history->recent, surges_find(&history->surges, event) ? (RecordSlice){0} : records);
    cursor_end_watch(history, world);
}

static bool move_to_moment(History *history, Cursor cursor, EventNumber moment, Budget *budget) {
    const World *world = history->cursors[cursor];
    return (world && world_events(world) == moment) ||
           cursor_move(history, cursor, place_of_moment(history, moment), budget);
}

/* Makes the recent records cover the events after `before`, up to `event` or the end of the run. */
static bool read_up_to(History *history, EventNumber before, EventNumber event, Budget *budget) {
    Recent *recent = &history->recent;
    if (before < recent->before || event > recent_last(recent) + READ_AHEAD_EVENTS) {
        recent_restart(recent, event - MIN(event, RECENT_EVENTS));
    }
    while (recent_last(recent) < event) {
        if (surges_find(&history->surges, recent_last(recent) + 1)) {
            recent_add(recent, (RecordSlice){0});
        } else if (!move_to_moment(history, CURSOR_NEARBY, recent_last(recent), budget)) {
            return false;
        } else if (cursor_at_end(history, history->cursors[CURSOR_NEARBY])) {
            break;
        } else {
            records_read_event(history, history->cursors[CURSOR_NEARBY]);
        }
    }
    return true;
}

bool history_recall_some(History *history, Budget *budget) {
    const EventNumber moment = world_events(history->cursors[CURSOR_PRESENT]);
    return read_up_to(history, moment - MIN(moment, RECALLED_EVENTS), moment, budget);
}

EventNumber history_recalled_after(const History *history) {
    const EventNumber moment = world_events(history->cursors[CURSOR_PRESENT]);
    return recent_has(&history->recent, moment) ? history->recent.before : moment;
}

RecordSlice history_gist(History *history, EventNumber event) {
    array_free(&history->replayed);
    if (event > 0 && !surges_find(&history->surges, event)) {
        read_up_to(history, event - 1, event, UNBUDGETED);
    }
    const Surge *surge = surges_find(&history->surges, event);
    return surge ? (RecordSlice){surge->gist.items, surge->gist.count}
                 : recent_find(&history->recent, event);
}

/* The surge that stopped a run may be too large to replay beside the present. */
static bool needs_replay(const History *history, EventNumber event) {
    return surges_find(&history->surges, event) ? event < history->halt.moment
                                                : event > 0 && !recent_has(&history->recent, event);
}

static bool read_with_cursor(History *history, Cursor cursor, EventNumber event, Budget *budget,
                             RecordSlice *records) {
    if (!needs_replay(history, event)) {
        *records = history_gist(history, event);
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
    RecordSlice records = history_gist(history, event);
    if (surges_find(&history->surges, event)) {
        read_with_cursor(history, CURSOR_NEARBY, event, UNBUDGETED, &records);
    }
    return records;
}

bool history_read_some(History *history, EventNumber event, Budget *budget, RecordSlice *records) {
    *records = (RecordSlice){0};
    if (recent_has(&history->recent, event)) {
        cursor_drop(history, CURSOR_LONG_READ); /* the read has caught up with the present */
    }
    if (event > history->furthest && !move_to_moment(history, CURSOR_LONG_READ, event, budget)) {
        return false;
    }
    return event > history->furthest ||
           read_with_cursor(history, CURSOR_LONG_READ, event, budget, records);
}

const void *history_words(const History *history, EventNumber event) {
    const Surge *surge = surges_find(&history->surges, event);
    return surge ? surge->words : NULL;
}
