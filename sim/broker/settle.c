/* basic.ack, basic.nack, basic.reject and basic.recover. */
#include <inttypes.h>

#include "broker/classic.h"
#include "broker/close.h"
#include "broker/consumer.h"
#include "broker/methods.h"
#include "broker/queue.h"
#include "broker/tags.h"
#include "broker/tick.h"

static void pick_tag(Broker *broker, Channel *channel, Tag *tag) {
    const uint32_t unacked = tags_remove(&channel->tags, tag);
    picks_add(&broker->settling, broker, consumer_at(broker, unacked_at(broker, unacked)->consumer),
              unacked);
}

/* The named tag must be outstanding, even with `multiple`; only 0 then stands for everything. */
static bool pick_tags(Broker *broker, Channel *channel, Settlement settlement) {
    const bool all = settlement.multiple && settlement.delivery_tag == 0;
    Tag *tag = tags_find(&channel->tags, settlement.delivery_tag);
    if (!tag && !all) {
        return false;
    }
    if (!settlement.multiple) {
        pick_tag(broker, channel, tag);
        return true;
    }
    while ((tag = tags_oldest(&channel->tags)) &&
           (all || tag->delivery_tag <= settlement.delivery_tag)) {
        pick_tag(broker, channel, tag);
    }
    return true;
}

/* Gets are outside the global window. */
static void free_window(Channel *channel, const Picks *picks) {
    if (channel->window > 0 && channel->window_used != 0) {
        ARRAY_EACH (const Pick, pick, picks) {
            channel->window_used -= pick->consumer->tag != NULL;
        }
    }
}

static void settle_batch(Broker *broker, const Batch *batch) {
    if (batch->consumer->status != CONSUMER_GONE) {
        Queue *queue = queue_at(broker, batch->consumer->queue);
        queue->kind->settle(broker, queue, batch);
        return;
    }
    ARRAY_EACH (const Pick, pick, &batch->picks) {
        unacked_free(broker, pick->index);
    }
    consumer_tidy(broker, batch->consumer);
}

/* The channel splits the tags by queue and consumer, and each queue takes in a whole batch before
 * it dispatches again. */
static void settle(Broker *broker, Channel *channel, Settlement settlement, Outcome outcome,
                   Reason reason) {
    if (!pick_tags(broker, channel, settlement)) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "unknown delivery tag %" PRIu64,
                     settlement.delivery_tag);
        return;
    }
    Picks *picks = &broker->settling;
    picks_sort(picks, AS_SETTLED);
    free_window(channel, picks);
    for (uint32_t first = 0, end = 0; first < picks->count; first = end) {
        const Consumer *consumer = picks->items[first].consumer;
        while (end < picks->count && picks->items[end].consumer == consumer) {
            end++;
        }
        settle_batch(broker, &(Batch){consumer_at(broker, consumer_index(broker, consumer)),
                                      {&picks->items[first], end - first},
                                      outcome,
                                      reason});
    }
    picks->count = 0;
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
