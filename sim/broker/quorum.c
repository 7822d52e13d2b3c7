/* Quorum queues. A consumer leaves the line as it takes its last slot, and a requeued message is
 * counted and goes ahead of the fresh ones. */
#include "broker/quorum.h"

#include "base/number.h"
#include "broker/checkout.h"
#include "broker/close.h"
#include "broker/dead_letter.h"
#include "broker/delivery.h"
#include "broker/inspect.h"
#include "broker/outbox.h"
#include "broker/queue.h"
#include "broker/succession.h"
#include "broker/tick.h"

enum {
    NORMAL_PRIORITY = 4,
    HIGHEST_PRIORITY = 31,
};

/* The queue tells the channels that it knows of to stop. A newcomer is stopped only if the queue is
 * over its limit just then, and a dead letter never. */
bool quorum_accepts(Queue *queue, Channel *publisher) {
    if (!publisher) {
        return true;
    }
    ARRAY_EACH (const Enqueuer, enqueuer, &publisher->enqueuers) {
        if (id_equal(enqueuer->queue, queue->id)) {
            return !queue->refusing || enqueuer->times_over_limit == queue->times_over_limit;
        }
    }
    const bool over = queue_over_limit(queue);
    array_push(&publisher->enqueuers, (Enqueuer){queue->id, queue->times_over_limit - over});
    return !over;
}

static uint8_t level_of(const Broker *broker, int priority) {
    switch (broker->traits->quorum.priorities) {
    case PRIORITIES_TWO_TO_ONE:
        return priority > NORMAL_PRIORITY;
    case PRIORITIES_STRICT:
        return (uint8_t)(priority == PRIORITY_UNSET ? NORMAL_PRIORITY
                                                    : MIN(priority, HIGHEST_PRIORITY));
    default:
        return 0;
    }
}

void quorum_enqueue(Broker *broker, Queue *queue, Message message, const Past *past) {
    Entry entry;
    queue_admit(broker, queue, message, past, &entry);
    entry.level =
        level_of(broker, content_get(broker->config.contents, entry.message.content)->priority);
    queue_put(broker, queue, &entry, PUT_LAST);
    checkout(broker, queue);
}

/* Where the queue times its consumers, each has the timeout that was in force when it began. */
static Micros timeout_us(const Broker *broker, const Queue *queue, Table arguments) {
    if (broker->traits->tick_timeouts) {
        return NEVER;
    }
    const Value *own = table_find(arguments, key_as_argument(KEY_CONSUMER_TIMEOUT));
    return own ? value_as_time_us(own) : queue->settings.consumer_timeout_us;
}

/* A consumer that comes back under its old tag takes up what it still holds. Where consumers go by
 * tag, it also takes up a place in the line that was never cleared away. */
static Consumer *returning_consumer(const Broker *broker, const Queue *queue,
                                    const Channel *channel, const char *tag) {
    Consumer *consumer = queue_find_consumer(broker, queue, channel, tag);
    const bool remembered =
        consumer && (consumer->status == CONSUMER_CANCELLED ||
                     (broker->traits->quorum.orders_by_tag && consumer->place == PLACE_IN_LINE));
    return remembered && queue->sole_consumer == NO_INDEX ? consumer : NULL;
}

/* From now on the queue monitors the channel. */
static void watch_channel(const Queue *queue, Channel *channel) {
    channel->first_watcher = channel->first_watcher ? channel->first_watcher : queue->age;
}

static void subscribe(Broker *broker, Queue *queue, Channel *channel, const Request *request) {
    if (channel->window > 0) {
        channel_fail(broker, channel, NOT_IMPLEMENTED, QUEUE_NAMED " does not support global qos",
                     queue->name);
        return;
    }
    Consumer *consumer = returning_consumer(broker, queue, channel, request->consumer_tag);
    if (!consumer) {
        consumer = consumer_add(broker, channel, queue, request->consumer_tag);
    }
    watch_channel(queue, channel);
    queue_configure_consumer(broker, consumer, request);
    consumer->timeout_us = timeout_us(broker, queue, request->arguments);
    consumer->prefetch = channel->prefetch ? channel->prefetch : QUORUM_PREFETCH;
    consumer->credit = MAX(0, (int64_t)consumer->prefetch - consumer->held);
    if (queue->settings.single_active_consumer) {
        succession_wait(broker, queue, consumer);
    } else {
        consumer_set_status(broker, consumer, CONSUMER_ACTIVE);
        checkout_enlist(broker, consumer);
    }
    checkout(broker, queue);
    queue_touch(broker, queue);
}

static void get(Broker *broker, Queue *queue, Channel *channel, bool no_ack) {
    if (queue->settings.single_active_consumer) {
        channel_fail(broker, channel, RESOURCE_LOCKED,
                     "cannot obtain access to locked " QUEUE_NAMED ". basic.get operations are not "
                     "supported by %s queues with single active consumer",
                     queue->name, broker->traits->quorum.name_in_refusal);
        return;
    }
    if (queue->backlog.count == 0) {
        outbox_send(broker, &(Frame){.method = METHOD_BASIC_GET_EMPTY, .channel = channel->id});
    } else {
        Consumer *consumer = consumer_add(broker, channel, queue, NULL);
        watch_channel(queue, channel);
        consumer->no_ack = no_ack;
        consumer->timeout_us = timeout_us(broker, queue, (Table){0});
        const Entry entry = queue_take_head(broker, queue).entry;
        checkout_deliver(broker, consumer, &entry);
        consumer_tidy(broker, consumer);
        checkout(broker, queue);
    }
    queue_touch(broker, queue);
}

/* After the consumer has given up this many deliveries. */
static void free_slots(Broker *broker, Queue *queue, Consumer *consumer, uint32_t count) {
    consumer->credit = MIN(consumer->credit + count, (int64_t)consumer->prefetch);
    checkout_watch_deadline(broker, consumer);
    if (consumer->status == CONSUMER_YIELDING && consumer->held == 0) {
        succession_wait(broker, queue, consumer);
    }
    checkout_enlist(broker, consumer);
}

static void tidy(Broker *broker, Queue *queue, Consumer *consumer) {
    const bool leaves = consumer->status == CONSUMER_CANCELLED && consumer->held == 0;
    consumer_tidy(broker, consumer);
    if (leaves) {
        queue_touch(broker, queue);
    }
}

static void cancel(Broker *broker, Queue *queue, Consumer *consumer) {
    consumer->timed_out = 0;
    consumer_set_status(broker, consumer, CONSUMER_CANCELLED);
    consumer_tidy(broker, consumer);
    checkout(broker, queue);
    queue_touch(broker, queue);
}

Micros quorum_retry_delay_us(const Queue *queue, const Entry *entry) {
    const Settings *settings = &queue->settings;
    const int64_t steps = MAX(1, (int64_t)entry->failures);
    return steps > settings->retry_max_us / settings->retry_min_us ? settings->retry_max_us
                                                                   : steps * settings->retry_min_us;
}

static void requeue(Broker *broker, Queue *queue, Taken taken, Reason reason, Placing placing) {
    taken.entry.redelivered = true;
    outbox_note_copy(broker, NOTICE_REQUEUED, queue, &taken, reason);
    queue_put(broker, queue, &taken.entry, placing);
}

static void give_back(Broker *broker, Queue *queue, Taken taken, Reason reason, bool failed) {
    Entry *entry = &taken.entry;
    entry->returns++;
    entry->failures += failed;
    const uint32_t counted =
        broker->traits->quorum.limits_failures ? entry->failures : entry->returns;
    if (counted > queue->settings.delivery_limit) {
        dead_letter(broker, queue, taken, REASON_DELIVERY_LIMIT);
    } else if (failed ? queue->settings.delays_failed : queue->settings.delays_returned) {
        entry->redelivered = true;
        outbox_note_copy(broker, NOTICE_DELAYED, queue, &taken, reason);
        queue->waiting_bytes += queue_weigh(broker, queue, entry->message.content);
        shelf_put(&queue->delayed, broker->now_us + quorum_retry_delay_us(queue, entry), entry);
    } else {
        requeue(broker, queue, taken, reason, PUT_WITH_RETURNS);
    }
}

/* Without a delivery limit the queue enqueues the message anew, so that its log can be cut. */
static void send_to_tail(Broker *broker, Queue *queue, Taken taken, Reason reason) {
    taken.entry.returns++;
    taken.entry.level = 0;
    taken.entry.sequence = queue->arrivals++;
    requeue(broker, queue, taken, reason, PUT_LAST);
}

static bool goes_to_tail(const Broker *broker, const Queue *queue, const Batch *batch) {
    return batch->outcome == OUTCOME_REQUEUE && broker->traits->quorum.unlimited_to_tail &&
           queue->settings.delivery_limit == NO_LIMIT;
}

static void settle_one(Broker *broker, Queue *queue, const Batch *batch, Taken taken) {
    const Reasons reason = REASON_BIT(batch->reason);
    if (batch->outcome == OUTCOME_ACK) {
        outbox_note_copy(broker, NOTICE_ACKED, queue, &taken, REASON_NONE);
    } else if (batch->outcome == OUTCOME_DISCARD) {
        taken.entry.failures += (broker->traits->failed_discards & reason) != 0;
        dead_letter(broker, queue, taken, batch->reason);
    } else if (goes_to_tail(broker, queue, batch)) {
        send_to_tail(broker, queue, taken, batch->reason);
    } else {
        give_back(broker, queue, taken, batch->reason, broker->traits->failed_requeues & reason);
    }
}

/* A consumer that has timed out is served again once it has settled every overdue tag. */
static void settle_overdue(Broker *broker, Queue *queue, Consumer *consumer) {
    INVARIANT(consumer->hollow > 0);
    consumer->hollow--;
    if (consumer->timed_out > 0 && --consumer->timed_out == 0 &&
        consumer->status == CONSUMER_WAITING) {
        succession_wait(broker, queue, consumer);
    }
}

void quorum_settle(Broker *broker, Queue *queue, Batch batch) {
    Consumer *consumer = batch.consumer;
    consumer->hollow++; /* so that no checkout frees it meanwhile */
    ARRAY_EACH (const Unacked, unacked, &batch.deliveries) {
        const bool held = !unacked->hollow;
        if (held) {
            settle_one(broker, queue, &batch, consumer_take(broker, queue, consumer, unacked));
        } else {
            settle_overdue(broker, queue, consumer);
        }
        free_slots(broker, queue, consumer, held);
        if (goes_to_tail(broker, queue, &batch)) {
            checkout(broker, queue);
        }
    }
    consumer->hollow--;
    tidy(broker, queue, consumer);
    checkout(broker, queue);
}

void quorum_auto_ack(Broker *broker, Consumer *consumer, uint32_t count) {
    if (consumer->status != CONSUMER_GONE) {
        Queue *queue = queue_at(broker, consumer->queue);
        free_slots(broker, queue, consumer, count);
        checkout(broker, queue);
    }
}

static void take_back(Broker *broker, Queue *queue, Consumer *consumer, Reason reason) {
    const bool failed = broker->traits->failed_requeues & REASON_BIT(REASON_CHANNEL_CLOSED);
    while (consumer->held > 0) {
        give_back(broker, queue, consumer_take_oldest(broker, consumer), reason, failed);
    }
    checkout_watch_deadline(broker, consumer);
}

static void resume(Broker *broker, Queue *queue) {
    checkout(broker, queue);
    queue_touch(broker, queue);
}

static void refresh(Broker *broker, Queue *queue) {
    while (heap_next_us(&queue->delayed.order) <= broker->now_us) {
        requeue(broker, queue, queue_lift(broker, queue, shelf_take(&queue->delayed), COPY_DELAYED),
                REASON_RETRY_DUE, PUT_WITH_RETURNS);
    }
    if (broker->traits->quorum.expires_every_level) {
        checkout_expire_levels(broker, queue);
    }
    checkout(broker, queue);
}

/* Only the overdue messages go back, and they do not count as failures. */
static void suspend(Broker *broker, Queue *queue, Consumer *consumer) {
    uint32_t count = 0;
    for (; consumer->held > 0; count++) {
        if (consumer_oldest(broker, consumer)->delivered_us + consumer->timeout_us >
            broker->now_us) {
            break;
        }
        const Taken taken = consumer_take_oldest(broker, consumer);
        outbox_note_copy(broker, NOTICE_TIMED_OUT, queue, &taken, REASON_CONSUMER_TIMEOUT);
        give_back(broker, queue, taken, REASON_CONSUMER_TIMEOUT, false);
    }
    consumer->timed_out += count;
    if (queue->sole_consumer == consumer_index(broker, consumer)) {
        consumer_set_status(broker, consumer, CONSUMER_YIELDING);
        queue->sole_consumer = NO_INDEX;
    }
    free_slots(broker, queue, consumer, count);
}

void quorum_time_out(Broker *broker, Picks *consumers) {
    picks_sort(consumers, checkout_order(broker));
    ARRAY(ChannelId) doomed = {0};
    ARRAY_EACH (const Pick, pick, consumers) {
        Consumer *consumer = consumer_at(broker, pick->index);
        Queue *queue = queue_at(broker, consumer->queue);
        suspend(broker, queue, consumer);
        if (!consumer_live(consumer)) {
            array_push(&doomed, consumer->channel); /* there is no subscription to cancel */
        } else if (channel_at(broker, consumer->channel)->state == CHANNEL_OPEN) {
            outbox_send(broker, &(Frame){METHOD_BASIC_CANCEL, consumer->channel,
                                         .consumer_tag = consumer->tag});
        }
        tidy(broker, queue, consumer);
    }
    ARRAY_EACH (const ChannelId, channel, &doomed) {
        tick_fail(broker, channel_at(broker, *channel), -1);
    }
    array_free(&doomed);
    ARRAY_EACH (const Pick, pick, consumers) {
        checkout(broker, queue_at(broker, pick->queue->id));
    }
}

const QueueKind QUORUM_QUEUE = {subscribe, get, cancel, take_back, resume, refresh};
