/* basic.ack, basic.nack, basic.reject and basic.recover. */
#include <inttypes.h>

#include "broker/classic.h"
#include "broker/close.h"
#include "broker/consumer.h"
#include "broker/methods.h"
#include "broker/queue.h"
#include "broker/tags.h"
#include "broker/tick.h"

/* Takes the tag off its channel. */
static Pick pick_tag(const Broker *broker, Channel *channel, Tag *tag, uint32_t position) {
    const uint32_t unacked = tags_remove(&channel->tags, tag);
    const Consumer *consumer = consumer_at(broker, unacked_at(broker, unacked)->consumer);
    return (Pick){queue_at(broker, consumer->queue), consumer, unacked, position, false};
}

/* Gets are outside the global window. */
static void free_window(Channel *channel, const Pick *picks, uint32_t count) {
    if (channel->window > 0 && channel->window_used != 0) {
        for (uint32_t i = 0; i < count; i++) {
            channel->window_used -= picks[i].consumer->tag != NULL;
        }
    }
}

static void settle_batch(Broker *broker, const Pick *picks, uint32_t count, Outcome outcome,
                         Reason reason) {
    Consumer *consumer = consumer_at(broker, consumer_index(broker, picks->consumer));
    if (consumer->status != CONSUMER_GONE) {
        Queue *queue = queue_at(broker, consumer->queue);
        queue->kind->settle(broker, queue, &(Batch){consumer, {picks, count}, outcome, reason});
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        unacked_free(broker, picks[i].index);
    }
    consumer_tidy(broker, consumer);
}

/* The channel splits the tags by queue and consumer, and each queue takes in a whole batch before
 * it dispatches again. */
APART static void settle_up_to(Broker *broker, Channel *channel, uint64_t last, Outcome outcome,
                               Reason reason) {
    Picks *picks = &broker->settling;
    for (Tag *tag = NULL; (tag = tags_oldest(&channel->tags)) && tag->delivery_tag <= last;) {
        array_push(picks, pick_tag(broker, channel, tag, picks->count));
    }
    picks_sort(picks, AS_SETTLED);
    free_window(channel, picks->items, picks->count);
    for (uint32_t first = 0, end = 0; first < picks->count; first = end) {
        while (end < picks->count && picks->items[end].consumer == picks->items[first].consumer) {
            end++;
        }
        settle_batch(broker, &picks->items[first], end - first, outcome, reason);
    }
    picks->count = 0;
}

/* The named tag must be outstanding, even with `multiple`; only 0 then stands for everything. */
static void settle(Broker *broker, Channel *channel, Settlement settlement, Outcome outcome,
                   Reason reason) {
    Tag *tag = tags_find(&channel->tags, settlement.delivery_tag);
    if (tag && !settlement.multiple) {
        const Pick pick = pick_tag(broker, channel, tag, 0);
        free_window(channel, &pick, 1);
        settle_batch(broker, &pick, 1, outcome, reason);
    } else if (tag || (settlement.multiple && settlement.delivery_tag == 0)) {
        settle_up_to(broker, channel, tag ? tag->delivery_tag : UINT64_MAX, outcome, reason);
    } else {
        channel_fail(broker, channel, PRECONDITION_FAILED, "unknown delivery tag %" PRIu64,
                     settlement.delivery_tag);
        return;
    }
    classic_reopen_window(broker, channel);
    tick_watch(broker, channel);
}

void on_settlement(Broker *broker, Channel *channel, const Frame *frame) {
    Settlement settlement = frame->settlement;
    settlement.multiple &= frame->method != METHOD_BASIC_REJECT;
    const Outcome outcome = frame->method == METHOD_BASIC_ACK ? OUTCOME_ACK
                            : settlement.requeue              ? OUTCOME_REQUEUE
                                                              : OUTCOME_DISCARD;
    settle(broker, channel, settlement, outcome,
           frame->method == METHOD_BASIC_REJECT ? REASON_REJECT : REASON_NACK);
}

void on_basic_recover(Broker *broker, Channel *channel, const Request *request) {
    if (request->requeue) {
        settle(broker, channel, (Settlement){.multiple = true}, OUTCOME_REQUEUE, REASON_RECOVER);
    } else {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "requeue=false");
    }
}
