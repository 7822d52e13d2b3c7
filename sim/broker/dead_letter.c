#include "broker/dead_letter.h"

#include "broker/death.h"
#include "broker/outbox.h"
#include "broker/queue.h"
#include "broker/routes.h"

/* At-least-once dead-lettering has this many letters under way at most, and sends those that no
 * queue has confirmed again at this interval. */
enum {
    LETTERS_UNDER_WAY = 32
};
static const Micros RETRY_US = 3 * MINUTE;

void dead_letter(Broker *broker, Queue *queue, Taken taken, Reason reason) {
    if (queue->settings.dead_letter_exchange) {
        queue->fresh_letters++;
        ring_push(&broker->errands,
                  (Errand){ERRAND_DEAD_LETTER, queue->id.index, 0, reason, taken});
    } else {
        outbox_note_copy(broker, NOTICE_DROPPED, queue, &taken, reason);
    }
}

void dead_letter_refused(Broker *broker, Queue *queue, ChannelId from, Message message,
                         const Past *past) {
    Notice *notice = outbox_note(broker, NOTICE_REFUSED, queue->id, from);
    notice->message = message;
    notice->reason = REASON_MAXLEN;
    notice->dead_lettered = queue->settings.overflow == OVERFLOW_REJECT_PUBLISH_DLX &&
                            queue->settings.dead_letter_exchange;
    if (notice->dead_lettered) {
        const Entry entry = {message, .failures = past->failures, .has_died = past->has_died};
        dead_letter(broker, queue, (Taken){entry, 0, from, COPY_UNREAD}, REASON_MAXLEN);
    }
}

static DeathReason death_reason(Reason reason) {
    switch (reason) {
    case REASON_EXPIRED:
        return DEATH_EXPIRED;
    case REASON_MAXLEN:
        return DEATH_MAXLEN;
    case REASON_DELIVERY_LIMIT:
        return DEATH_DELIVERY_LIMIT;
    default:
        return DEATH_REJECTED;
    }
}

static ContentId content_after_death(Broker *broker, Queue *queue, const Entry *entry,
                                     DeathReason reason) {
    DeathCache *last = &queue->last_death;
    if (!id_equal(last->before, entry->message.content) || last->reason != reason ||
        last->has_died != entry->has_died) {
        const Death death = {queue->name, reason, queue->settings.dead_letter_exchange,
                             queue->settings.dead_letter_routing_key};
        const ContentId after = death_record(broker->config.contents, entry, &death);
        *last = (DeathCache){entry->message.content, after, reason, entry->has_died};
    }
    return last->after;
}

/* A dead letter, and where it can go now. */
typedef struct {
    Message message;
    Past past;
    Route route;
    uint32_t takers;
    uint32_t refusers;
    bool confirmed; /* its queue waits for the targets' confirms */
} Letter;

static bool in_cycle(const Broker *broker, const Letter *letter, const Queue *target) {
    return letter->route.may_cycle &&
           death_is_cycle(content_get(broker->config.contents, letter->message.content),
                          target->name);
}

static bool takes(Broker *broker, const Letter *letter, Queue *target) {
    return queue_accepts(broker, target, NULL, letter->message.content) &&
           !(letter->confirmed && target->refusing);
}

static Letter address(Broker *broker, Queue *queue, const Entry *dead, Reason reason) {
    Letter letter = {
        .message = dead->message,
        .past = {dead->failures, .has_died = true},
        .confirmed = queue->settings.at_least_once && queue->exists,
    };
    letter.message.content = content_after_death(broker, queue, dead, death_reason(reason));
    letter.route = *routes_find(broker, letter.message.content);
    for (uint32_t i = 0; i < letter.route.count; i++) {
        Queue *target = route_target(broker, &letter.route, i);
        if (!in_cycle(broker, &letter, target)) {
            *(takes(broker, &letter, target) ? &letter.takers : &letter.refusers) += 1;
        }
    }
    return letter;
}

static bool must_wait(const Letter *letter) {
    return letter->confirmed && (letter->route.count == 0 || letter->refusers > 0);
}

static void post(Broker *broker, Queue *queue, const Letter *letter, const Taken *taken,
                 Reason reason) {
    if (taken->from != COPY_UNREAD) {
        const NoticeKind kind = letter->takers > 0 ? NOTICE_DEAD_LETTERED : NOTICE_DROPPED;
        Notice *notice = outbox_note_copy(broker, kind, queue, taken, reason);
        notice->dead_lettered = true;
        notice->dead_end = letter->route.count == 0 ? DEAD_END_NO_ROUTE
                           : letter->refusers > 0   ? DEAD_END_FULL
                                                    : DEAD_END_CYCLE;
    }
    for (uint32_t i = 0; i < letter->route.count; i++) {
        Queue *target = route_target(broker, &letter->route, i);
        if (in_cycle(broker, letter, target)) {
            continue;
        }
        if (takes(broker, letter, target)) {
            queue_receive(broker, target, NO_ID(ChannelId), letter->message, &letter->past, false);
        } else {
            dead_letter_refused(broker, target, NO_ID(ChannelId), letter->message, &letter->past);
        }
    }
}

static void hold(Broker *broker, Queue *queue, const Errand *errand) {
    outbox_note_copy(broker, NOTICE_DELAYED, queue, &errand->taken, errand->reason);
    ring_push(&queue->held_letters,
              (HeldLetter){errand->taken.entry, broker->now_us, errand->reason});
    queue->waiting_bytes += queue_weigh(broker, queue, errand->taken.entry.message.content);
    if (queue->letter_timer.due_us == NEVER) {
        timer_set(broker, &queue->letter_timer, broker->now_us + RETRY_US);
    }
    queue->kind->refresh(broker, queue);
}

void dead_letter_send(Broker *broker, const Errand *errand) {
    Queue *queue = queue_at(broker, (QueueId){errand->subject});
    const Letter letter = broker->ran_away
                              ? (Letter){0}
                              : address(broker, queue, &errand->taken.entry, errand->reason);
    if (must_wait(&letter) || queue->held_letters.count >= LETTERS_UNDER_WAY) {
        hold(broker, queue, errand);
    } else {
        post(broker, queue, &letter, &errand->taken, errand->reason);
    }
}

void dead_letter_retry(Broker *broker, Queue *queue) {
    HeldLetter stuck[LETTERS_UNDER_WAY];
    uint32_t count = 0;
    while (queue->held_letters.count > 0 && count < LETTERS_UNDER_WAY) {
        const HeldLetter held = *ring_front(&queue->held_letters);
        ring_drop_front(&queue->held_letters);
        const Letter letter = address(broker, queue, &held.entry, held.reason);
        if (must_wait(&letter)) {
            stuck[count++] = held;
        } else {
            const Taken taken = queue_lift(broker, queue, held.entry, COPY_DELAYED);
            post(broker, queue, &letter, &taken, held.reason);
        }
    }
    timer_set(broker, &queue->letter_timer, count > 0 ? broker->now_us + RETRY_US : NEVER);
    while (count > 0) {
        count--;
        ring_push_front(&queue->held_letters, stuck[count]);
    }
    queue->kind->refresh(broker, queue);
}
