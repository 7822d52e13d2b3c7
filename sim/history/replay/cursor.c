/* Moving a cursor, and what a history notes when a cursor first reaches a moment. */
#include <stdio.h>

#include "base/min_max.h"
#include "history/replay/state.h"

/* A run that can be rewound has lower limits than others, because it exists in several copies. */
enum {
    MAX_REWOUND_MESSAGES = 500000,
    MAX_REWOUND_MEGABYTES = 192,
    RECORDS_BETWEEN_MEASURES = 65536,
};

SeekLimit seek_limit_at_time(const History *history, Micros at_us) {
    return (SeekLimit){UNLIMITED, CLAMP(at_us, 0, history->end_us)};
}

Micros cursor_next_us(const History *history, const World *world) {
    return world_events(world) < history->stop.moment ? world_next_us(world) : NEVER;
}

bool cursor_at_end(const History *history, const World *world) {
    return cursor_next_us(history, world) > history->end_us;
}

bool cursor_has_arrived(const History *history, const World *world, SeekLimit limit) {
    return world_events(world) >= limit.moment || cursor_next_us(history, world) > limit.at_us;
}

bool cursor_is_at(const History *history, const World *world, SeekLimit limit) {
    return world && !world_is_past(world, limit) && cursor_has_arrived(history, world, limit);
}

static void stop_at_limit(History *history, const World *world, uint64_t most, const char *what) {
    history->stop.moment = world_events(world);
    snprintf(history->stop.reason, sizeof history->stop.reason,
             "It passed the limit of %s %s for a run that can be rewound. Publish fewer messages, "
             "or look for a cycle that multiplies them.",
             count_describe(most).text, what);
}

static void check_limits(History *history, const World *world) {
    if (broker_messages_held(world_broker(world)) > MAX_REWOUND_MESSAGES) {
        stop_at_limit(history, world, MAX_REWOUND_MESSAGES, "messages in the broker");
    } else if (world_size_bytes(world) > (size_t)MAX_REWOUND_MEGABYTES << 20) {
        stop_at_limit(history, world, MAX_REWOUND_MEGABYTES, "MB of memory");
    }
}

static void note_first_visit(History *history, const World *world, WatchedEvent event) {
    history->furthest++;
    history->unmeasured_records += event.records.count;
    if (history->unmeasured_records > RECORDS_BETWEEN_MEASURES) {
        history->unmeasured_records = 0;
        check_limits(history, world);
    }
    if (world_limit_reached(world)) {
        history->stop.moment = world_events(world);
        snprintf(history->stop.reason, sizeof history->stop.reason, "%s",
                 world_limit_reached(world));
    }
    if (!history->keeps_nothing) {
        checkpoints_offer(&history->checkpoints, world);
        bulk_events_offer(&history->bulk, world, event.records);
    }
    chart_recorder_observe(&history->chart, world, event);
    history->reached_end = cursor_at_end(history, world);
}

WatchedEvent cursor_watch(History *history, World *world) {
    if (history->chart.grows && world_events(world) == history->furthest &&
        world_next_us(world) != NEVER) {
        chart_recorder_reach(&history->chart, world, world_next_us(world));
    }
    history->scratch.count = 0;
    const WatchedEvent event = watch_event(world, &history->scratch);
    if (world_events(world) > history->furthest) {
        note_first_visit(history, world, event);
    }
    return event;
}

/* A bulk event's records take as much memory as a world, so they are freed before it is copied. */
void cursor_end_watch(History *history, const World *world) {
    if (history->scratch.count >= BULK_EVENT_RECORDS) {
        array_free(&history->scratch);
        if (!history->keeps_nothing) {
            bulk_events_offer_world(&history->bulk, world);
        }
    }
}

void cursor_step(History *history, World *world) {
    if (world_events(world) < history->furthest) {
        world_step(world, NULL);
    } else {
        cursor_watch(history, world);
        cursor_end_watch(history, world);
    }
}

void cursor_drop(History *history, Cursor cursor) {
    world_free(history->cursors[cursor]);
    history->cursors[cursor] = NULL;
}

static const World *nearer(const World *best, const World *other, SeekLimit limit) {
    const bool better =
        other && !world_is_past(other, limit) && world_events(other) > world_events(best);
    return better ? other : best;
}

World *cursor_start_near(History *history, Cursor cursor, SeekLimit limit, Budget *budget) {
    World **cursors = history->cursors;
    const World *own = cursors[cursor];
    const Checkpoint *checkpoint = checkpoints_before(&history->checkpoints, limit);
    const World *nearest = checkpoint->world;
    for (Cursor other = 0; other < CURSOR_COUNT; other++) {
        nearest = nearer(nearest, cursors[other], limit);
    }
    bool bulk_event_ahead = false;
    ARRAY_EACH (World *const, after, &history->bulk.worlds_after) {
        nearest = nearer(nearest, *after, limit);
        bulk_event_ahead |= own && nearer(own, *after, limit) != own;
    }
    if (own && !world_is_past(own, limit) && !bulk_event_ahead &&
        world_events(own) + copy_cost_events(checkpoint->size_bytes) >= world_events(nearest)) {
        return cursors[cursor];
    }
    cursor_drop(history, cursor);
    if (cursor == CURSOR_PRESENT && nearest == cursors[CURSOR_NEARBY]) {
        cursors[CURSOR_PRESENT] = cursors[CURSOR_NEARBY];
        cursors[CURSOR_NEARBY] = NULL;
    } else {
        cursors[cursor] = world_copy(nearest);
        budget_spend(budget, copy_cost_events(world_size_bytes(nearest)));
    }
    return cursors[cursor];
}

bool cursor_move(History *history, Cursor cursor, SeekLimit limit, Budget *budget) {
    World *world = cursor_start_near(history, cursor, limit, budget);
    for (; budget->events > 0 && !cursor_has_arrived(history, world, limit); budget->events--) {
        cursor_step(history, world);
    }
    return cursor_has_arrived(history, world, limit);
}
