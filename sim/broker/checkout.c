#include "broker/checkout.h"

#include "base/number.h"
#include "broker/dead_letter.h"
#include "broker/delivery.h"
#include "broker/queue.h"
#include "broker/succession.h"

static bool can_take(const Consumer *consumer) {
    return consumer->status == CONSUMER_ACTIVE && consumer->credit > 0 && consumer->timed_out == 0;
}

void checkout_enlist(Broker *broker, Consumer *consumer) {
    if (consumer->place == PLACE_NOWHERE && can_take(consumer)) {
        consumer_move(broker, consumer, PLACE_IN_LINE);
    }
}

void checkout_watch_deadline(Broker *broker, Consumer *consumer) {
    const Unacked *oldest =
        consumer->timeout_us == NEVER ? NULL : consumer_oldest(broker, consumer);
    timer_set(broker, &consumer->deadline,
              oldest ? oldest->delivered_us + consumer->timeout_us : NEVER);
}

/* Until this queue first has the message back, its failures in earlier queues stand in. */
void checkout_deliver(Broker *broker, Consumer *consumer, const Entry *entry) {
    INVARIANT(consumer->credit >= 0 && consumer->status != CONSUMER_GONE);
    const uint32_t returns = entry->returns ? entry->returns : entry->failures;
    const bool apart = broker->traits->quorum.limits_failures;
    Unacked *draft = consumer_draft(broker, consumer);
    draft->entry = *entry;
    draft->entry.redelivered = returns > 0;
    consumer_deliver(broker, queue_at(broker, consumer->queue), consumer, draft,
                     apart ? entry->failures : returns, apart ? returns : 0);
    checkout_watch_deadline(broker, consumer);
}

void checkout_expire_levels(Broker *broker, Queue *queue) {
    while (backlog_level_deadline_us(&queue->backlog) <= broker->now_us) {
        const Entry entry = backlog_take_overdue(&queue->backlog, broker->now_us);
        dead_letter(broker, queue, queue_lift(broker, queue, entry, COPY_READY), REASON_EXPIRED);
    }
}

static void expire(Broker *broker, Queue *queue) {
    if (!broker->traits->quorum.expires_every_level) {
        queue_expire_head(broker, queue);
    } else if (queue_head_deadline_us(queue) <= broker->now_us) {
        checkout_expire_levels(broker, queue);
    }
}

/* The consumer that takes the next message, or NULL. One that may take no more keeps its place
 * until a message finds it at the front. */
static Consumer *take_turn(Broker *broker, Queue *queue) {
    while (line_any(&queue->line)) {
        Consumer *consumer = consumer_at(broker, line_front(&queue->line));
        const bool absent =
            consumer->status == CONSUMER_GONE || consumer->status == CONSUMER_WAITING;
        if (!absent && queue->backlog.count == 0) {
            return NULL;
        }
        consumer_move(broker, consumer, PLACE_NOWHERE);
        if (can_take(consumer)) {
            consumer->credit--;
            checkout_enlist(broker, consumer);
            return consumer;
        }
        consumer_tidy(broker, consumer);
    }
    return NULL;
}

/* For an auto-ack consumer it is the channel that settles, a moment later. */
static void owe_auto_ack(Broker *broker, uint32_t consumer) {
    if (broker->errands.count > 0) {
        Errand *last = ring_back(&broker->errands);
        if (last->kind == ERRAND_AUTO_ACK && last->subject == consumer) {
            last->count++;
            return;
        }
    }
    ring_push(&broker->errands, (Errand){ERRAND_AUTO_ACK, consumer, .count = 1});
}

/* Each consumer's messages reach its channel together. That shows only where consumers share a
 * channel, or where an auto-ack consumer gets its credit back. */
static void hand_out(Broker *broker, Queue *queue) {
    bool grouped = false;
    Consumer *consumer = NULL;
    for (expire(broker, queue); broker->running && (consumer = take_turn(broker, queue));
         expire(broker, queue)) {
        grouped |=
            consumer->no_ack || channel_at(broker, consumer->channel)->subscriptions.count > 1;
        picks_add(&broker->handouts, broker, consumer);
        array_push(&broker->handed_entries, queue_take_head(broker, queue).entry);
    }
    if (grouped) {
        picks_sort(&broker->handouts, checkout_order(broker));
    }
    ARRAY_EACH (const Pick, pick, &broker->handouts) {
        checkout_deliver(broker, consumer_at(broker, pick->index),
                         &broker->handed_entries.items[pick->position]);
        if (pick->consumer->no_ack) {
            owe_auto_ack(broker, pick->index);
        }
    }
    broker->handouts.count = broker->handed_entries.count = 0;
}

static void reverse_errands(Broker *broker, uint32_t first, uint32_t end) {
    for (; first + 1 < end; first++, end--) {
        const Errand errand = *ring_at(&broker->errands, first);
        *ring_at(&broker->errands, first) = *ring_at(&broker->errands, end - 1);
        *ring_at(&broker->errands, end - 1) = errand;
    }
}

/* What is trimmed goes to the dead-letter exchange last first, and ahead of what else the command
 * has dead-lettered. */
static void trim_in_reverse(Broker *broker, Queue *queue) {
    const uint32_t end = broker->errands.count;
    uint32_t first = end;
    for (uint32_t letters = queue->fresh_letters; letters > 0 && first > 0; first--) {
        letters -= ring_at(&broker->errands, first - 1)->kind == ERRAND_DEAD_LETTER;
    }
    queue_trim(broker, queue);
    reverse_errands(broker, first, end);
    reverse_errands(broker, first, broker->errands.count);
    queue->fresh_letters = 0;
}

static bool below_soft_limit(int64_t amount, int64_t limit) {
    return limit == NO_LIMIT || (double)amount <= (double)limit * 0.8;
}

/* Publishers are told to stop only once the queue is over its limit, and to go on when it has
 * fallen to four fifths of it. */
static void evaluate_limit(Broker *broker, Queue *queue) {
    if (queue->settings.overflow == OVERFLOW_DROP_HEAD) {
        (broker->traits->quorum.trims_in_reverse ? trim_in_reverse : queue_trim)(broker, queue);
        return;
    }
    const bool low = below_soft_limit(queue_length(queue), queue->settings.max_length) &&
                     below_soft_limit(queue->waiting_bytes, queue->settings.max_length_bytes);
    if (queue_over_limit(queue)) {
        queue->refusing = true;
        queue->times_over_limit++;
    } else if (low) {
        queue->refusing = false;
    }
}

void checkout(Broker *broker, Queue *queue) {
    Consumer *promoted = succession_review(broker, queue);
    if (promoted) {
        checkout_enlist(broker, promoted);
    }
    hand_out(broker, queue);
    evaluate_limit(broker, queue);
    const Micros expiry_us = broker->traits->quorum.expires_every_level
                                 ? backlog_level_deadline_us(&queue->backlog)
                                 : queue_head_deadline_us(queue);
    timer_set(broker, &queue->head_timer, MIN(expiry_us, heap_next_us(&queue->delayed.order)));
}
