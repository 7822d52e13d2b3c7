#include "base/number.h"
#include "world/state.h"
#include "world/steps.h"

static const Step *first_step(Steps steps, const Step *otherwise) {
    return steps.count > 0 ? steps.items : otherwise;
}

static Process *process_of(const World *world, const Handler *handler) {
    return process_at(world, client_at(world, handler->client)->process);
}

static void stop_waiting(World *world, Handler *handler) {
    if (handler->blocking) {
        handler->blocking = false;
        process_unblock(world, process_of(world, handler));
    }
    if (handler->state == HANDLER_HUNG) {
        client_at(world, handler->client)->consumer.hung -= handler->size;
    }
    handler->state = HANDLER_READY;
}

void handler_destroy(World *world, HandlerId id) {
    Handler *handler = handler_at(world, id);
    stop_waiting(world, handler);
    client_at(world, handler->client)->consumer.handlers--;
    agenda_cancel(&world->agenda, handler->timer);
    pool_release(&world->handlers, id.index);
}

static void count_finished(World *world, Client *client, uint32_t size, Micros latencies_us) {
    Tally *tallies[] = {&client->tally, &world->groups.items[client->group]};
    for (int i = 0; i < 2; i++) {
        tallies[i]->values[METRIC_CONSUMER_FINISHED]++;
        tallies[i]->values[METRIC_CONSUMER_FINISHED_MS] = world->now_us;
        tallies[i]->values[METRIC_CONSUMER_MEAN_LATENCY_MS] += size;
        tallies[i]->latencies_us += (double)latencies_us;
    }
}

static void finish(World *world, HandlerId id) {
    const Handler *handler = handler_at(world, id);
    Client *client = client_at(world, handler->client);
    Micros latencies_us = 0;
    HoldingId next = handler->first;
    for (uint32_t left = handler->size; left > 0; left--) {
        const HoldingId holding = next;
        const Delivery *delivery = &holding_at(world, holding)->delivery;
        Record *record = record_add(world, RECORD_HANDLER_ENDED, client->id, delivery->message.id);
        latencies_us += world->now_us - delivery->message.timestamp_us;
        next = holding_at(world, holding)->newer;
        const uint64_t delivery_tag = delivery->delivery_tag;
        const bool abandoned = holdings_finish(world, client, holding, handler->threw);
        if (record) {
            record->step = (StepRecord){
                handler->step, abandoned ? OUTCOME_LEFT_UNSETTLED : OUTCOME_DONE, delivery_tag, 0};
        }
    }
    if (!handler->threw) {
        count_finished(world, client, handler->size, latencies_us);
    }
    handler_destroy(world, id);
}

/* For a handler that has just begun or been interrupted, and so waits its turn. */
static void line_up(World *world, HandlerId id) {
    const Handler *handler = handler_at(world, id);
    if (handler->next) {
        agenda_line_up(&world->agenda, handler->timer);
    } else {
        finish(world, id);
    }
}

/* A slot keeps its timer from one handler to the next. */
RARE static void add_slot(World *world) {
    const uint32_t slot = pool_take(&world->handlers);
    *pool_at(&world->handlers, slot) =
        (Handler){.timer = agenda_add(&world->agenda, TIMER_HANDLER, slot)};
    pool_release(&world->handlers, slot);
}

void handler_begin(World *world, Client *client, uint32_t size) {
    const ConsumerSpec *spec = client->consumer.spec;
    if (world->handlers.vacant.count == 0) {
        add_slot(world);
    }
    const HandlerId id = {pool_take(&world->handlers)};
    Handler *handler = handler_at(world, id);
    *handler = (Handler){.client = client->id,
                         .first = holdings_take(world, client, size, id),
                         .size = size,
                         .next = first_step(spec->handler, NULL),
                         .deadline_us = time_after(world->now_us, spec->handler_timeout_us),
                         .timer = handler->timer};
    client->consumer.handlers++;
    line_up(world, id);
}

/* Nothing catches a throw from `on_error`, and nothing times `on_error` out. */
static void raise_error(World *world, Handler *handler) {
    const ConsumerSpec *spec = client_at(world, handler->client)->consumer.spec;
    stop_waiting(world, handler);
    handler->next = handler->threw ? NULL : first_step(spec->on_error, NULL);
    handler->threw = true;
    handler->deadline_us = NEVER;
}

static void interrupt(World *world, Handler *handler, Outcome outcome) {
    static const Step THROW = {.kind = STEP_THROW};
    handler->step = &THROW;
    raise_error(world, handler);
    step_record(world, RECORD_STEP, handler, outcome);
}

void handler_kill(World *world, HandlerId id) {
    interrupt(world, handler_at(world, id), OUTCOME_KILLED);
    line_up(world, id);
}

void handler_hang(World *world, HandlerId id) {
    Handler *handler = handler_at(world, id);
    if (handler->state != HANDLER_HUNG) {
        handler->state = HANDLER_HUNG;
        client_at(world, handler->client)->consumer.hung += handler->size;
        agenda_set(&world->agenda, handler->timer, handler->deadline_us);
    }
}

static void begin_work(World *world, Handler *handler) {
    handler->state = HANDLER_WORKING;
    handler->work_from_us = world->now_us;
    handler->work_until_us = world->now_us + step_work_us(world, handler);
    agenda_set(&world->agenda, handler->timer, MIN(handler->work_until_us, handler->deadline_us));
    if (client_at(world, handler->client)->consumer.spec->work_blocks_heartbeats) {
        handler->blocking = true;
        process_block(world, process_of(world, handler));
    }
}

static void branch(World *world, Handler *handler) {
    const Step *step = handler->step;
    const bool held = step_test(world, handler);
    handler->next = first_step(held ? step->branch.then : step->branch.otherwise, step->next);
    step_record(world, RECORD_STEP, handler, held ? OUTCOME_TEST_HELD : OUTCOME_TEST_FAILED);
}

static void run_step(World *world, HandlerId id) {
    Handler *handler = handler_at(world, id);
    handler->step = handler->next;
    handler->next = handler->step->next;
    switch (handler->step->kind) {
    case STEP_IF:
        branch(world, handler);
        return;
    case STEP_WORK:
        begin_work(world, handler);
        break;
    case STEP_THROW:
        raise_error(world, handler);
        break;
    case STEP_RETURN:
        handler->next = NULL;
        break;
    case STEP_HANG:
        handler_hang(world, id);
        break;
    case STEP_LOG:
    case STEP_CRASH:
        break;
    default:
        step_act(world, handler);
        return;
    }
    step_record(world, RECORD_STEP, handler, OUTCOME_DONE);
}

void handler_advance(World *world, HandlerId id) {
    Handler *handler = handler_at(world, id);
    Client *client = client_at(world, handler->client);
    if (handler->state == HANDLER_READY) {
        run_step(world, id);
    } else if (handler->state == HANDLER_WORKING && handler->work_until_us == world->now_us) {
        step_record(world, RECORD_WORK_DONE, handler, OUTCOME_DONE);
        stop_waiting(world, handler);
    } else {
        interrupt(world, handler, OUTCOME_TIMED_OUT);
    }
    if (handler->state != HANDLER_WORKING && world->triggers.on_steps.count > 0) {
        triggers_after_step(world, handler);
    }
    if (handler->state != HANDLER_READY) {
        return;
    }
    if (handler->step->kind == STEP_CRASH) {
        process_end(world, process_of(world, handler), CLIENT_CRASHED, LOSS_CRASH);
    } else if (handler->next) {
        agenda_continue(&world->agenda, handler->timer);
    } else {
        finish(world, id);
        consumer_dispatch(world, client);
    }
}

void handlers_each(World *world, Client *client, void (*act)(World *world, HandlerId id)) {
    ARRAY(HandlerId) handlers = {0};
    HoldingId next = client->consumer.holdings.oldest;
    while (handlers.count < client->consumer.handlers) {
        const Holding *holding = holding_at(world, next);
        if (holding->state == HELD_RUNNING &&
            id_equal(handler_at(world, holding->handler)->first, next)) {
            array_push(&handlers, holding->handler);
        }
        next = holding->newer;
    }
    ARRAY_EACH (const HandlerId, handler, &handlers) {
        act(world, *handler);
    }
    array_free(&handlers);
}
