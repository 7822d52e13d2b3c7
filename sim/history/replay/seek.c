/* Moving the present, and running ahead of it. */
#include "base/min_max.h"
#include "history/replay/state.h"

static bool is_worth_reading(const History *history, const World *world, SeekLimit limit,
                             const Budget *budget) {
    const EventNumber moment = world_events(world);
    return !history->keeps_nothing && !recent_events_has(&history->recent, moment + 1) &&
           (limit.moment == UNLIMITED ||
            MIN(limit.moment - moment, budget->events) <= RECENT_EVENTS);
}

/* Like cursor_move, for a world that will be shown. The window then asks for the records of the
 * last few events, so reading them on the way saves a replay. */
static bool move_and_read(History *history, Cursor cursor, SeekLimit limit, Budget *budget) {
    World *world = cursor_start_near(history, cursor, limit, budget);
    for (; budget->events > 0 && !cursor_has_arrived(history, world, limit); budget->events--) {
        if (is_worth_reading(history, world, limit, budget)) {
            records_read_event(history, world);
        } else {
            cursor_step(history, world);
        }
    }
    return cursor_has_arrived(history, world, limit);
}

const World *history_next_world(History *history) {
    if (cursor_at_end(history, history->cursors[CURSOR_PRESENT])) {
        return NULL;
    }
    const SeekLimit next =
        seek_limit_at_moment(history, world_events(history->cursors[CURSOR_PRESENT]) + 1);
    cursor_move(history, CURSOR_NEARBY, next, UNBUDGETED);
    return history->cursors[CURSOR_NEARBY];
}

bool history_seek_some(History *history, EventNumber moment, Budget *budget) {
    return move_and_read(history, CURSOR_PRESENT, seek_limit_at_moment(history, moment), budget);
}

bool history_seek_time_some(History *history, Micros at_us, Budget *budget) {
    return history_seek_by_some(history, UNLIMITED, at_us, budget);
}

bool history_seek_by_some(History *history, EventNumber moment, Micros at_us, Budget *budget) {
    const SeekLimit limit = {moment, seek_limit_at_time(history, at_us).at_us};
    return move_and_read(history, CURSOR_PRESENT, limit, budget);
}

bool history_seek_until_some(History *history, Condition condition, Budget *budget) {
    for (; !world_holds(history->cursors[CURSOR_PRESENT], condition) &&
           !cursor_at_end(history, history->cursors[CURSOR_PRESENT]);
         budget->events--) {
        if (budget->events == 0) {
            return false;
        }
        cursor_step(history, history->cursors[CURSOR_PRESENT]);
    }
    return true;
}

/* The last few events are read in one slice. Until then, the recent records stay those of the
 * present, which is still on the screen. */
bool history_prepare_some(History *history, EventNumber moment, Budget *budget) {
    const SeekLimit near = seek_limit_at_moment(history, moment - MIN(moment, RECENT_EVENTS));
    const World *nearby = history->cursors[CURSOR_NEARBY];
    const bool close = nearby && world_is_past(nearby, near) && world_events(nearby) <= moment;
    return (close || cursor_move(history, CURSOR_NEARBY, near, budget)) &&
           move_and_read(history, CURSOR_NEARBY, seek_limit_at_moment(history, moment), UNBUDGETED);
}

void history_seek(History *history, EventNumber moment) {
    history_seek_some(history, moment, UNBUDGETED);
}

EventNumber history_moment_at(History *history, Micros at_us) {
    const SeekLimit limit = seek_limit_at_time(history, at_us);
    if (cursor_is_at(history, history->cursors[CURSOR_PRESENT], limit)) {
        return world_events(history->cursors[CURSOR_PRESENT]);
    }
    cursor_move(history, CURSOR_NEARBY, limit, UNBUDGETED);
    return world_events(history->cursors[CURSOR_NEARBY]);
}

bool history_run_ahead_some(History *history, Budget *budget) {
    if (!history->reached_end) {
        cursor_move(history, CURSOR_RUN_AHEAD, seek_limit_at_moment(history, UNLIMITED), budget);
    }
    if (history->reached_end) {
        cursor_drop(history, CURSOR_RUN_AHEAD);
    }
    return history->reached_end;
}
