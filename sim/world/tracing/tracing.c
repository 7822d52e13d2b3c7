#include "world/tracing/tracing.h"

#include "world/state.h"
#include "world/tracing/expected_steps.h"

static void owe(World *world, MessageId message, EffectIds effects) {
    const bool has_copy = fates_copies(&world->accounts.fates, message) > 0;
    ARRAY_EACH (const EffectId, effect, &effects) {
        ledger_expect_effect(&world->accounts.ledger, *effect, message, has_copy);
    }
}

static ClientId client_in_history(const World *world, ClientId id) {
    const Client *client = id_valid(id) ? client_at(world, id) : NULL;
    const bool one_of_many = client && client->kind == CLIENT_CONSUMER &&
                             client->consumer.spec->instances > MAX_INSTANCES_IN_HISTORY;
    return one_of_many ? client->consumer.first_instance : id;
}

static void add(World *world, MessageId message, MessageEvent event) {
    event.client = client_in_history(world, event.client);
    message_histories_add(&world->accounts.histories, message, &event);
}

void trace_publish(World *world, const Client *client, Message message, PublishPurpose purpose) {
    if (purpose == PUBLISH_NEW) {
        owe(world, message.id, owed_when_published(world->accounts.owed, message.content));
        order_note_publish(&world->accounts.order, world->scenario, client->id.index, message,
                           content_get(world->contents, message.content)->routing_key);
    }
    add(world, message.id,
        (MessageEvent){NULL, client->id, NO_ID(QueueId), message.content, MESSAGE_PUBLISHED,
                       .detail = (uint8_t)purpose});
}

void trace_publish_lost(World *world, ClientId client, MessageId message, Fate end) {
    add(world, message,
        (MessageEvent){NULL, client, NO_ID(QueueId), .kind = MESSAGE_PUBLISH_LOST,
                       .detail = (uint8_t)end});
}

static uint8_t flag_if(bool condition, unsigned flag) {
    return (uint8_t)(condition ? flag : 0);
}

static void add_notice(World *world, const Notice *notice, MessageEventKind kind, unsigned detail,
                       uint8_t flags) {
    add(world, notice->message.id,
        (MessageEvent){NULL, notice_client(world, notice), notice->queue, .kind = (uint8_t)kind,
                       .reason = (uint8_t)notice->reason, .detail = (uint8_t)detail,
                       .flags = flags});
}

static void trace_arrival(World *world, const Notice *notice, MessageEventKind kind) {
    if (!id_valid(notice->channel)) {
        owe(world, notice->message.id,
            owed_as_dead_letter(world->accounts.owed, notice->message.content));
    }
    add_notice(world, notice, kind, 0,
               flag_if(notice->ends_publish, EVENT_ENDS_PUBLISH) |
                   flag_if(notice->dead_lettered, EVENT_DEAD_LETTERED));
}

void trace_notice(World *world, const Notice *notice) {
    const uint8_t held = flag_if(notice->from == COPY_UNACKED, EVENT_WAS_UNACKED);
    const uint8_t redelivered = flag_if(notice->redelivered, EVENT_REDELIVERED);
    switch (notice->kind) {
    case NOTICE_ENQUEUED:
        trace_arrival(world, notice, MESSAGE_ENQUEUED);
        break;
    case NOTICE_REFUSED:
        trace_arrival(world, notice, MESSAGE_REFUSED);
        break;
    case NOTICE_UNROUTABLE:
        trace_arrival(world, notice, MESSAGE_UNROUTABLE);
        break;
    case NOTICE_DELIVERED:
        add_notice(world, notice, MESSAGE_DELIVERED, 0, redelivered);
        break;
    case NOTICE_AUTO_ACKED:
        add_notice(world, notice, MESSAGE_DELIVERED, 0, redelivered | EVENT_AUTO_ACKED);
        add_notice(world, notice, MESSAGE_ACKED, 0, EVENT_WAS_UNACKED | EVENT_AUTO_ACKED);
        break;
    case NOTICE_ACKED:
        add_notice(world, notice, MESSAGE_ACKED, 0, EVENT_WAS_UNACKED);
        break;
    case NOTICE_REQUEUED:
    case NOTICE_DELAYED:
        if (held) {
            const bool lost = notice->reason == REASON_CONNECTION_LOST;
            add_notice(world, notice, MESSAGE_REQUEUED, lost ? world->accounts.last_disconnect : 0,
                       held);
        }
        break;
    case NOTICE_DEAD_LETTERED:
        add_notice(world, notice, MESSAGE_DEAD_LETTERED, 0, held);
        break;
    case NOTICE_DROPPED:
        add_notice(world, notice, MESSAGE_DROPPED, notice->dead_end,
                   held | flag_if(notice->dead_lettered, EVENT_DEAD_LETTERED));
        break;
    default:
        break;
    }
}

static MessageEvent event_in_consumer(ClientId client, const Delivery *delivery,
                                      MessageEventKind kind, unsigned detail) {
    return (MessageEvent){NULL,
                          client,
                          delivery->queue,
                          .kind = (uint8_t)kind,
                          .detail = (uint8_t)detail,
                          .flags = flag_if(delivery->redelivered, EVENT_REDELIVERED) |
                                   flag_if(delivery->no_ack, EVENT_AUTO_ACKED)};
}

/* The steps that a handler begins when it leaves the usual path. */
static Steps error_path(const ConsumerSpec *consumer, const Step *step, StepOutcome outcome) {
    if (step->kind == STEP_THROW) {
        return outcome == OUTCOME_CAUGHT ? (Steps){0} : consumer->on_error;
    }
    if (step->kind == STEP_IF && !branch_reads_only_the_message(&step->branch.test)) {
        return outcome == OUTCOME_TEST_HELD ? step->branch.then : step->branch.otherwise;
    }
    return step_forward(step) ? (Steps){step, 1} : (Steps){0};
}

void trace_handler(World *world, RecordKind kind, const Client *client, const ClientDelivery *held,
                   const Step *step, StepOutcome outcome) {
    const Delivery *delivery = &held->delivery;
    if (kind == RECORD_HANDLER_ENDED) {
        add(world, delivery->message.id,
            event_in_consumer(client->id, delivery, MESSAGE_HANDLER_ENDED, outcome));
    } else if (kind == RECORD_STEP && step->kind != STEP_WORK && step->kind != STEP_LOG &&
               step->kind != STEP_RETRY) {
        const ConsumerSpec *consumer = client->consumer.spec;
        owe(world, delivery->message.id,
            owed_by_steps(world->accounts.owed, consumer, error_path(consumer, step, outcome),
                          delivery->message.content));
        MessageEvent event = event_in_consumer(client->id, delivery, MESSAGE_STEP, outcome);
        event.step = step;
        add(world, delivery->message.id, event);
    }
}

void trace_discard(World *world, const Client *client, const Delivery *delivery,
                   DiscardPlace place) {
    MessageEvent event = event_in_consumer(client->id, delivery, MESSAGE_DISCARDED, place);
    if (!client_alive(client)) {
        event.flags |= EVENT_CLIENT_ENDED;
        event.reason =
            (uint8_t)(client->state == CLIENT_CRASHED ? client->ended_by : DISCONNECT_CLOSED);
    }
    add(world, delivery->message.id, event);
}
