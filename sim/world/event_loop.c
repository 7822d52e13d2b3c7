/* The event loop. Events at the same time run in this order: faults that the last event triggered,
 * actions that take no time, the broker's timers, other timers and arrivals, and timed faults. */
#include "base/min_max.h"
#include "world/faults/faults.h"
#include "world/state.h"

void set_timer(World *world, Timer timer, Micros at_us) {
    timers_cancel(&world->timers, timer);
    start_timer(world, timer, at_us);
}

COLD static void fire_other_timer(World *world, TimerKind kind, uint32_t subject) {
    static void (*const ACTIONS[])(World *, Client *) = {
        [TIMER_RESUME] = client_resume,       [TIMER_SETUP] = consumer_continue_setup,
        [TIMER_CONFIRM] = publisher_time_out, [TIMER_EXIT] = publisher_exit,
        [TIMER_GIVE_UP] = client_give_up,     [TIMER_FLUSH] = consumer_flush,
        [TIMER_RELAY] = relay_publish_row,
    };
    const LinkId link = {subject};
    switch (kind) {
    case TIMER_BROKER_GIVES_UP:
        link_drop_by_broker(world, link);
        break;
    case TIMER_CLIENT_GIVES_UP:
        link_lose(world, link, DISCONNECT_HEARTBEAT);
        break;
    case TIMER_HEAL:
        process_heal(world, process_at(world, (ProcessId){subject}));
        break;
    case TIMER_OUTAGE_END:
        active_fault_end(world, &world->outages.items[subject], NO_ID(ClientId));
        break;
    case TIMER_BROKER_START:
        fault_end_broker_stop(world);
        break;
    case TIMER_ALARM_END:
        fault_end_alarm(world);
        break;
    default:
        if (client_at(world, (ClientId){subject})->external) {
            external_fire_timer(world, client_at(world, (ClientId){subject}), kind);
        } else {
            ACTIONS[kind](world, client_at(world, (ClientId){subject}));
        }
    }
}

static void begin_event(World *world, Micros at_us) {
    world->now_us = MAX(at_us, world->now_us);
    world->next_sequence = ++world->events * SEQUENCES_PER_EVENT;
}

/* Steps that take no time follow each other without a timer, unless a review is due. */
static void run_handler(World *world, Handler *handler) {
    RunningHandler run = running_handler(world, handler);
    while (handler_advance(world, &run)) {
        if (world->events >= world->review_at) {
            start_timer(world, handler_timer(handler), DUE_NEXT_STEP);
            return;
        }
        begin_event(world, world->now_us);
    }
}

static Timer begin_timer_event(World *world, TimerQueue *queue) {
    const TimerEntry first = timers_pop(queue);
    world->cause = first.sequence;
    begin_event(world, first.at_us);
    return first.timer;
}

static void fire_publish_timer(World *world) {
    const Timer timer = begin_timer_event(world, &world->publish_timers);
    publisher_publish_next(world, client_at(world, (ClientId){timer.subject}));
}

static void fire_timer(World *world) {
    const Timer timer = begin_timer_event(world, &world->timers);
    if (timer.kind == TIMER_HANDLER) {
        run_handler(world, handler_at(world, (HandlerId){timer.subject}));
    } else if (timer.kind == TIMER_REACH_BROKER) {
        link_reach_broker(world, (LinkId){timer.subject});
    } else if (timer.kind == TIMER_REACH_CLIENT) {
        link_reach_client(world, (LinkId){timer.subject});
    } else {
        fire_other_timer(world, timer.kind, timer.subject);
    }
}

static void fire_broker_timer(World *world) {
    const uint32_t recorded = world->sink ? world->sink->count : 0;
    world->cause = 0;
    begin_event(world, world->broker_due_us);
    broker_fire_timer(world->broker);
    process_broker_output(world);
    if (world->sink && world->sink->count == recorded) {
        record_add(world, RECORD_BROKER_TIMER, NO_ID(ClientId), NO_ID(MessageId));
    }
}

static void apply_next_fault(World *world) {
    world->cause = world->triggers.due.count > 0 ? world->events * SEQUENCES_PER_EVENT : 0;
    begin_event(world, world->triggers.next_us);
    ArmedFault *armed = triggers_take(&world->triggers);
    armed->acted |= fault_apply(world, armed->fault, armed->target);
    if (world->scenario->inputs && world->scenario->inputs->ended &&
        (uint32_t)(armed - world->triggers.faults.items) >= world->scenario->faults.count) {
        run_limits_end_recording(world);
    }
    world->review_at = 0;
}

/* A review checks the limits, and the faults that wait for an event or a condition. Returns whether
 * the run can go on. */
static bool review(World *world) {
    const EventNumber trigger = triggers_after_event(world);
    if (world->events % EVENTS_BETWEEN_CHECKS == 0) {
        run_limits_check(world, 0);
    }
    if (world->limits.measured) { /* the limit on memory does not count spare capacity */
        world->limits.measured = false;
        world_trim(world);
    }
    const EventNumber check = (world->events / EVENTS_BETWEEN_CHECKS + 1) * EVENTS_BETWEEN_CHECKS;
    world->review_at = MIN(trigger, check);
    return !world_limit_reached(world);
}

/* Fires the timers that are due by `last_us`, and stops early if an event needs a review. */
FLATTEN NOINLINE static void fire_timers(World *world, Micros last_us) {
    do {
        if (timers_before(&world->publish_timers, &world->timers)) {
            if (timers_next_us(&world->publish_timers) > last_us) {
                return;
            }
            fire_publish_timer(world);
        } else if (timers_next_us(&world->timers) <= last_us) {
            fire_timer(world);
        } else {
            return;
        }
    } while (world->events < world->review_at);
}

static Micros next_event_us(const World *world) {
    const Micros others_us = MIN(world->broker_due_us, world->triggers.next_us);
    return MIN(next_timer_us(world), others_us);
}

/* Runs the events that are due by `until_us`, but none after the one numbered `last`. */
static void run_own_events(World *world, Micros until_us, EventNumber last) {
    if (world_limit_reached(world) || until_us < world->event_us) {
        return;
    }
    until_us = MIN(until_us, NEVER - 1);
    while (next_event_us(world) <= until_us) {
        const Micros last_us = MIN(until_us, world->triggers.next_us);
        const Micros last_timer_us = MIN(last_us, world->broker_due_us - 1);
        world->now_us = world->event_us;
        world->review_at = MIN(world->review_at, last);
        if (next_timer_us(world) <= last_timer_us) {
            fire_timers(world, last_timer_us);
        } else if (world->broker_due_us <= last_us) {
            fire_broker_timer(world);
        } else {
            apply_next_fault(world);
        }
        world->event_us = world->now_us;
        if (world->events >= world->review_at && (!review(world) || world->events == last)) {
            return;
        }
    }
}

/* An input comes before any other event. It is never later than one, even if an added fault has
 * made the run differ from the one in which the input was recorded. */
static Micros input_due_us(const World *world, const Input *input) {
    return MAX(MIN(input->at_us, next_event_us(world)), world->event_us);
}

COLD static bool run_event_or_input(World *world, Micros until_us) {
    const EventNumber event = world->events + 1;
    const Input *input = external_next_input(world);
    if (!input) {
        run_own_events(world, until_us, event);
    } else if (input_due_us(world, input) <= until_us) {
        world->now_us = world->event_us = input_due_us(world, input);
        world->cause = 0;
        begin_event(world, world->now_us);
        external_take_input(world, input);
        review(world);
    }
    return world->events == event;
}

static void run_events(World *world, Micros until_us, EventNumber last) {
    const InputLog *log = world->scenario->inputs;
    if (!log) {
        run_own_events(world, until_us, last);
        return;
    }
    while (world->events < MIN(last, log->known_events) && !world_limit_reached(world) &&
           run_event_or_input(world, until_us)) {
    }
}

Micros world_next_us(const World *world) {
    const InputLog *log = world->scenario->inputs;
    if (log && world->events >= log->known_events) {
        return NEVER;
    }
    if (log && external_next_input(world) && !world_limit_reached(world)) {
        return input_due_us(world, external_next_input(world));
    }
    return world_limit_reached(world) ? NEVER : MAX(next_event_us(world), world->event_us);
}

bool world_step(World *world, EventRecords *sink) {
    const EventNumber event = world->events + 1;
    world->sink = sink;
    run_events(world, NEVER, event);
    world->sink = NULL;
    return world->events == event;
}

void world_run_until(World *world, Micros until_us) {
    run_events(world, until_us, UINT64_MAX);
    if (!world_limit_reached(world) && until_us != NEVER) {
        world->now_us = MAX(world->now_us, until_us);
    }
}
