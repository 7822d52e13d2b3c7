/* The event loop. At any one time the order is: faults that an event has just sprung, what takes no
 * time, the broker's timers, other timers and arrivals as they were set or sent, and timed faults.
 */
#include "base/number.h"
#include "world/faults.h"
#include "world/relay.h"
#include "world/state.h"

typedef enum {
    FROM_FAULTS,
    FROM_LINE,
    FROM_BROKER,
    FROM_TIMERS,
} Source;

typedef struct {
    Micros at_us;
    Source source;
} Next;

static inline Next next_event(const World *world) {
    if (world->triggers.due.count > 0) {
        return (Next){world->event_us, FROM_FAULTS};
    }
    if (world->agenda.line.count > 0) {
        return (Next){world->event_us, FROM_LINE};
    }
    const Micros timer_us = agenda_next_us(&world->agenda);
    const Micros fault_us = world->triggers.next_us;
    if (timer_us < world->broker_due_us && timer_us <= fault_us) {
        return (Next){timer_us, FROM_TIMERS};
    }
    if (world->broker_due_us <= fault_us) {
        return (Next){world->broker_due_us, FROM_BROKER};
    }
    return (Next){MAX(fault_us, world->event_us), FROM_FAULTS};
}

RARE static void fire_other_timer(World *world, TimerKind kind, uint32_t subject) {
    static void (*const ACTIONS[])(World *, Client *) = {
        [TIMER_RESUME] = client_resume,       [TIMER_SETUP] = consumer_continue_setup,
        [TIMER_CONFIRM] = publisher_time_out, [TIMER_EXIT] = publisher_exit,
        [TIMER_FLUSH] = consumer_flush,
    };
    const LinkId link = {subject};
    switch (kind) {
    case TIMER_BROKER_GIVES_UP:
        link_give_up(world, link);
        break;
    case TIMER_CLIENT_GIVES_UP:
        process_lose_link(world, process_at(world, link_at(world, link)->process), LOSS_HEARTBEAT);
        break;
    case TIMER_HEAL:
        process_heal(world, process_at(world, (ProcessId){subject}));
        break;
    case TIMER_BROKER_START:
        fault_end_outage(world);
        break;
    case TIMER_ALARM_END:
        fault_end_alarm(world);
        break;
    default:
        ACTIONS[kind](world, client_at(world, (ClientId){subject}));
    }
}

static inline void fire_timer(World *world, const Timer *timer) {
    world->cause = timer->cause;
    if (timer->kind == TIMER_HANDLER) {
        handler_advance(world, (HandlerId){timer->subject});
    } else if (timer->kind == TIMER_REACH_BROKER) {
        link_reach_broker(world, (LinkId){timer->subject});
    } else if (timer->kind == TIMER_REACH_CLIENT) {
        link_reach_client(world, (LinkId){timer->subject});
    } else if (timer->kind == TIMER_PUBLISH) {
        publisher_publish_next(world, client_at(world, (ClientId){timer->subject}));
    } else {
        fire_other_timer(world, timer->kind, timer->subject);
    }
}

RARE static void fire_broker_timer(World *world) {
    const uint32_t recorded = world->sink ? world->sink->count : 0;
    world->cause = 0;
    broker_fire_timer(world->broker);
    relay_outbox(world);
    if (world->sink && world->sink->count == recorded) {
        record_add(world, RECORD_BROKER_WOKE, NO_ID(ClientId), NO_ID(MessageId));
    }
}

RARE static void strike_fault(World *world) {
    world->cause = world->triggers.due.count > 0 ? world->events - 1 : 0;
    Ambush *ambush = triggers_take(&world->triggers);
    ambush->missed = !fault_strike(world, ambush->fault, ambush->target);
    world->review_at = 0;
}

/* What may have to follow any event, though it follows few. Returns whether the run can go on. */
RARE static bool review(World *world) {
    consumers_catch_up(world);
    const EventNumber trigger = triggers_after_event(world);
    if (world->events % EVENTS_BETWEEN_CHECKS == 0) {
        bounds_check(world);
    }
    const EventNumber check = (world->events / EVENTS_BETWEEN_CHECKS + 1) * EVENTS_BETWEEN_CHECKS;
    world->review_at = world->postponed.count > 0 ? 0 : MIN(trigger, check);
    return !world_limit_reached(world);
}

/* Runs the events that are due by then, but not beyond the one numbered `last`. */
static void run_events(World *world, Micros until_us, EventNumber last) {
    if (world_limit_reached(world)) {
        return;
    }
    until_us = MIN(until_us, NEVER - 1);
    do {
        const Next next = next_event(world);
        if (next.at_us > until_us) {
            return;
        }
        world->now_us = world->event_us = next.at_us;
        agenda_begin_event(&world->agenda, ++world->events);
        if (next.source == FROM_FAULTS) {
            strike_fault(world);
        } else if (next.source == FROM_BROKER) {
            fire_broker_timer(world);
        } else {
            fire_timer(world, next.source == FROM_LINE ? agenda_take_from_line(&world->agenda)
                                                       : agenda_take_earliest(&world->agenda));
        }
    } while ((world->events < world->review_at || review(world)) && world->events < last);
}

Micros world_next_us(const World *world) {
    return world_limit_reached(world) ? NEVER : next_event(world).at_us;
}

bool world_step(World *world, Records *sink) {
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
