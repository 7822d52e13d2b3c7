/* A history has several cursors, each a world of its own, so that drawing a frame moves each a
 * little way forward and copies nothing. Whichever first reaches a moment reports it to the
 * checkpoints, the surges and the chart. */
#include "history/history.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"
#include "history/checkpoints.h"
#include "history/recent.h"

enum {
    CURSOR_COUNT = 4,
    /* The checkpoints get only what the cursors leave of this size, each. */
    MOST_WORLD_BYTES = 256 << 20,
    /* One event can deliver them all, and its records take more than the world does. */
    MOST_REWOUND_MESSAGES = 1400000,
    RECORDS_BETWEEN_MEASURES = 65536,
    READ_AHEAD_EVENTS = 4096, /* how far the recent records are extended rather than begun anew */
};

#define UNLIMITED UINT64_MAX
#define RATE_SPAN_US (5 * SECOND)

/* Where a limit has stopped the run. */
typedef struct {
    EventNumber moment; /* UNLIMITED while none has */
    char reason[200];
} Halt;

struct History {
    ContentStore *contents;
    Micros end_us;
    bool keeps_nothing;
    Checkpoints checkpoints;
    Surges surges;
    Plotter plotter;
    Recent recent;
    Records scratch;  /* of the event that was last watched */
    Records replayed; /* all of a surge's, until other records are asked for */

    EventNumber furthest; /* the latest moment that any cursor has reached */
    bool surveyed;        /* that is the end of the run */
    uint64_t unmeasured_records;
    Halt halt;

    World *present;
    World *reader;  /* answers questions about other moments; NULL until it is needed */
    World *scout;   /* for a survey, a scan or a long read, one at a time */
    World *trailer; /* RATE_SPAN_US behind the present, once a rate has been asked for */
};

/* Cursors */

static Place place_of_moment(const History *history, EventNumber moment) {
    return (Place){moment, history->end_us};
}

static Place place_of_time(const History *history, Micros at_us) {
    return (Place){UNLIMITED, CLAMP(at_us, 0, history->end_us)};
}

static Micros next_us(const History *history, const World *world) {
    return world_events(world) < history->halt.moment ? world_next_us(world) : NEVER;
}

static bool has_arrived(const History *history, const World *world, Place place) {
    return world_events(world) >= place.moment || next_us(history, world) > place.at_us;
}

static bool at_end(const History *history, const World *world) {
    return next_us(history, world) > history->end_us;
}

static void outgrow(History *history, const World *world, uint64_t most, const char *what) {
    history->halt.moment = world_events(world);
    snprintf(history->halt.reason, sizeof history->halt.reason,
             "It passed the limit of %s %s for a run that can be rewound. Publish fewer messages, "
             "or look for a cycle that multiplies them.",
             count_describe(most).text, what);
}

static void measure(History *history, const World *world) {
    const size_t size_bytes = world_size_bytes(world);
    history->unmeasured_records = 0;
    const size_t left_bytes = CURSOR_COUNT * (MOST_WORLD_BYTES - MIN(size_bytes, MOST_WORLD_BYTES));
    checkpoints_allow(&history->checkpoints, MIN(left_bytes, (size_t)CHECKPOINTS_BUDGET_BYTES));
    if (size_bytes > MOST_WORLD_BYTES) {
        outgrow(history, world, MOST_WORLD_BYTES >> 20, "MB of memory");
    } else if (broker_messages_held(world_broker(world)) > MOST_REWOUND_MESSAGES) {
        outgrow(history, world, MOST_REWOUND_MESSAGES, "messages in the broker");
    }
}

static void note_first_visit(History *history, const World *world, Event event) {
    history->furthest++;
    history->unmeasured_records += event.records.count;
    if (history->unmeasured_records > RECORDS_BETWEEN_MEASURES) {
        measure(history, world);
    }
    if (world_limit_reached(world)) {
        history->halt.moment = world_events(world);
        snprintf(history->halt.reason, sizeof history->halt.reason, "%s",
                 world_limit_reached(world));
    }
    if (!history->keeps_nothing) {
        checkpoints_offer(&history->checkpoints, world);
        surges_offer(&history->surges, world, event.records);
    }
    plotter_observe(&history->plotter, world, event);
    history->surveyed = at_end(history, world);
}

/* The event's records are valid until the next is watched, or `let_go` is called. */
static Event watch(History *history, World *world) {
    history->scratch.count = 0;
    const Event event = watch_event(world, &history->scratch);
    if (world_events(world) > history->furthest) {
        note_first_visit(history, world, event);
    }
    return event;
}

/* A surge's records take as much memory as a world, so they go before its outcome is copied. */
static void let_go(History *history, const World *world) {
    if (history->scratch.count >= SURGE_RECORDS) {
        array_free(&history->scratch);
        if (!history->keeps_nothing) {
            surges_offer_outcome(&history->surges, world);
        }
    }
}

static void step(History *history, World *world) {
    if (world_events(world) < history->furthest) {
        world_step(world, NULL);
    } else {
        watch(history, world);
        let_go(history, world);
    }
}

static void drop_cursor(World **cursor) {
    world_free(*cursor);
    *cursor = NULL;
}

static const World *nearer(const World *best, const World *other, Place place) {
    const bool better =
        other && !world_is_past(other, place) && world_events(other) > world_events(best);
    return better ? other : best;
}

/* Replaces the cursor by a copy of a nearer world, unless running it forward is quicker. */
static void start_near(History *history, World **cursor, Place place, Budget *budget) {
    const Checkpoint *checkpoint = checkpoints_before(&history->checkpoints, place);
    const World *nearest = nearer(checkpoint->world, history->present, place);
    nearest = nearer(nearer(nearest, history->scout, place), history->reader, place);
    bool surge_ahead = false;
    ARRAY_EACH (World *const, outcome, &history->surges.outcomes) {
        nearest = nearer(nearest, *outcome, place);
        surge_ahead |= *cursor && nearer(*cursor, *outcome, place) != *cursor;
    }
    const uint64_t copy_cost = copy_cost_events(checkpoint->size_bytes);
    if (*cursor && !world_is_past(*cursor, place) && !surge_ahead &&
        world_events(*cursor) + copy_cost >= world_events(nearest)) {
        return;
    }
    drop_cursor(cursor);
    if (cursor == &history->present && nearest == history->reader) {
        history->present = history->reader;
        history->reader = NULL;
    } else {
        *cursor = world_copy(nearest);
        budget_spend(budget, copy_cost_events(world_size_bytes(nearest)));
    }
}

/* Steps, and adds the event to the recent ones. A surge takes no room among them. */
static void read_event(History *history, World *world) {
    const EventNumber event = world_events(world) + 1;
    RecordSlice records = {0};
    if (surges_find(&history->surges, event)) {
        world_step(world, NULL);
    } else {
        records = watch(history, world).records;
    }
    if (recent_last(&history->recent) != event - 1) {
        recent_restart(&history->recent, event - 1);
    }
    recent_add(&history->recent, surges_find(&history->surges, event) ? (RecordSlice){0} : records);
    let_go(history, world);
}

static bool move(History *history, World **cursor, Place place, Budget *budget) {
    start_near(history, cursor, place, budget);
    for (; budget->events > 0 && !has_arrived(history, *cursor, place); budget->events--) {
        step(history, *cursor);
    }
    return has_arrived(history, *cursor, place);
}

static bool is_worth_reading(const History *history, const World *world, Place place,
                             const Budget *budget) {
    const EventNumber moment = world_events(world);
    return !history->keeps_nothing && !recent_has(&history->recent, moment + 1) &&
           (place.moment == UNLIMITED ||
            MIN(place.moment - moment, budget->events) <= RECENT_EVENTS);
}

/* As `move`, for a world that is to be shown. What leads up to it is about to be asked for, and to
 * read that on the way saves a replay. */
static bool approach(History *history, World **cursor, Place place, Budget *budget) {
    start_near(history, cursor, place, budget);
    for (; budget->events > 0 && !has_arrived(history, *cursor, place); budget->events--) {
        (is_worth_reading(history, *cursor, place, budget) ? read_event : step)(history, *cursor);
    }
    return has_arrived(history, *cursor, place);
}

History *history_new(const Scenario *scenario, Faults faults, Micros end_us) {
    History *history = memory_new(sizeof *history);
    history->contents = content_store_new();
    history->end_us = history->plotter.end_us = MIN(end_us, 2 * LONGEST_TIME);
    history->halt.moment = UNLIMITED;
    history->present = world_new(scenario, history->contents);
    ARRAY_EACH (const Fault, fault, &faults) {
        world_add_fault(history->present, fault);
    }
    history->checkpoints = checkpoints_new(world_copy(history->present));
    plotter_observe(&history->plotter, history->present, (Event){0});
    history->surveyed = at_end(history, history->present);
    return history;
}

void history_set_teller(History *history, Teller teller) {
    history->surges.teller = teller;
}

void history_keep_nothing(History *history) {
    history->keeps_nothing = true;
}

void history_free(History *history) {
    drop_cursor(&history->present);
    drop_cursor(&history->reader);
    drop_cursor(&history->scout);
    drop_cursor(&history->trailer);
    checkpoints_free(&history->checkpoints);
    surges_free(&history->surges);
    plotter_free(&history->plotter);
    array_free(&history->scratch);
    array_free(&history->replayed);
    recent_free(&history->recent);
    content_store_free(history->contents);
    free(history);
}

const World *history_world(const History *history) {
    return history->present;
}

Micros history_next_us(const History *history) {
    return next_us(history, history->present);
}

const char *history_limit_by(const History *history, EventNumber moment) {
    return *history->halt.reason && history->halt.moment <= moment ? history->halt.reason : NULL;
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
    move(history, &history->reader, next, UNBUDGETED);
    return history->reader;
}

bool history_seek_some(History *history, EventNumber moment, Budget *budget) {
    return approach(history, &history->present, place_of_moment(history, moment), budget);
}

bool history_seek_time_some(History *history, Micros at_us, Budget *budget) {
    return approach(history, &history->present, place_of_time(history, at_us), budget);
}

bool history_seek_by_some(History *history, EventNumber moment, Micros at_us, Budget *budget) {
    const Place place = {moment, place_of_time(history, at_us).at_us};
    return approach(history, &history->present, place, budget);
}

bool history_seek_until_some(History *history, Condition condition, Budget *budget) {
    for (; !world_holds(history->present, condition) && !at_end(history, history->present);
         budget->events--) {
        if (budget->events == 0) {
            return false;
        }
        step(history, history->present);
    }
    return true;
}

/* The recent records are the present's until the last stretch, which is read in one go. */
bool history_prepare_some(History *history, EventNumber moment, Budget *budget) {
    const Place near = place_of_moment(history, moment - MIN(moment, RECENT_EVENTS));
    const World *reader = history->reader;
    const bool close = reader && world_is_past(reader, near) && world_events(reader) <= moment;
    return (close || move(history, &history->reader, near, budget)) &&
           approach(history, &history->reader, place_of_moment(history, moment), UNBUDGETED);
}

void history_seek(History *history, EventNumber moment) {
    history_seek_some(history, moment, UNBUDGETED);
}

EventNumber history_moment_at(History *history, Micros at_us) {
    const Place place = place_of_time(history, at_us);
    if (!world_is_past(history->present, place) && has_arrived(history, history->present, place)) {
        return world_events(history->present);
    }
    move(history, &history->reader, place, UNBUDGETED);
    return world_events(history->reader);
}

/* Long work, in slices */

bool history_survey_some(History *history, Budget *budget) {
    if (!history->surveyed) {
        move(history, &history->scout, place_of_moment(history, UNLIMITED), budget);
    }
    if (history->surveyed) {
        drop_cursor(&history->scout);
    }
    return history->surveyed;
}

static bool next_is_wanted(History *history, const Scan *scan) {
    if (scan->condition.count == 0) {
        const bool wanted = event_is(watch(history, history->scout), scan->landmark);
        let_go(history, history->scout);
        return wanted;
    }
    step(history, history->scout);
    return world_holds(history->scout, scan->condition);
}

static void scan_forward(History *history, Scan *scan, Budget *budget) {
    if (!move(history, &history->scout, place_of_moment(history, scan->moment), budget)) {
        return;
    }
    for (; budget->events > 0 && !scan->found && !at_end(history, history->scout);
         budget->events--) {
        scan->found = next_is_wanted(history, scan);
        scan->moment = world_events(history->scout);
        scan->at_us = world_now_us(history->scout);
    }
    scan->done = scan->found || at_end(history, history->scout);
}

/* The checkpoints may thin out meanwhile, so the stretch's start is kept in the scan. */
static void scan_back_one_stretch(History *history, Scan *scan, Budget *budget) {
    if (!scan->left) {
        const Place before = place_of_moment(history, scan->moment - 2);
        scan->stretch = world_events(checkpoints_before(&history->checkpoints, before)->world);
        scan->left = scan->moment - 1 - scan->stretch;
    }
    const Place reached = place_of_moment(history, scan->moment - 1 - scan->left);
    if (!move(history, &history->scout, reached, budget)) {
        return;
    }
    for (; budget->events > 0 && scan->left > 0; budget->events--, scan->left--) {
        if (!at_end(history, history->scout) && next_is_wanted(history, scan)) {
            scan->match = world_events(history->scout);
            scan->at_us = world_now_us(history->scout);
        }
    }
    if (!scan->left) {
        scan->found = scan->match > 0;
        scan->moment = scan->found ? scan->match : scan->stretch + 1;
    }
}

static void scan_backward(History *history, Scan *scan, Budget *budget) {
    while (!scan->found && scan->moment > 1 && budget->events > 0) {
        scan_back_one_stretch(history, scan, budget);
    }
    scan->done = scan->found || scan->moment <= 1;
}

bool history_scan_some(History *history, Scan *scan, Budget *budget) {
    if (!scan->done) {
        (scan->backward ? scan_backward : scan_forward)(history, scan, budget);
    }
    if (scan->done) {
        drop_cursor(&history->scout);
    }
    return scan->done;
}

bool history_rates_ready(const History *history, Micros now_us) {
    const Place place = place_of_time(history, now_us - RATE_SPAN_US);
    const World *trailer = history->trailer;
    return now_us <= RATE_SPAN_US ||
           (trailer && !world_is_past(trailer, place) && has_arrived(history, trailer, place));
}

bool history_trail_some(History *history, Micros now_us, Budget *budget) {
    return history_rates_ready(history, now_us) ||
           move(history, &history->trailer, place_of_time(history, now_us - RATE_SPAN_US), budget);
}

QueueRates history_rates(History *history, QueueId queue, Micros now_us) {
    const QueueTally now = world_queue_tally(history->present, queue);
    history_trail_some(history, now_us, UNBUDGETED);
    const QueueTally then =
        now_us > RATE_SPAN_US ? world_queue_tally(history->trailer, queue) : (QueueTally){0};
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

/* Records */

static bool put_at(History *history, World **cursor, EventNumber moment, Budget *budget) {
    return (*cursor && world_events(*cursor) == moment) ||
           move(history, cursor, place_of_moment(history, moment), budget);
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
        } else if (!put_at(history, &history->reader, recent_last(recent), budget)) {
            return false;
        } else if (at_end(history, history->reader)) {
            break;
        } else {
            read_event(history, history->reader);
        }
    }
    return true;
}

bool history_recall_some(History *history, Budget *budget) {
    const EventNumber moment = world_events(history->present);
    return read_up_to(history, moment - MIN(moment, RECALLED_EVENTS), moment, budget);
}

EventNumber history_recalled_after(const History *history) {
    const EventNumber moment = world_events(history->present);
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

static bool read_by(History *history, World **cursor, EventNumber event, Budget *budget,
                    RecordSlice *records) {
    if (!needs_replay(history, event)) {
        *records = history_gist(history, event);
    } else if (put_at(history, cursor, event - 1, budget)) {
        history->replayed.count = 0;
        *records = watch_event(*cursor, &history->replayed).records;
    } else {
        return false;
    }
    budget_spend(budget, records->count);
    return true;
}

RecordSlice history_records(History *history, EventNumber event) {
    RecordSlice records = history_gist(history, event);
    if (surges_find(&history->surges, event)) {
        read_by(history, &history->reader, event, UNBUDGETED, &records);
    }
    return records;
}

bool history_read_some(History *history, EventNumber event, Budget *budget, RecordSlice *records) {
    *records = (RecordSlice){0};
    if (event > history->furthest && !put_at(history, &history->scout, event, budget)) {
        return false;
    }
    return event > history->furthest || read_by(history, &history->scout, event, budget, records);
}

const void *history_words(const History *history, EventNumber event) {
    const Surge *surge = surges_find(&history->surges, event);
    return surge ? surge->words : NULL;
}
