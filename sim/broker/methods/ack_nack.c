/* basic.ack, basic.nack, basic.reject and basic.recover. */
#include <inttypes.h>

#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"

/* A basic.get does not count toward the global prefetch limit. */
static void free_global_slot(Channel *channel, const BrokerConsumer *consumer, bool in_use) {
    if (in_use && consumer->tag) {
        channel->global_prefetch_used--;
    }
}

static bool global_prefetch_in_use(const Channel *channel) {
    return channel->global_prefetch_limit > 0 && channel->global_prefetch_used != 0;
}

static void settle_batch(Broker *broker, const SettleBatch *batch) {
    BrokerConsumer *consumer = batch->consumer;
    if (consumer->status == CONSUMER_GONE) {
        INVARIANT(consumer->orphaned >= batch->deliveries.count);
        consumer->orphaned -= batch->deliveries.count;
        consumer_free_if_done(broker, consumer);
    } else {
        queue_settle(broker, queue_at(broker, consumer->queue), batch);
    }
}

static void settle_one(Broker *broker, Channel *channel, Unacked *unacked, SettleAction action,
                       MoveReason reason) {
    BrokerConsumer *consumer = consumer_at(broker, unacked->consumer);
    delivery_tags_remove(&channel->tags, unacked);
    free_global_slot(channel, consumer, global_prefetch_in_use(channel));
    settle_batch(broker, &(SettleBatch){consumer, {unacked, 1}, action, reason});
}

/* Moves the tag from the channel to `settled`, and lists its consumer in `settling`. */
static void take_tag(Broker *broker, Channel *channel, Unacked *unacked, bool counted) {
    BrokerConsumer *consumer = consumer_at(broker, unacked->consumer);
    free_global_slot(channel, consumer, counted);
    sorted_consumers_add(&broker->settling, broker, consumer);
    array_push(&broker->settled, *unacked);
    delivery_tags_remove(&channel->tags, unacked);
}

/* The channel splits the tags by queue and consumer, and each queue takes in a whole batch before
 * it dispatches again. */
static void settle_taken(Broker *broker, SettleAction action, MoveReason reason) {
    SortedConsumers *sorted = &broker->settling;
    sorted_consumers_sort(sorted, ORDER_AS_SETTLED);
    for (uint32_t end = 0; end < sorted->count;) {
        BrokerConsumer *consumer = sorted->items[end].consumer;
        for (; end < sorted->count && sorted->items[end].consumer == consumer; end++) {
            array_push(&broker->batch, broker->settled.items[sorted->items[end].position]);
        }
        settle_batch(
            broker,
            &(SettleBatch){consumer, {broker->batch.items, broker->batch.count}, action, reason});
        broker->batch.count = 0;
    }
    sorted->count = broker->settled.count = 0;
}

NOINLINE static void settle_up_to(Broker *broker, Channel *channel, uint64_t last,
                                  SettleAction action, MoveReason reason) {
    const bool counted = global_prefetch_in_use(channel);
    for (Unacked *oldest = NULL;
         (oldest = delivery_tags_oldest(&channel->tags)) && oldest->tag.number <= last;) {
        take_tag(broker, channel, oldest, counted);
    }
    settle_taken(broker, action, reason);
}

static void after_settling(Broker *broker, Channel *channel) {
    classic_resume_global_prefetch(broker, channel);
    if (!delivery_tags_any(&channel->tags)) {
        timeout_tick_stop(broker, channel);
    }
}

void settle_tags(Broker *broker, Channel *channel, const TransactionSettlement *tags,
                 uint32_t count) {
    const bool counted = global_prefetch_in_use(channel);
    for (uint32_t i = 0; i < count; i++) {
        take_tag(broker, channel, delivery_tags_find(&channel->tags, tags[i].delivery_tag),
                 counted);
    }
    settle_taken(broker, tags->action, tags->reason);
    after_settling(broker, channel);
}

void fail_unknown_tag(Broker *broker, Channel *channel, uint64_t delivery_tag) {
    channel_fail(broker, channel, PRECONDITION_FAILED, "unknown delivery tag %" PRIu64,
                 delivery_tag);
}

/* The named tag must be outstanding, even with `multiple`. Tag 0 with `multiple` means all tags. */
static void settle(Broker *broker, Channel *channel, Settlement settlement, SettleAction action,
                   MoveReason reason) {
    Unacked *named = delivery_tags_find(&channel->tags, settlement.delivery_tag);
    if (named && !settlement.multiple) {
        settle_one(broker, channel, named, action, reason);
    } else if (named || (settlement.multiple && settlement.delivery_tag == 0)) {
        settle_up_to(broker, channel, named ? named->tag.number : UINT64_MAX, action, reason);
    } else {
        broker->reading = action == SETTLE_ACK ? METHOD_BASIC_ACK : broker->reading;
        fail_unknown_tag(broker, channel, settlement.delivery_tag);
        return;
    }
    after_settling(broker, channel);
}

void on_basic_ack(Broker *broker, Channel *channel, const Frame *frame) {
    settle(broker, channel, frame->settlement, SETTLE_ACK, REASON_NONE);
}

void on_basic_nack(Broker *broker, Channel *channel, const Frame *frame) {
    Settlement settlement = frame->settlement;
    settlement.multiple &= frame->method != METHOD_BASIC_REJECT;
    const TransactionSettlement how = nack_settlement(frame);
    settle(broker, channel, settlement, how.action, how.reason);
}

void on_basic_recover(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (!request->requeue) {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "requeue=false");
        return;
    }
    if (broker->reading == METHOD_BASIC_RECOVER) {
        output_send_ok(broker, channel, request, METHOD_BASIC_RECOVER_OK, (OkReply){0});
    }
    if (channel->transactional) {
        transaction_recover(broker, channel);
    } else {
        settle(broker, channel, (Settlement){.multiple = true}, SETTLE_REQUEUE, REASON_RECOVER);
    }
}
