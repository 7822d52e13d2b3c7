/* The event loop. At any one time the order is: faults that an event has just sprung, what takes no
 * time, the broker's timers, other timers and arrivals as they were set or sent, and timed faults.
 */
#include "base/number.h"
#include "world/faults.h"
#include "world/lookahead.h"
#include "world/relay.h"
#include "world/state.h"

typedef enum {
    FROM_AGENDA,
    FROM_BROKER,
    FROM_FAULTS,
} Source;

typedef struct {
    Micros at_us; /* it may have passed */
    Source source;
} Next;

static Next next_event(const World *world) {
    const Micros timer_us = agenda_next_us(&world->agenda);
    const Micros fault_us = world->triggers.next_us;
    if (timer_us < world->broker_due_us && timer_us <= fault_us) {
        return (Next){timer_us, FROM_AGENDA};
    }
    return world->broker_due_us <= fault_us ? (Next){world->broker_due_us, FROM_BROKER}
                                            : (Next){fault_us, FROM_FAULTS};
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

static void begin_event(World *world, Micros at_us) {
    world->now_us = MAX(at_us, world->now_us);
    agenda_begin_event(&world->agenda, ++world->events);
}

/* Only a review comes between the steps that take no time. */
static void run_handler(World *world, Handler *handler) {
    Run run = handler_run(world, handler);
    while (handler_advance(world, &run)) {
        if (world->events >= world->review_at) {
            agenda_start(&world->agenda, handler->timer, WITHOUT_A_BREAK);
            return;
        }
        begin_event(world, world->now_us);
    }
}

static void fire_timer(World *world, Alarm alarm) {
    const TimerKind kind = timer_kind(alarm.timer);
    const uint32_t subject = timer_subject(alarm.timer);
    begin_event(world, alarm.at_us);
    if (kind == TIMER_HANDLER) {
        run_handler(world, handler_at(world, (HandlerId){subject}));
    } else if (kind == TIMER_REACH_BROKER) {
        link_reach_broker(world, (LinkId){subject});
    } else if (kind == TIMER_REACH_CLIENT) {
        link_reach_client(world, (LinkId){subject});
    } else if (kind == TIMER_PUBLISH) {
        publisher_publish_next(world, client_at(world, (ClientId){subject}));
    } else {
        fire_other_timer(world, kind, subject);
    }
}

static bool take_alarm(World *world, Alarm *out) {
    Agenda *agenda = &world->agenda;
    if (agenda_take(agenda, out)) {
        return true;
    }
    if (agenda->later.refilled) {
        agenda->later.refilled = false;
        lookahead(world);
    }
    return agenda_bring_forward(agenda) && agenda_take_soonest(agenda, out);
}

/* The first timer is the next event. Those after it fire too, until something else has a turn. */
WHOLE APART static void fire_timers(World *world, Micros until_us) {
    const Micros last_us = MIN(until_us, world->triggers.next_us);
    Alarm alarm = {0};
    agenda_end_at(&world->agenda, MIN(last_us + 1, world->broker_due_us));
    take_alarm(world, &alarm);
    world->cause = alarm.stamp; /* a watched run comes here for each event */
    do {
        fire_timer(world, alarm);
    } while (world->events < world->review_at && take_alarm(world, &alarm));
}

static void fire_broker_timer(World *world, Micros at_us) {
    const uint32_t recorded = world->sink ? world->sink->count : 0;
    world->cause = 0;
    begin_event(world, at_us);
    broker_fire_timer(world->broker);
    relay_outbox(world);
    if (world->sink && world->sink->count == recorded) {
        record_add(world, RECORD_BROKER_WOKE, NO_ID(ClientId), NO_ID(MessageId));
    }
}

static void strike_fault(World *world, Micros at_us) {
    world->cause = world->triggers.due.count > 0 ? world->events * STAMPS_PER_EVENT : 0;
    begin_event(world, at_us);
    Ambush *ambush = triggers_take(&world->triggers);
    ambush->missed = !fault_strike(world, ambush->fault, ambush->target);
    world->review_at = 0;
}

/* What may have to follow any event, though it follows few. Returns whether the run can go on. */
static bool review(World *world) {
    const EventNumber trigger = triggers_after_event(world);
    if (world->events % EVENTS_BETWEEN_CHECKS == 0) {
        bounds_check(world);
    }
    bounds_trim(world);
    const EventNumber check = (world->events / EVENTS_BETWEEN_CHECKS + 1) * EVENTS_BETWEEN_CHECKS;
    world->review_at = MIN(trigger, check);
    return !world_limit_reached(world);
}

/* Runs the events that are due by then, but not beyond the one numbered `last`. */
static void run_events(World *world, Micros until_us, EventNumber last) {
    if (world_limit_reached(world) || until_us < world->event_us) {
        return;
    }
    until_us = MIN(until_us, NEVER - 1);
    do {
        const Next next = next_event(world);
        if (next.at_us > until_us) {
            return;
        }
        world->now_us = world->event_us;
        world->review_at = MIN(world->review_at, last);
        if (next.source == FROM_AGENDA) {
            fire_timers(world, until_us);
        } else if (next.source == FROM_BROKER) {
            fire_broker_timer(world, next.at_us);
        } else {
            strike_fault(world, next.at_us);
        }
        world->event_us = world->now_us;
    } while ((world->events < world->review_at || review(world)) && world->events < last);
}

Micros world_next_us(const World *world) {
    const Micros next_us = world_limit_reached(world) ? NEVER : next_event(world).at_us;
    return MAX(next_us, world->event_us);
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
