/* What the steps of a handler do to the world. In a batch, a step acts on every delivery, and a
 * test holds if it holds for any delivery. */

#include <string.h>

#include "world/clients/message_content.h"
#include "world/consumer/effects.h"
#include "world/random_draw.h"
#include "world/state.h"
#include "world/tracing/tracing.h"

COLD static void push_record(World *world, RecordKind kind, const Handler *handler,
                             const ClientDelivery *held, StepOutcome outcome) {
    const bool working = handler->state == HANDLER_WORKING;
    const bool retries = handler->step && handler->step->kind == STEP_RETRY;
    record_push(world, kind, handler->client, held->delivery.message.id)->step = (StepRecord){
        handler->step, outcome, retries ? handler->attempts[handler->step->retry.depth] : 0,
        held->delivery.delivery_tag, working ? handler->work_until_us - handler->work_from_us : 0};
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
    const Method method = step->kind == STEP_ACK    ? METHOD_BASIC_ACK
                          : step->kind == STEP_NACK ? METHOD_BASIC_NACK
                                                    : METHOD_BASIC_REJECT;
    const Settlement settlement = {held->delivery.delivery_tag, step->settle.multiple,
                                   step->settle.requeue};
    held->settled = true;
    if (held->stale || step->settle.multiple) {
        deliveries_settle(world, client, settlement);
    }
    client_settle(world, client, method, settlement, held->delivery.message.id);
}

COLD static void fail_if_late_settle_throws(World *world, RunningHandler run) {
    const ClientProfile *profile = run.client->spec->profile;
    if (profile && !run.handler->step->by_client &&
        (profile->late_settle == LATE_SETTLE_THROWS ||
         (profile->late_settle == LATE_SETTLE_THROWS_UNTIL_RECOVERY &&
          !run.client->channel_open))) {
        handler_fail(world, run.handler, ERROR_LATE_SETTLE);
    }
}

void step_settle(World *world, RunningHandler run) {
    Client *client = run.client;
    const Handler *handler = run.handler;
    const Step *step = handler->step;
    bool dropped = false;
    DELIVERIES_EACH (held, left, run) {
        if (step->settle.multiple && left > 1) {
            continue; /* the last tag of a batch covers the others */
        }
        if (held->stale &&
            (client->consumer.spec->stale_acks == STALE_ACKS_DROP || !client->channel_open)) {
            step_record(world, RECORD_STEP, handler, held, OUTCOME_STALE_DROPPED);
            dropped = true;
        } else {
            step_record(world, RECORD_STEP, handler, held,
                        held->stale ? OUTCOME_STALE_SENT : OUTCOME_DONE);
            send_settlement(world, client, step, held);
        }
    }
    if (dropped) {
        fail_if_late_settle_throws(world, run);
    }
}

static void republish(World *world, Client *client, const Handler *handler,
                      const ClientDelivery *held) {
    const Publish publish = compose_republish(world->contents, handler->step, &held->delivery);
    run_limits_count_content(world, publish.message.content);
    account_retry(world, held->delivery.queue, publish.message.id);
    confirms_publish(world, client, publish, handler->id);
    fates_note_forward(&world->accounts.fates, publish.message.id, client->consumer.first_instance);
    if (world->network.frames > MAX_LIVE_MESSAGES) {
        run_limits_check(world, 0); /* a batch sends many in one event */
    }
}

static void run_publish(World *world, RunningHandler run) {
    const bool confirms = run.handler->step->publish.confirm;
    const bool has_channel = run.client->channel_open;
    DELIVERIES_EACH (held, left, run) {
        step_record(world, RECORD_STEP, run.handler, held,
                    has_channel ? OUTCOME_DONE : OUTCOME_STALE_DROPPED);
        if (has_channel && confirms && held == run.first) {
            confirms_await(world, run);
        }
        if (has_channel) {
            republish(world, run.client, run.handler, held);
        }
    }
    if (confirms && !has_channel) {
        handler_fail(world, run.handler, ERROR_NO_CONFIRM);
    }
}

static void run_effect(World *world, RunningHandler run) {
    const Step *step = run.handler->step;
    const OutageKind outage = effect_outage(world, step->effect.id);
    DELIVERIES_EACH (held, left, run) {
        const StepOutcome outcome = outage == OUTAGE_REFUSES
                                        ? OUTCOME_EFFECT_FAILED
                                        : effect_apply(world, step, held->delivery.message);
        step_record(world, RECORD_STEP, run.handler, held, outcome);
        if (step->effect.outbox &&
            (outcome == OUTCOME_DONE || outcome == OUTCOME_EFFECT_REPEATED)) {
            relay_add_row(world, step, &held->delivery);
        }
    }
    if (outage == OUTAGE_APPLIES) {
        triggers_after_step(world, run.handler);
    }
    if (outage != OUTAGE_NONE) {
        handler_fail(world, run.handler, outage == OUTAGE_APPLIES ? ERROR_NO_ANSWER : ERROR_OUTAGE);
    }
}

void step_run_action(World *world, RunningHandler run) {
    const StepKind kind = run.handler->step->kind;
    if (kind != STEP_RECORD) {
        (kind == STEP_EFFECT ? run_effect : run_publish)(world, run);
        return;
    }
    DELIVERIES_EACH (held, left, run) {
        ledger_record(&world->accounts.ledger, held->delivery.queue, held->delivery.message.id);
        step_record(world, RECORD_STEP, run.handler, held, OUTCOME_DONE);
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
           (test->age_us == NEVER ||
            world->now_us - order_first_published_us(&world->accounts.order, delivery->message) >=
                test->age_us) &&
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
