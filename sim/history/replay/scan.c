/* Looking for the nearest event that matches a filter, or moment at which a condition holds. */
#include "history/replay/state.h"

/* Runs one event. */
static bool next_is_wanted(History *history, World *world, const EventScan *scan) {
    if (scan->condition.count == 0) {
        const bool wanted = event_matches(cursor_watch(history, world), scan->filter);
        cursor_end_watch(history, world);
        return wanted;
    }
    cursor_step(history, world);
    return world_holds(world, scan->condition);
}

static void scan_forward(History *history, EventScan *scan, Budget *budget) {
    if (!cursor_move(history, CURSOR_SCAN, seek_limit_at_moment(history, scan->moment), budget)) {
        return;
    }
    World *world = history->cursors[CURSOR_SCAN];
    for (; budget->events > 0 && !scan->found && !cursor_at_end(history, world); budget->events--) {
        scan->found = next_is_wanted(history, world, scan);
        scan->moment = world_events(world);
        scan->at_us = world_now_us(world);
    }
    scan->done = scan->found || cursor_at_end(history, world);
}

/* Checkpoints may be freed between two calls, so the scan remembers where its interval begins. */
static void scan_back_one_interval(History *history, EventScan *scan, Budget *budget) {
    if (!scan->left) {
        const SeekLimit before = seek_limit_at_moment(history, scan->moment - 2);
        scan->stretch = world_events(checkpoints_before(&history->checkpoints, before)->world);
        scan->left = scan->moment - 1 - scan->stretch;
    }
    const SeekLimit reached = seek_limit_at_moment(history, scan->moment - 1 - scan->left);
    if (!cursor_move(history, CURSOR_SCAN, reached, budget)) {
        return;
    }
    World *world = history->cursors[CURSOR_SCAN];
    for (; budget->events > 0 && scan->left > 0; budget->events--, scan->left--) {
        if (!cursor_at_end(history, world) && next_is_wanted(history, world, scan)) {
            scan->match = world_events(world);
            scan->at_us = world_now_us(world);
        }
    }
    if (!scan->left) {
        scan->found = scan->match > 0;
        scan->moment = scan->found ? scan->match : scan->stretch + 1;
    }
}

static void scan_backward(History *history, EventScan *scan, Budget *budget) {
    while (!scan->found && scan->moment > 1 && budget->events > 0) {
        scan_back_one_interval(history, scan, budget);
    }
    scan->done = scan->found || scan->moment <= 1;
}

bool history_scan_some(History *history, EventScan *scan, Budget *budget) {
    if (!scan->done) {
        (scan->backward ? scan_backward : scan_forward)(history, scan, budget);
    }
    if (scan->done) {
        cursor_drop(history, CURSOR_SCAN);
    }
    return scan->done;
}
