/* The event loop. At any one time the order is: faults that an event has just sprung, what takes no
 * time, the broker's timers, other timers and arrivals as they were set or sent, and timed faults.
 */
#include "base/number.h"
#include "world/bounds.h"
#include "world/faults.h"
#include "world/relay.h"
#include "world/state.h"

typedef enum {
    FROM_FAULTS,
    FROM_BROKER,
    FROM_AGENDA,
} Source;

typedef struct {
    Micros at_us;
    Source source;
} Next;

static Next next_event(const World *world) {
    if (world->limit[0]) {
        return (Next){NEVER, FROM_AGENDA};
    }
    if (world->triggers.due.count > 0) {
        return (Next){world->event_us, FROM_FAULTS};
    }
    if (world->agenda.line.count > 0) {
        return (Next){world->event_us, FROM_AGENDA};
    }
    Next next = {agenda_next_us(&world->agenda), FROM_AGENDA};
    if (world->broker_due_us <= next.at_us) {
        next = (Next){world->broker_due_us, FROM_BROKER};
    }
    if (triggers_next_us(&world->triggers) < next.at_us) {
        next = (Next){triggers_next_us(&world->triggers), FROM_FAULTS};
    }
    next.at_us = MAX(next.at_us, world->event_us);
    return next;
}

static void fire_client_timer(World *world, TimerKind kind, Client *client) {
    static void (*const ACTIONS[])(World *, Client *) = {
        [TIMER_RESUME] = client_resume,
        [TIMER_SETUP] = consumer_continue_setup,
        [TIMER_PUBLISH] = publisher_publish_next,
        [TIMER_CONFIRM] = publisher_time_out,
        [TIMER_EXIT] = publisher_exit,
        [TIMER_FLUSH] = consumer_flush,
    };
    ACTIONS[kind](world, client);
}

static void fire_timer(World *world) {
    const Timer timer = agenda_take(&world->agenda);
    const LinkId link = {timer.subject};
    world->cause = timer.cause;
    switch (timer.kind) {
    case TIMER_REACH_BROKER:
        link_reach_broker(world, link);
        break;
    case TIMER_REACH_CLIENT:
        link_reach_client(world, link);
        break;
    case TIMER_BROKER_GIVES_UP:
        link_give_up(world, link);
        break;
    case TIMER_CLIENT_GIVES_UP:
        process_lose_link(world, process_at(world, link_at(world, link)->process), LOSS_HEARTBEAT);
        break;
    case TIMER_HANDLER:
        handler_advance(world, (HandlerId){timer.subject});
        break;
    case TIMER_HEAL:
        process_heal(world, process_at(world, (ProcessId){timer.subject}));
        break;
    case TIMER_BROKER_START:
        fault_end_outage(world);
        break;
    case TIMER_ALARM_END:
        fault_end_alarm(world);
        break;
    default:
        fire_client_timer(world, timer.kind, client_at(world, (ClientId){timer.subject}));
    }
}

static void fire_broker_timer(World *world) {
    const uint32_t recorded = world->sink ? world->sink->count : 0;
    world->cause = 0;
    broker_fire_timer(world->broker);
    relay_outbox(world);
    if (world->sink && world->sink->count == recorded) {
        record_add(world, RECORD_BROKER_WOKE, NO_ID(ClientId), NO_ID(MessageId));
    }
}

static void strike_fault(World *world) {
    world->cause = world->triggers.due.count > 0 ? world->events - 1 : 0;
    Ambush *ambush = triggers_take(&world->triggers);
    ambush->missed = !fault_strike(world, ambush->fault, ambush->target);
}

static void run_event(World *world, Next next) {
    if (next.at_us != world->event_us) {
        world->instant_began = world->events;
    }
    world->now_us = world->event_us = next.at_us;
    agenda_begin_event(&world->agenda, ++world->events);
    if (next.source == FROM_AGENDA) {
        fire_timer(world);
    } else if (next.source == FROM_BROKER) {
        fire_broker_timer(world);
    } else {
        strike_fault(world);
    }
    consumers_catch_up(world);
    triggers_after_event(world);
    if (world->events % EVENTS_BETWEEN_CHECKS == 0) {
        bounds_check(world);
    }
}

/* Runs the next event if it is due by then. */
static bool step_by(World *world, Micros until_us) {
    const Next next = next_event(world);
    if (next.at_us > until_us || next.at_us == NEVER) {
        return false;
    }
    run_event(world, next);
    return true;
}

Micros world_next_us(const World *world) {
    return next_event(world).at_us;
}

bool world_step(World *world, Records *sink) {
    world->sink = sink;
    const bool stepped = step_by(world, NEVER);
    world->sink = NULL;
    return stepped;
}

void world_run_until(World *world, Micros until_us) {
    while (step_by(world, until_us)) {
    }
    if (!world_limit_reached(world) && until_us != NEVER) {
        world->now_us = MAX(world->now_us, until_us);
    }
}
