/* basic.ack, basic.nack, basic.reject and basic.recover. */
#include <inttypes.h>

#include "broker/classic.h"
#include "broker/close.h"
#include "broker/consumer.h"
#include "broker/methods.h"
#include "broker/queue.h"
#include "broker/tick.h"

/* Gets are outside the global window. */
static void free_window(Channel *channel, const Consumer *consumer, bool in_use) {
    if (in_use && consumer->tag) {
        channel->window_used--;
    }
}

static bool window_in_use(const Channel *channel) {
    return channel->window > 0 && channel->window_used != 0;
}

static void settle_batch(Broker *broker, const Batch *batch) {
    Consumer *consumer = batch->consumer;
    if (consumer->status == CONSUMER_GONE) {
        INVARIANT(consumer->hollow >= batch->deliveries.count);
        consumer->hollow -= batch->deliveries.count;
        consumer_tidy(broker, consumer);
    } else {
        queue_settle(broker, queue_at(broker, consumer->queue), batch);
    }
}

static void settle_one(Broker *broker, Channel *channel, Unacked *unacked, Outcome outcome,
                       Reason reason) {
    Consumer *consumer = consumer_at(broker, unacked->consumer);
    tags_remove(&channel->tags, unacked);
    free_window(channel, consumer, window_in_use(channel));
    settle_batch(broker, &(Batch){consumer, {unacked, 1}, outcome, reason});
}

/* Takes the tags off the channel, into `settled`, and picks their consumers into `settling`. */
static void gather(Broker *broker, Channel *channel, uint64_t last) {
    const bool counted = window_in_use(channel);
    for (Unacked *oldest = NULL;
         (oldest = tags_oldest(&channel->tags)) && oldest->tag.number <= last;) {
        const Consumer *consumer = consumer_at(broker, oldest->consumer);
        free_window(channel, consumer, counted);
        picks_add(&broker->settling, broker, consumer);
        array_push(&broker->settled, *oldest);
        tags_remove(&channel->tags, oldest);
    }
}

/* The channel splits the tags by queue and consumer, and each queue takes in a whole batch before
 * it dispatches again. */
NOINLINE static void settle_up_to(Broker *broker, Channel *channel, uint64_t last, Outcome outcome,
                                  Reason reason) {
    Picks *picks = &broker->settling;
    gather(broker, channel, last);
    picks_sort(picks, AS_SETTLED);
    for (uint32_t end = 0; end < picks->count;) {
        Consumer *consumer = consumer_at(broker, picks->items[end].index);
        for (; end < picks->count && picks->items[end].consumer == consumer; end++) {
            array_push(&broker->batch, broker->settled.items[picks->items[end].position]);
        }
        settle_batch(
            broker,
            &(Batch){consumer, {broker->batch.items, broker->batch.count}, outcome, reason});
        broker->batch.count = 0;
    }
    picks->count = broker->settled.count = 0;
}

/* The named tag must be outstanding, even with `multiple`; only 0 then stands for everything. */
static void settle(Broker *broker, Channel *channel, Settlement settlement, Outcome outcome,
                   Reason reason) {
    Unacked *named = tags_find(&channel->tags, settlement.delivery_tag);
    if (named && !settlement.multiple) {
        settle_one(broker, channel, named, outcome, reason);
    } else if (named || (settlement.multiple && settlement.delivery_tag == 0)) {
        settle_up_to(broker, channel, named ? named->tag.number : UINT64_MAX, outcome, reason);
    } else {
        channel_fail(broker, channel, PRECONDITION_FAILED, "unknown delivery tag %" PRIu64,
                     settlement.delivery_tag);
        return;
    }
    classic_reopen_window(broker, channel);
    if (!tags_any(&channel->tags)) {
        tick_stop(broker, channel);
    }
}

void on_basic_ack(Broker *broker, Channel *channel, const Frame *frame) {
    settle(broker, channel, frame->settlement, OUTCOME_ACK, REASON_NONE);
}

void on_basic_nack(Broker *broker, Channel *channel, const Frame *frame) {
    Settlement settlement = frame->settlement;
    settlement.multiple &= frame->method != METHOD_BASIC_REJECT;
    settle(broker, channel, settlement, settlement.requeue ? OUTCOME_REQUEUE : OUTCOME_DISCARD,
           frame->method == METHOD_BASIC_REJECT ? REASON_REJECT : REASON_NACK);
}

void on_basic_recover(Broker *broker, Channel *channel, const Request *request) {
    if (request->requeue) {
        settle(broker, channel, (Settlement){.multiple = true}, OUTCOME_REQUEUE, REASON_RECOVER);
    } else {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "requeue=false");
    }
}
