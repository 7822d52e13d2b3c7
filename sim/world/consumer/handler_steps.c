/* What the steps of a handler do to the world. In a batch, a step acts on every delivery, and a
 * test holds if it holds for any delivery. */

#include <string.h>

#include "world/clients/message_content.h"
#include "world/random_draw.h"
#include "world/state.h"
#include "world/tracing/tracing.h"

COLD static void push_record(World *world, RecordKind kind, const Handler *handler,
                             const ClientDelivery *held, StepOutcome outcome) {
    const bool working = handler->state == HANDLER_WORKING;
    record_push(world, kind, handler->client, held->delivery.message.id)->step =
        (StepRecord){handler->step, outcome, held->delivery.delivery_tag,
                     working ? handler->work_until_us - handler->work_from_us : 0};
}

void step_record(World *world, RecordKind kind, const Handler *handler, const ClientDelivery *held,
                 StepOutcome outcome) {
    if (world->sink) {
        push_record(world, kind, handler, held, outcome);
    }
    if (is_traced(world)) {
        trace_handler(world, kind, client_at(world, handler->client), held, handler->step, outcome);
    }
}

static void send_settlement(World *world, Client *client, const Step *step, ClientDelivery *held) {
    static const Method METHODS[] = {[STEP_ACK] = METHOD_BASIC_ACK,
                                     [STEP_NACK] = METHOD_BASIC_NACK,
                                     [STEP_REJECT] = METHOD_BASIC_REJECT};
    const Settlement settlement = {held->delivery.delivery_tag, step->settle.multiple,
                                   step->settle.requeue};
    held->settled = true;
    if (held->stale || step->settle.multiple) {
        deliveries_settle(world, client, settlement);
    }
    client_settle(world, client, METHODS[step->kind], settlement, held->delivery.message.id);
}

void step_settle(World *world, RunningHandler run) {
    Client *client = run.client;
    const Handler *handler = run.handler;
    const Step *step = handler->step;
    DELIVERIES_EACH (held, left, run) {
        if (step->settle.multiple && left > 1) {
            continue; /* the last tag of a batch covers the others */
        }
        if (held->stale &&
            (client->consumer.spec->stale_acks == STALE_ACKS_DROP || !client->channel_open)) {
            step_record(world, RECORD_STEP, handler, held, OUTCOME_STALE_DROPPED);
        } else {
            step_record(world, RECORD_STEP, handler, held,
                        held->stale ? OUTCOME_STALE_SENT : OUTCOME_DONE);
            send_settlement(world, client, step, held);
        }
    }
}

static void republish(World *world, Client *client, const Handler *handler,
                      const ClientDelivery *held) {
    step_record(world, RECORD_STEP, handler, held,
                client->channel_open ? OUTCOME_DONE : OUTCOME_STALE_DROPPED);
    if (client->channel_open) {
        const Publish publish = compose_republish(world->contents, handler->step, &held->delivery);
        run_limits_count_content(world, publish.message.content);
        account_retry(world, held->delivery.queue, publish.message.id);
        client_publish(world, client, publish);
        fates_note_forward(&world->accounts.fates, publish.message.id,
                           client->consumer.first_instance);
        if (world->network.frames > MAX_LIVE_MESSAGES) {
            run_limits_check(world, 0); /* a batch sends many in one event */
        }
    }
}

void step_run_action(World *world, RunningHandler run) {
    const Handler *handler = run.handler;
    const Step *step = handler->step;
    Ledger *ledger = &world->accounts.ledger;
    DELIVERIES_EACH (held, left, run) {
        const MessageId message = held->delivery.message.id;
        if (step->kind == STEP_EFFECT) {
            step_record(world, RECORD_STEP, handler, held, ledger_apply(ledger, step, message));
        } else if (step->kind == STEP_RECORD) {
            ledger_record(ledger, held->delivery.queue, message);
            step_record(world, RECORD_STEP, handler, held, OUTCOME_DONE);
        } else {
            republish(world, run.client, handler, held);
        }
    }
}

static RandomDraw draw_for(const Delivery *delivery, uint32_t attempt, DrawPurpose purpose,
                           uint32_t turn) {
    return (RandomDraw){purpose, delivery->message.id, attempt, delivery->queue.index, turn};
}

uint32_t step_draw_ahead(const World *world, const Delivery *delivery, uint32_t attempt) {
    return random_exponential(
        draw_hash(world->draw_key, draw_for(delivery, attempt, DRAW_WORK, 0)));
}

Micros step_work_us(const World *world, RunningHandler run) {
    const TimeDistribution *distribution = &run.handler->step->work;
    const uint32_t turn = run.handler->works++;
    if (turn == 0 && distribution->kind == DISTRIBUTION_EXPONENTIAL) {
        return (Micros)random_scale(run.first->first_work, (uint64_t)distribution->mean_us);
    }
    return draw_time_us(world->draw_key, distribution,
                        draw_for(&run.first->delivery, run.first->attempt, DRAW_WORK, turn));
}

static bool as_wanted(OptionalBool want, bool value) {
    return want == OPTIONAL_UNSET || value == (want == OPTIONAL_TRUE);
}

static bool passes(World *world, const BranchCondition *test, const Delivery *delivery) {
    Ledger *ledger = &world->accounts.ledger;
    const MessageId message = delivery->message.id;
    const Content *content = content_get(world->contents, delivery->message.content);
    return (!test->label || strcmp(test->label, content->body) == 0) &&
           as_wanted(test->redelivered, delivery->redelivered) &&
           as_wanted(test->recorded, ledger_recorded(ledger, delivery->queue, message)) &&
           (test->deaths == 0 || content_deaths(world->contents, delivery->message.content,
                                                DEATH_REJECTED) >= test->deaths) &&
           (!test->header ||
            delivery_header(world->contents, delivery, test->header) >= test->header_min) &&
           (test->claim == OPTIONAL_UNSET ||
            as_wanted(test->claim, ledger_record(ledger, delivery->queue, message)));
}

bool step_evaluate_branch(World *world, RunningHandler run) {
    Handler *handler = run.handler;
    const BranchCondition *test = &handler->step->branch.test;
    if (test->chance < 1 &&
        draw_unit(world->draw_key, draw_for(&run.first->delivery, run.first->attempt, DRAW_CHANCE,
                                            handler->chances++)) >= test->chance) {
        return false;
    }
    bool holds = false;
    DELIVERIES_EACH (held, left, run) {
        holds |= passes(world, test, &held->delivery);
    }
    return holds;
}
