#include "base/min_max.h"
#include "world/state.h"
#include "world/tracing/tracing.h"

static const Step *first_step(Steps steps, const Step *otherwise) {
    return steps.count > 0 ? steps.items : otherwise;
}

static Process *process_of(const World *world, const Handler *handler) {
    return process_at(world, client_at(world, handler->client)->process);
}

RunningHandler running_handler(const World *world, Handler *handler) {
    Client *client = client_at(world, handler->client);
    return (RunningHandler){handler, client,
                            deliveries_find(&client->consumer.deliveries, handler->first)};
}

static void end_work(World *world, Handler *handler) {
    if (handler->blocking) {
        handler->blocking = false;
        process_unblock(world, process_of(world, handler));
    }
    handler->state = HANDLER_READY;
}

/* Cancels the handler's timer, and ends its work or its hang. */
static void stop_waiting(World *world, Handler *handler) {
    timers_cancel(&world->timers, handler_timer(handler));
    if (handler->state == HANDLER_HUNG) {
        client_at(world, handler->client)->consumer.hung -= handler->size;
    }
    end_work(world, handler);
}

static void release(World *world, Client *client, const Handler *handler) {
    client->consumer.handlers--;
    pool_release(&world->handlers, handler->id.index);
}

void handler_destroy(World *world, Handler *handler) {
    stop_waiting(world, handler);
    release(world, client_at(world, handler->client), handler);
}

static void finish(World *world, RunningHandler run) {
    Client *client = run.client;
    const Handler *handler = run.handler;
    Micros latencies_us = 0;
    DELIVERIES_EACH (held, left, run) {
        latencies_us += world->now_us - held->delivery.message.timestamp_us;
        step_record(world, RECORD_HANDLER_ENDED, handler, held,
                    delivery_is_unsettled(held) ? OUTCOME_LEFT_UNSETTLED : OUTCOME_DONE);
        deliveries_finish(world, client, held, handler->threw);
    }
    if (!handler->threw) {
        client_count_finished(&client->counters, handler->size, world->now_us, latencies_us);
        if (client->group != NO_INDEX) {
            client_count_finished(&world->groups.items[client->group], handler->size, world->now_us,
                                  latencies_us);
        }
    }
}

COLD static void finish_without_steps(World *world, Handler *handler) {
    const RunningHandler run = running_handler(world, handler);
    finish(world, run);
    release(world, run.client, handler);
}

/* Schedules the next step of a handler that has just begun or has been interrupted. */
static void schedule_first_step(World *world, Handler *handler) {
    if (handler->next) {
        start_timer(world, handler_timer(handler), DUE_AT_ONCE);
    } else {
        finish_without_steps(world, handler);
    }
}

static RunningHandler take_from_buffer(World *world, Handler *handler, Client *client,
                                       uint32_t size) {
    const ConsumerSpec *spec = client->consumer.spec;
    ClientDelivery *first = deliveries_take(world, client, size, handler->id);
    handler->first = first->key.number;
    handler->size = size;
    handler->state = HANDLER_READY;
    handler->step = NULL;
    handler->next = first_step(spec->handler, NULL);
    handler->deadline_us = time_after(world->now_us, spec->handler_timeout_us);
    handler->works = handler->chances = 0;
    handler->threw = handler->blocking = false;
    return (RunningHandler){handler, client, first};
}

void handler_begin(World *world, Client *client, uint32_t size) {
    const HandlerId id = {pool_take(&world->handlers)};
    Handler *handler = handler_at(world, id);
    handler->client = client->id;
    handler->id = id;
    client->consumer.handlers++;
    take_from_buffer(world, handler, client, size);
    schedule_first_step(world, handler);
}

/* A handler that has finished is reused for the next delivery, if that would be the next event
 * anyway. This saves releasing it, taking another and setting a timer. */
static bool reuse_for_next(World *world, RunningHandler *run) {
    ConsumerClient *consumer = &run->client->consumer;
    if (consumer->deliveries.buffered == 0 || consumer->may_pause ||
        next_timer_us(world) <= DUE_AT_ONCE) {
        release(world, run->client, run->handler);
        consumer_dispatch(world, run->client);
        return false;
    }
    *run = take_from_buffer(world, run->handler, run->client, 1);
    return true;
}

/* A batch has only one record for such a step, but the step goes into each message's history. */
COLD static void record_batch(World *world, RecordKind kind, Handler *handler,
                              StepOutcome outcome) {
    const RunningHandler run = running_handler(world, handler);
    DELIVERIES_EACH (held, left, run) {
        if (held == run.first) {
            step_record(world, kind, handler, held, outcome);
        } else if (is_traced(world)) {
            trace_handler(world, kind, run.client, held, handler->step, outcome);
        }
    }
}

static void record(World *world, RecordKind kind, Handler *handler, StepOutcome outcome) {
    if (world->sink || is_traced(world)) {
        record_batch(world, kind, handler, outcome);
    }
}

static void block_if_work_does(World *world, Handler *handler, const Client *client) {
    if (client->consumer.spec->work_blocks_heartbeats) {
        handler->blocking = true;
        process_block(world, process_of(world, handler));
    }
}

static void begin_wait(World *world, Handler *handler, const Client *client, Micros wait_us) {
    handler->state = HANDLER_WORKING;
    handler->work_from_us = world->now_us;
    handler->work_until_us = world->now_us + wait_us;
    start_timer(world, handler_timer(handler), MIN(handler->work_until_us, handler->deadline_us));
    block_if_work_does(world, handler, client);
}

/* Exceptions. */

static const Step THROWS[ERROR_KIND_COUNT] = {
    {STEP_THROW, .error = ERROR_PLAIN},       {STEP_THROW, .error = ERROR_OUTAGE},
    {STEP_THROW, .error = ERROR_NO_ANSWER},   {STEP_THROW, .error = ERROR_NACKED},
    {STEP_THROW, .error = ERROR_RETURNED},    {STEP_THROW, .error = ERROR_NO_CONFIRM},
    {STEP_THROW, .error = ERROR_LATE_SETTLE},
};

/* What the client's library does with an exception that the user's code has not caught. It does
 * not try again if one of its own steps has failed, and it settles no delivery twice. */
static const Step *first_uncaught_step(RunningHandler run, const Step *place) {
    const ClientProfile *profile = run.client->spec->profile;
    const bool failed_itself = place && place->by_client && run.handler->step->error != ERROR_PLAIN;
    return !profile || failed_itself || (profile->settles_itself && run.first->settled)
               ? NULL
               : first_step(profile->uncaught, NULL);
}

/* `on_error` catches neither its own exception nor one from before the user's code has begun.
 * Nothing times it out. `place` is the step that was running, or NULL if there was none. */
static void begin_error_steps(World *world, Handler *handler, const Step *place) {
    const RunningHandler run = running_handler(world, handler);
    const ConsumerSpec *spec = run.client->consumer.spec;
    const Step *first = first_step(spec->handler, NULL);
    const bool too_early = handler->step->by_client || (!place && first && first->by_client);
    handler->next = handler->threw || too_early || spec->written_on_error.count == 0
                        ? first_uncaught_step(run, place)
                        : first_step(spec->on_error, NULL);
    handler->threw = true;
    handler->deadline_us = NEVER;
}

static void wait_for_attempt(World *world, Handler *handler, const Step *retry) {
    handler->step = retry;
    handler->next = retry->retry.steps.items;
    begin_wait(world, handler, client_at(world, handler->client),
               retry_wait_us(retry, handler->attempts[retry->retry.depth]));
    handler->attempts[retry->retry.depth]++;
    record(world, RECORD_STEP, handler, OUTCOME_RETRY_WAITS);
}

/* `retry` is the innermost one around the place of the exception, or NULL. */
COLD static void raise_error(World *world, Handler *handler, const Step *thrown, const Step *retry,
                             StepOutcome outcome) {
    const Step *place = handler->step;
    const Step *catcher = retry;
    while (catcher && handler->attempts[catcher->retry.depth] == catcher->retry.attempts) {
        catcher = catcher->enclosing_retry;
    }
    stop_waiting(world, handler);
    handler->step = thrown;
    record(world, RECORD_STEP, handler, catcher ? OUTCOME_CAUGHT : outcome);
    if (retry != catcher) {
        handler->step = retry;
        record(world, RECORD_STEP, handler, OUTCOME_RETRY_GAVE_UP);
        handler->step = thrown;
    }
    if (!catcher) {
        begin_error_steps(world, handler, place);
        return;
    }
    if (outcome != OUTCOME_KILLED) {
        triggers_after_step(world, handler);
    }
    wait_for_attempt(world, handler, catcher);
}

void handler_fail(World *world, Handler *handler, ErrorKind error) {
    raise_error(world, handler, &THROWS[error], handler->step->enclosing_retry, OUTCOME_DONE);
}

/* Between two steps, the exception comes from the step that is about to run. */
void handler_kill(World *world, Handler *handler) {
    const Step *place = handler->state == HANDLER_READY ? handler->next : handler->step;
    raise_error(world, handler, &THROWS[ERROR_PLAIN], place ? place->enclosing_retry : NULL,
                OUTCOME_KILLED);
    if (handler->state == HANDLER_READY) {
        schedule_first_step(world, handler);
    }
}

/* The handler's timer has fired, and no work or wait has come to its end. No `retry` catches a
 * timeout, because the time is for the whole handler. */
COLD static void wake(World *world, Handler *handler) {
    if (handler->state != HANDLER_ANSWERED) {
        raise_error(world, handler, &THROWS[ERROR_PLAIN], NULL, OUTCOME_TIMED_OUT);
    } else if (handler->publish_error != ERROR_PLAIN) {
        handler_fail(world, handler, handler->publish_error);
    } else {
        handler->state = HANDLER_READY;
        record(world, RECORD_WORK_DONE, handler, OUTCOME_DONE);
    }
}

/* Steps. */

COLD void handler_hang(World *world, Handler *handler) {
    if (handler->state != HANDLER_HUNG) {
        Client *client = client_at(world, handler->client);
        handler->state = HANDLER_HUNG;
        client->consumer.hung += handler->size;
        if (client->spec->profile && !handler->blocking) {
            block_if_work_does(world, handler, client);
        }
        set_timer(world, handler_timer(handler), handler->deadline_us);
    }
}

static void begin_retry(Handler *handler) {
    const Step *retry = handler->step;
    handler->attempts[retry->retry.depth] = 1;
    handler->next = first_step(retry->retry.steps, retry->next);
}

/* These steps can move or free any delivery and handler, so they act when the handler is over. A
 * handler closes only the channel that its delivery came on. */
COLD static void end_with_last_step(World *world, RunningHandler run) {
    static const WireStep CLOSE = {.method = METHOD_CHANNEL_CLOSE};
    if (run.handler->step->by_client &&
        (run.handler->step->kind == STEP_CRASH || !run.first->stale)) {
        run.client->situation = run.client->ending ? run.client->situation : SITUATION_EXCEPTION;
    }
    if (run.handler->step->kind == STEP_CRASH) {
        process_end(world, process_of(world, run.handler), CLIENT_CRASHED, DISCONNECT_CRASH);
        return;
    }
    const bool has_channel = !run.first->stale;
    finish(world, run);
    release(world, run.client, run.handler);
    if (has_channel) {
        client_send_step(world, run.client, &CLOSE);
    } else {
        consumer_dispatch(world, run.client);
    }
}

static void branch(World *world, RunningHandler run) {
    Handler *handler = run.handler;
    const Step *step = handler->step;
    const bool holds = step_evaluate_branch(world, run);
    handler->next = first_step(holds ? step->branch.then : step->branch.otherwise, step->next);
    record(world, RECORD_STEP, handler, holds ? OUTCOME_TEST_HELD : OUTCOME_TEST_FAILED);
}

/* The steps that are neither work nor a settlement. */
NOINLINE static void run_other_step(World *world, Handler *handler) {
    const RunningHandler run = running_handler(world, handler);
    switch (handler->step->kind) {
    case STEP_IF:
        branch(world, run);
        return;
    case STEP_THROW:
        raise_error(world, handler, handler->step, handler->step->enclosing_retry, OUTCOME_DONE);
        return;
    case STEP_RETRY:
        begin_retry(handler);
        break;
    case STEP_PAUSE:
        record(world, RECORD_STEP, handler, OUTCOME_DONE);
        consumer_pause(world, run.client, handler->step->pause_us);
        return;
    case STEP_CLOSE_CHANNEL:
        handler->next = NULL;
        record(world, RECORD_STEP, handler,
               run.first->stale ? OUTCOME_STALE_DROPPED : OUTCOME_DONE);
        return;
    case STEP_RETURN:
    case STEP_CRASH:
        handler->next = NULL;
        break;
    case STEP_HANG:
        handler_hang(world, handler);
        break;
    case STEP_LOG:
        break;
    case STEP_EFFECT:
    case STEP_RECORD:
    case STEP_PUBLISH:
        step_run_action(world, run);
        return;
    case STEP_WORK:
    case STEP_ACK:
    case STEP_NACK:
    case STEP_REJECT:
    case STEP_KIND_COUNT:
        return;
    }
    record(world, RECORD_STEP, handler, OUTCOME_DONE);
}

static void run_step(World *world, RunningHandler run) {
    Handler *handler = run.handler;
    const Step *step = handler->step = handler->next;
    handler->next = step->next;
    if (step->kind == STEP_WORK) {
        begin_wait(world, handler, run.client, step_work_us(world, run));
        record(world, RECORD_STEP, handler, OUTCOME_DONE);
    } else if (step_settles(step)) {
        step_settle(world, run);
    } else {
        run_other_step(world, handler);
    }
}

bool handler_advance(World *world, RunningHandler *run) {
    Handler *handler = run->handler;
    if (handler->state == HANDLER_READY) {
        run_step(world, *run);
    } else if (handler->state == HANDLER_WORKING && handler->work_until_us == world->now_us) {
        record(world, RECORD_WORK_DONE, handler, OUTCOME_DONE);
        end_work(world, handler);
    } else {
        wake(world, handler);
    }
    if (world->triggers.on_steps.count > 0 && handler->state != HANDLER_WORKING &&
        handler->state != HANDLER_CONFIRMING) {
        triggers_after_step(world, handler);
    }
    if (handler->state != HANDLER_READY || handler->next) {
        return handler->state == HANDLER_READY;
    }
    if (handler->step->kind >= STEP_CRASH) {
        end_with_last_step(world, *run);
        return false;
    }
    finish(world, *run);
    return reuse_for_next(world, run);
}

void handlers_each(World *world, Client *client, void (*act)(World *, Handler *)) {
    ARRAY(HandlerId) handlers = {0};
    for (uint32_t i = 0; handlers.count < client->consumer.handlers; i++) {
        const ClientDelivery *held = deliveries_at(&client->consumer.deliveries, i);
        if (!held->key.gone && held->state == DELIVERY_RUNNING &&
            handler_at(world, held->handler)->first == held->key.number) {
            array_push(&handlers, held->handler);
        }
    }
    ARRAY_EACH (const HandlerId, handler, &handlers) {
        act(world, handler_at(world, *handler));
    }
    array_free(&handlers);
}
