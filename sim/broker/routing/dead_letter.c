#include "broker/routing/dead_letter.h"

#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/route_cache.h"
#include "broker/routing/x_death.h"

/* At-least-once dead-lettering has at most this many unconfirmed messages. It sends them again
 * after RETRY_US. */
enum {
    MAX_UNCONFIRMED_LETTERS = 32
};
static const Micros RETRY_US = 3 * MINUTE;

void dead_letter(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason) {
    if (queue->settings.dead_letter_exchange) {
        queue->dead_letters_since_trim++;
        ring_push(&broker->deferred_actions,
                  (DeferredAction){DEFERRED_DEAD_LETTER, queue->id.index, 0, reason, removed});
    } else {
        output_add_copy_notice(broker, NOTICE_DROPPED, queue, &removed, reason);
    }
}

void dead_letter_refused(Broker *broker, Queue *queue, ChannelId from, Message message,
                         const DeliveryHistory *history) {
    Notice *notice = output_add_notice(broker, NOTICE_REFUSED, queue->id, from);
    notice->message = message;
    notice->reason = REASON_MAXLEN;
    notice->dead_lettered = queue->settings.overflow == OVERFLOW_REJECT_PUBLISH_DLX &&
                            queue->settings.dead_letter_exchange;
    if (notice->dead_lettered) {
        const QueueEntry entry = {message, .failures = history->failures,
                                  .was_dead_lettered = history->was_dead_lettered};
        dead_letter(broker, queue, (RemovedCopy){entry, 0, from, COPY_UNREAD}, REASON_MAXLEN);
    }
}

static ContentId content_after_death(Broker *broker, Queue *queue, const QueueEntry *entry,
                                     DeathReason reason) {
    DeathCache *last = &queue->last_death;
    const int64_t start_s = broker->config.start_time_s;
    const int64_t time_s = start_s ? start_s + broker->now_us / SECOND : 0;
    if (!id_equal(last->before, entry->message.content) || last->reason != reason ||
        last->time_s != time_s || last->was_dead_lettered != entry->was_dead_lettered) {
        const DeathInfo death = {queue->name, reason, queue->settings.dead_letter_exchange,
                                 queue->settings.dead_letter_routing_key, time_s};
        const ContentId after = x_death_add(broker->config.contents, entry, &death);
        *last =
            (DeathCache){entry->message.content, after, reason, entry->was_dead_lettered, time_s};
    }
    return last->after;
}

/* A dead letter, and where it can go now. */
typedef struct {
    Message message;
    DeliveryHistory history;
    Route route;
    uint32_t accepting;
    uint32_t refusing;
    bool confirmed; /* its queue waits for the targets' confirms */
} DeadLetter;

static bool in_cycle(const Broker *broker, const DeadLetter *letter, const Queue *target) {
    return letter->route.may_cycle &&
           x_death_is_cycle(content_get(broker->config.contents, letter->message.content),
                            target->name);
}

static bool accepts_letter(Broker *broker, const DeadLetter *letter, Queue *target) {
    return queue_accepts(broker, target, NULL, letter->message.content) &&
           !(letter->confirmed && target->refusing);
}

static DeadLetter route_letter(Broker *broker, Queue *queue, const QueueEntry *dead,
                               MoveReason reason) {
    DeadLetter letter = {
        .message = dead->message,
        .history = {dead->failures, .was_dead_lettered = true},
        .confirmed = queue->settings.at_least_once && queue->exists,
    };
    letter.message.content = content_after_death(broker, queue, dead, death_reason(reason));
    letter.route = *route_cache_find(broker, letter.message.content);
    for (uint32_t i = 0; i < letter.route.count; i++) {
        Queue *target = route_target(broker, &letter.route, i);
        if (!in_cycle(broker, &letter, target)) {
            *(accepts_letter(broker, &letter, target) ? &letter.accepting : &letter.refusing) += 1;
        }
    }
    return letter;
}

static bool must_wait(const DeadLetter *letter) {
    return letter->confirmed && (letter->route.count == 0 || letter->refusing > 0);
}

static void send_letter(Broker *broker, Queue *queue, const DeadLetter *letter,
                        const RemovedCopy *removed, MoveReason reason) {
    if (removed->from != COPY_UNREAD) {
        const NoticeKind kind = letter->accepting > 0 ? NOTICE_DEAD_LETTERED : NOTICE_DROPPED;
        Notice *notice = output_add_copy_notice(broker, kind, queue, removed, reason);
        notice->dead_lettered = true;
        notice->dead_end = letter->route.count == 0 ? DEAD_LETTER_NO_ROUTE
                           : letter->refusing > 0   ? DEAD_LETTER_FULL
                                                    : DEAD_LETTER_CYCLE;
    }
    for (uint32_t i = 0; i < letter->route.count; i++) {
        Queue *target = route_target(broker, &letter->route, i);
        if (in_cycle(broker, letter, target)) {
            continue;
        }
        if (accepts_letter(broker, letter, target)) {
            queue_receive(broker, target, NO_ID(ChannelId), letter->message, &letter->history,
                          false);
        } else {
            dead_letter_refused(broker, target, NO_ID(ChannelId), letter->message,
                                &letter->history);
        }
    }
}

static void hold_letter(Broker *broker, Queue *queue, const DeferredAction *deferred) {
    output_add_copy_notice(broker, NOTICE_DELAYED, queue, &deferred->removed, deferred->reason);
    ring_push(&queue->held_dead_letters,
              (HeldDeadLetter){deferred->removed.entry, broker->now_us, deferred->reason});
    queue->waiting_bytes +=
        queue_message_bytes(broker, queue, deferred->removed.entry.message.content);
    if (queue->dead_letter_timer.due_us == NEVER) {
        broker_timer_set(broker, &queue->dead_letter_timer, broker->now_us + RETRY_US);
    }
    queue->operations->refresh(broker, queue);
}

void dead_letter_send(Broker *broker, const DeferredAction *deferred) {
    Queue *queue = queue_at(broker, (QueueId){deferred->subject});
    const DeadLetter letter =
        broker->hit_dead_letter_limit
            ? (DeadLetter){0}
            : route_letter(broker, queue, &deferred->removed.entry, deferred->reason);
    if (must_wait(&letter) || queue->held_dead_letters.count >= MAX_UNCONFIRMED_LETTERS) {
        hold_letter(broker, queue, deferred);
    } else {
        send_letter(broker, queue, &letter, &deferred->removed, deferred->reason);
    }
}

void dead_letter_retry(Broker *broker, Queue *queue) {
    HeldDeadLetter stuck[MAX_UNCONFIRMED_LETTERS];
    uint32_t count = 0;
    while (queue->held_dead_letters.count > 0 && count < MAX_UNCONFIRMED_LETTERS) {
        const HeldDeadLetter held = *ring_front(&queue->held_dead_letters);
        ring_drop_front(&queue->held_dead_letters);
        const DeadLetter letter = route_letter(broker, queue, &held.entry, held.reason);
        if (must_wait(&letter)) {
            stuck[count++] = held;
        } else {
            const RemovedCopy removed =
                queue_account_removal(broker, queue, held.entry, COPY_DELAYED);
            send_letter(broker, queue, &letter, &removed, held.reason);
        }
    }
    broker_timer_set(broker, &queue->dead_letter_timer,
                     count > 0 ? broker->now_us + RETRY_US : NEVER);
    while (count > 0) {
        count--;
        ring_push_front(&queue->held_dead_letters, stuck[count]);
    }
    queue->operations->refresh(broker, queue);
}
