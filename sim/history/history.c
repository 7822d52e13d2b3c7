/* A history has several cursors, each a world of its own, so that drawing a frame (the present, the
 * next moment, the log, the clock) moves each a little way forward and copies nothing. Whichever
 * first reaches a moment reports it to the checkpoints and the chart. */
#include "history/history.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "history/checkpoints.h"
#include "history/surges.h"

enum {
    WINDOW_RECORDS = 1 << 15,
    WINDOW_BEHIND_EVENTS = 512, /* read with an event that is far away: a log looks backward */
    WINDOW_AHEAD_EVENTS = 4096, /* how far the window is extended rather than begun anew */
};

#define UNLIMITED UINT64_MAX
#define RATE_SPAN_US (5 * SECOND)

/* The records of consecutive events. */
typedef struct {
    EventNumber first;
    Records records;
    ARRAY(uint32_t) starts; /* where each event's records begin */
} RecordWindow;

struct History {
    ContentStore *contents;
    Micros end_us;
    Checkpoints checkpoints;
    Surges surges;
    Plotter plotter;
    EventNumber furthest; /* the latest moment that any cursor has reached */
    Records scratch;
    RecordWindow window;

    World *present;
    World *ahead;    /* the others are NULL until they are first needed */
    World *reader;   /* at the window's last event */
    World *scout;    /* answers questions about other moments */
    World *trailer;  /* RATE_SPAN_US behind the present */
    World *surveyor; /* on its way to the end, until the run is `surveyed` */
    bool surveyed;
};

/* Cursors */

static Place place_of_moment(const History *history, EventNumber moment) {
    return (Place){moment, history->end_us};
}

static Place place_of_time(const History *history, Micros at_us) {
    return (Place){UNLIMITED, CLAMP(at_us, 0, history->end_us)};
}

static bool has_arrived(const World *world, Place place) {
    return world_events(world) >= place.moment || world_next_us(world) > place.at_us;
}

static bool at_end(const History *history, const World *world) {
    return world_next_us(world) > history->end_us;
}

static Event watch(History *history, World *world, Records *sink) {
    const Event event = watch_event(world, sink);
    if (world_events(world) > history->furthest) {
        history->furthest++;
        checkpoints_offer(&history->checkpoints, world);
        surges_offer(&history->surges, world, event.records);
        plotter_observe(&history->plotter, world, event);
    }
    return event;
}

static Event glance(History *history, World *world) {
    history->scratch.count = 0;
    return watch(history, world, &history->scratch);
}

static void step(History *history, World *world) {
    if (world_events(world) < history->furthest) {
        world_step(world, NULL);
    } else {
        glance(history, world);
    }
}

static void drop_cursor(World *cursor) {
    if (cursor) {
        world_free(cursor);
    }
}

static const World *nearer(const World *best, const World *other, Place place) {
    const bool better =
        other && !world_is_past(other, place) && world_events(other) > world_events(best);
    return better ? other : best;
}

/* Replaces the cursor by a copy of a nearer world, unless running it forward is quicker. */
static void start_near(History *history, World **cursor, Place place) {
    const Checkpoint *checkpoint = checkpoints_before(&history->checkpoints, place);
    const World *nearest = nearer(checkpoint->world, history->present, place);
    nearest = nearer(nearer(nearest, history->scout, place), history->reader, place);
    bool surge_ahead = false;
    ARRAY_EACH (const Surge, surge, &history->surges.kept) {
        nearest = nearer(nearest, surge->after, place);
        surge_ahead |= *cursor && nearer(*cursor, surge->after, place) != *cursor;
    }
    const uint64_t copy_cost = copy_cost_events(checkpoint->size_bytes);
    if (!*cursor || world_is_past(*cursor, place) || surge_ahead ||
        world_events(*cursor) + copy_cost < world_events(nearest)) {
        drop_cursor(*cursor);
        *cursor = world_copy(nearest);
    }
}

static bool move(History *history, World **cursor, Place place, uint64_t budget) {
    start_near(history, cursor, place);
    for (; budget > 0 && !has_arrived(*cursor, place); budget--) {
        step(history, *cursor);
    }
    return has_arrived(*cursor, place);
}

History *history_new(const Scenario *scenario, Faults faults, Micros end_us) {
    History *history = memory_new(sizeof *history);
    history->contents = content_store_new();
    history->end_us = history->plotter.end_us = MIN(end_us, 2 * LONGEST_TIME);
    history->present = world_new(scenario, history->contents);
    ARRAY_EACH (const Fault, fault, &faults) {
        world_add_fault(history->present, fault);
    }
    history->checkpoints = checkpoints_new(world_copy(history->present));
    plotter_observe(&history->plotter, history->present, (Event){0});
    return history;
}

void history_free(History *history) {
    drop_cursor(history->present);
    drop_cursor(history->ahead);
    drop_cursor(history->reader);
    drop_cursor(history->scout);
    drop_cursor(history->trailer);
    drop_cursor(history->surveyor);
    checkpoints_free(&history->checkpoints);
    surges_free(&history->surges);
    plotter_free(&history->plotter);
    array_free(&history->scratch);
    array_free(&history->window.records);
    array_free(&history->window.starts);
    content_store_free(history->contents);
    free(history);
}

const World *history_world(const History *history) {
    return history->present;
}

World *history_world_at(const History *history, Micros at_us) {
    World *world = world_copy(history->present);
    if (world_next_us(world) > at_us) {
        world_run_until(world, at_us);
    }
    return world;
}

const World *history_next_world(History *history) {
    if (at_end(history, history->present)) {
        return NULL;
    }
    const Place next = place_of_moment(history, world_events(history->present) + 1);
    move(history, &history->ahead, next, UNLIMITED);
    return history->ahead;
}

bool history_seek_some(History *history, EventNumber moment, uint64_t budget) {
    return move(history, &history->present, place_of_moment(history, moment), budget);
}

bool history_seek_time_some(History *history, Micros at_us, uint64_t budget) {
    return move(history, &history->present, place_of_time(history, at_us), budget);
}

void history_seek(History *history, EventNumber moment) {
    history_seek_some(history, moment, UNLIMITED);
}

EventNumber history_moment_at(History *history, Micros at_us) {
    const Place place = place_of_time(history, at_us);
    if (!world_is_past(history->present, place) && has_arrived(history->present, place)) {
        return world_events(history->present);
    }
    move(history, &history->scout, place, UNLIMITED);
    return world_events(history->scout);
}

bool history_find(History *history, EventNumber from, Condition condition, EventNumber *moment) {
    move(history, &history->scout, place_of_moment(history, from), UNLIMITED);
    World *scout = history->scout;
    while (world_events(scout) < from || !world_holds(scout, condition)) {
        if (at_end(history, scout)) {
            return false;
        }
        step(history, scout);
    }
    *moment = world_events(scout);
    return true;
}

bool history_survey_some(History *history, uint64_t budget) {
    if (!history->surveyed &&
        move(history, &history->surveyor, place_of_moment(history, UNLIMITED), budget)) {
        history->surveyed = true;
        world_free(history->surveyor);
        history->surveyor = NULL;
    }
    return history->surveyed;
}

static bool next_is_wanted(History *history, const Scan *scan) {
    if (scan->condition.count == 0) {
        return event_is(glance(history, history->scout), scan->landmark);
    }
    step(history, history->scout);
    return world_holds(history->scout, scan->condition);
}

static void scan_forward(History *history, Scan *scan, uint64_t budget) {
    if (!move(history, &history->scout, place_of_moment(history, scan->moment), budget)) {
        return;
    }
    for (; budget > 0 && !scan->found && !at_end(history, history->scout); budget--) {
        scan->found = next_is_wanted(history, scan);
        scan->moment = world_events(history->scout);
    }
    scan->done = scan->found || at_end(history, history->scout);
}

/* A world only runs forward, so this reads from the checkpoint before, keeping the last match. */
static uint64_t scan_back_one_stretch(History *history, Scan *scan) {
    if (scan->moment <= 1) {
        scan->done = true;
        return 0;
    }
    const Place last = place_of_moment(history, scan->moment - 1);
    const Place before = place_of_moment(history, scan->moment - 2);
    const EventNumber start =
        world_events(checkpoints_before(&history->checkpoints, before)->world);
    move(history, &history->scout, place_of_moment(history, start), UNLIMITED);
    scan->moment = start + 1;
    while (!has_arrived(history->scout, last)) {
        if (next_is_wanted(history, scan)) {
            scan->moment = world_events(history->scout);
            scan->found = scan->done = true;
        }
    }
    return last.moment - start;
}

bool history_scan_some(History *history, Scan *scan, uint64_t budget) {
    if (!scan->backward && !scan->done) {
        scan_forward(history, scan, budget);
    }
    for (uint64_t spent = 0; scan->backward && !scan->done && spent < budget;) {
        spent += scan_back_one_stretch(history, scan);
    }
    return scan->done;
}

QueueRates history_rates(History *history, QueueId queue, Micros now_us) {
    const QueueTally now = world_queue_tally(history->present, queue);
    QueueTally then = {0};
    if (now_us > RATE_SPAN_US) {
        move(history, &history->trailer, place_of_time(history, now_us - RATE_SPAN_US), UNLIMITED);
        then = world_queue_tally(history->trailer, queue);
    }
    const double span_s = (double)CLAMP(now_us, SECOND, RATE_SPAN_US) / SECOND;
    return (QueueRates){
        .enqueued = (double)(now.enqueued - then.enqueued) / span_s,
        .delivered = (double)(now.delivered - then.delivered) / span_s,
        .acked = (double)(now.acked - then.acked) / span_s,
        .requeued = (double)(now.requeued - then.requeued) / span_s,
    };
}

Chart history_chart(const History *history, QueueId queue) {
    return plotter_chart(&history->plotter, queue);
}

/* The window of records */

static void drop_older_half(RecordWindow *window) {
    const uint32_t events = window->starts.count / 2;
    const uint32_t records = window->starts.items[events];
    window->first += events;
    window->starts.count -= events;
    for (uint32_t i = 0; i < window->starts.count; i++) {
        window->starts.items[i] = window->starts.items[i + events] - records;
    }
    window->records.count -= records;
    memmove(window->records.items, window->records.items + records,
            window->records.count * sizeof *window->records.items);
}

static void read_event(History *history) {
    RecordWindow *window = &history->window;
    if (window->records.count > WINDOW_RECORDS && window->starts.count > 2 * WINDOW_BEHIND_EVENTS) {
        drop_older_half(window);
    }
    array_push(&window->starts, window->records.count);
    const EventNumber event = world_events(history->reader) + 1;
    if (surges_find(&history->surges, event)) {
        move(history, &history->reader, place_of_moment(history, event), UNLIMITED);
    } else {
        watch(history, history->reader, &window->records);
    }
}

static void begin_window(History *history, EventNumber event) {
    const EventNumber before = event > WINDOW_BEHIND_EVENTS ? event - WINDOW_BEHIND_EVENTS : 0;
    move(history, &history->reader, place_of_moment(history, before), UNLIMITED);
    history->window.first = world_events(history->reader) + 1;
    history->window.records.count = history->window.starts.count = 0;
}

RecordSlice history_records(History *history, EventNumber event) {
    const RecordWindow *window = &history->window;
    if (event == 0) {
        return (RecordSlice){0};
    }
    const Surge *surge = surges_find(&history->surges, event);
    if (surge) {
        return (RecordSlice){surge->records.items, surge->records.count};
    }
    if (!history->reader || event < window->first ||
        event > world_events(history->reader) + WINDOW_AHEAD_EVENTS) {
        begin_window(history, event);
    }
    while (!has_arrived(history->reader, place_of_moment(history, event))) {
        read_event(history);
    }
    if (event > world_events(history->reader)) {
        return (RecordSlice){0};
    }
    const uint32_t *start = &window->starts.items[event - window->first];
    const uint32_t end = start == array_last(&window->starts) ? window->records.count : start[1];
    return (RecordSlice){window->records.items + *start, end - *start};
}
