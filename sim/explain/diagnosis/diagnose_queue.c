#include <string.h>

#include "explain/diagnosis/shared_checks.h"

typedef struct {
    DiagnosisContext context;
    QueueId id;
    QueueInfo info;
    QueueCounters counters;
} QueueDiagnosis;

static bool exchange_is_declared(const Scenario *scenario, const char *name) {
    ARRAY_EACH (const MethodArguments, exchange, &scenario->exchanges) {
        if (strcmp(exchange->exchange, name) == 0) {
            return true;
        }
    }
    return !*name || starts_with(name, "amq.");
}

/* Says why the message did not reach a dead-letter queue. */
static void add_dead_letter_failure(const QueueDiagnosis *q, const LostCopy *dropped) {
    QueueSetting exchange;
    if (!reason_dead_letters(dropped->reason) || !q->info.exists) {
        return; /* a deleted queue has no settings to look at */
    }
    if (!queue_setting(&q->context.subject, "dead-letter-exchange", &exchange)) {
        diagnosis_add(&q->context, DIAGNOSIS_NO_DEAD_LETTER_EXCHANGE, NULL);
    } else if (dropped->dead_end == DEAD_LETTER_NO_ROUTE &&
               !exchange_is_declared(world_scenario(q->context.world), exchange.value.string)) {
        diagnosis_add(&q->context, DIAGNOSIS_EXCHANGE_NOT_DECLARED,
                      &(TextValues){.exchange = exchange.value.string});
    } else {
        text_add_dead_letter_failure(q->context.text, &q->context.subject, dropped->dead_end);
    }
}

/* A delivery limit can be set in three places, and the sentence says which one applies. */
static void add_last_drop(const QueueDiagnosis *q, const LostCopy *last) {
    static const DiagnosisSentence BY_REASON[REASON_NO_EXCHANGE + 1] = {
        [REASON_NACK] = DIAGNOSIS_DROPPED_NACKED,
        [REASON_REJECT] = DIAGNOSIS_DROPPED_REJECTED,
        [REASON_EXPIRED] = DIAGNOSIS_DROPPED_EXPIRED,
        [REASON_MAXLEN] = DIAGNOSIS_DROPPED_FULL,
        [REASON_PURGED] = DIAGNOSIS_DROPPED_PURGED,
        [REASON_QUEUE_DELETED] = DIAGNOSIS_DROPPED_DELETED,
        [REASON_QUEUE_EXPIRED] = DIAGNOSIS_DROPPED_QUEUE_EXPIRED,
        [REASON_RESTART] = DIAGNOSIS_DROPPED_AT_RESTART,
    };
    TextSubject subject = text_subject_with_count(q->context.subject, q->counters.dropped);
    subject.message = last->message;
    QueueSetting limit;
    if (last->reason == REASON_DELIVERY_LIMIT &&
        queue_setting(&subject, "delivery-limit", &limit)) {
        diagnosis_add_about(
            &q->context, &subject,
            limit.source == SOURCE_POLICY     ? DIAGNOSIS_DROPPED_AT_POLICY_LIMIT
            : limit.source == SOURCE_ARGUMENT ? DIAGNOSIS_DROPPED_AT_ARGUMENT_LIMIT
                                              : DIAGNOSIS_DROPPED_AT_DEFAULT_LIMIT,
            &(TextValues){.number = count_describe((uint64_t)limit.value.integer).text,
                          .policy = limit.policy});
    } else if (BY_REASON[last->reason]) {
        diagnosis_add_about(&q->context, &subject, BY_REASON[last->reason], NULL);
    } else {
        diagnosis_add_about(&q->context, &subject, DIAGNOSIS_DROPPED, NULL);
        text_add_reason(q->context.text, &subject, last->reason);
    }
}

/* A loss is always reported, even when the status is about something else. */
static void add_dropped_count(const QueueDiagnosis *q) {
    if (q->counters.dropped > 0) {
        diagnosis_add_counted(&q->context, DIAGNOSIS_DROPPED, q->counters.dropped);
    }
}

static AdviceId advice_for_drop(const QueueDiagnosis *q, const LostCopy *dropped) {
    QueueSetting exchange;
    if (reason_dead_letters(dropped->reason) &&
        queue_setting(&q->context.subject, "dead-letter-exchange", &exchange)) {
        return ADVICE_DEAD_LETTER_ROUTE;
    }
    return advice_for_removal(dropped->reason);
}

static bool check_dropped(const QueueDiagnosis *q) {
    if (q->counters.dropped == 0) {
        return false;
    }
    LostCopy latest[LOST_COPY_SAMPLE];
    const uint32_t count = world_lost_copies(q->context.world, latest, LOST_COPY_SAMPLE);
    const LostCopy *last = latest;
    while (last < latest + count && !(last->fate == FATE_DROPPED && id_equal(last->queue, q->id))) {
        last++;
    }
    if (last == latest + count) {
        add_dropped_count(q);
        return diagnosis_set_status(&q->context, "lost messages", TONE_HARM);
    }
    add_last_drop(q, last);
    add_dead_letter_failure(q, last);
    return diagnosis_set_advice(&q->context, "lost messages", TONE_HARM, advice_for_drop(q, last));
}

static bool check_gone(const QueueDiagnosis *q) {
    if (!broker_running(q->context.broker)) {
        diagnosis_add(&q->context, DIAGNOSIS_BROKER_DOWN, NULL);
        check_dropped(q);
        return diagnosis_set_status(&q->context, "broker down", TONE_HARM);
    }
    if (q->info.exists) {
        return false;
    }
    diagnosis_add(&q->context, DIAGNOSIS_QUEUE_DELETED, NULL);
    check_dropped(q);
    return diagnosis_set_status(&q->context, "deleted",
                                q->counters.dropped > 0 ? TONE_HARM : TONE_WARNING);
}

static bool any_consumer(const QueueDiagnosis *q, bool (*test)(const World *, ConsumerId)) {
    const Scenario *scenario = world_scenario(q->context.world);
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        if (consumes_from(&scenario->instances.items[id.index], q->info.name) &&
            test(q->context.world, id)) {
            return true;
        }
    }
    return false;
}

static bool will_resume(const World *world, ConsumerId consumer) {
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    return world_client(world, client).resumes_us != NEVER;
}

static bool has_started(const World *world, ConsumerId consumer) {
    const ClientId client = client_of_consumer(world_scenario(world), consumer);
    return world_client(world, client).state != CLIENT_NOT_STARTED;
}

static bool check_loops(const QueueDiagnosis *q, CopyState state) {
    MessageCopy copies[SAMPLE_SIZE];
    const uint32_t count =
        broker_queue_copies(q->context.broker, q->id, state, copies, SAMPLE_SIZE);
    /* With no consumer and no timer, a message that looped earlier has stopped looping. */
    if (count > 0 && state == COPY_READY && q->info.consumers == 0 && copies[0].due_us == NEVER &&
        !any_consumer(q, will_resume)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (check_looping(&q->context, q->id, copies[i].message, copies[i].redelivered)) {
            return true;
        }
    }
    return false;
}

static bool check_loop(const QueueDiagnosis *q) {
    if (!check_loops(q, COPY_UNACKED) && !check_loops(q, COPY_READY) &&
        !check_loops(q, COPY_DELAYED)) {
        return false;
    }
    if (q->info.ready > 1 && q->info.unacked > 0) {
        diagnosis_add_counted(&q->context, DIAGNOSIS_READY_BESIDE_LOOP, q->info.ready);
    }
    add_dropped_count(q);
    return true;
}

/* Only the head of a queue expires. */
static bool check_expiry(const QueueDiagnosis *q, const MessageCopy *first, uint32_t count) {
    if (q->info.expires_us < first->due_us) {
        diagnosis_add_countdown(&q->context, DIAGNOSIS_QUEUE_WILL_EXPIRE, q->info.expires_us);
        return diagnosis_set_status(&q->context, "expiring", TONE_WARNING);
    }
    if (first->due_us == NEVER) {
        return false;
    }
    diagnosis_add_countdown(&q->context, DIAGNOSIS_HEAD_WILL_EXPIRE, first->due_us);
    for (const MessageCopy *copy = first; copy < first + count; copy++) {
        if (copy->due_us < q->context.now_us) {
            TextSubject subject = q->context.subject;
            subject.message = copy->message.id;
            diagnosis_add_about(&q->context, &subject, DIAGNOSIS_EXPIRED_BEHIND_HEAD, NULL);
            return diagnosis_set_advice(&q->context, "late expiry", TONE_WARNING,
                                        ADVICE_HEAD_OF_LINE);
        }
    }
    return diagnosis_set_status(&q->context, "waiting", TONE_PLAIN);
}

static bool check_no_consumer(const QueueDiagnosis *q) {
    MessageCopy first[SAMPLE_SIZE];
    if (q->info.consumers > 0 || q->info.ready == 0) {
        return false;
    }
    const uint32_t count =
        broker_queue_copies(q->context.broker, q->id, COPY_READY, first, SAMPLE_SIZE);
    if (!check_expiry(q, first, count)) {
        TextSubject subject = q->context.subject;
        subject.message = first->message.id;
        subject.count = q->info.ready;
        diagnosis_add_about(&q->context, &subject, DIAGNOSIS_NO_CONSUMER, NULL);
        /* A parking queue is meant to have no consumer, and a consumer may start later. */
        diagnosis_set_status(&q->context, "no consumer",
                             any_consumer(q, has_started) ? TONE_WARNING : TONE_PLAIN);
    }
    check_dropped(q);
    return true;
}

static bool check_stuck(const QueueDiagnosis *q) {
    MessageCopy oldest;
    ConsumerId holder;
    if (broker_queue_copies(q->context.broker, q->id, COPY_UNACKED, &oldest, 1) == 0) {
        return false;
    }
    TextSubject subject = q->context.subject;
    subject.client = world_channel_client(q->context.world, oldest.channel);
    /* The holder need not be among the queue's consumers: a fault may have subscribed it. */
    if ((client_as_consumer(world_scenario(q->context.world), subject.client, &holder) &&
         consumer_is_making_progress(q->context.world, holder)) ||
        any_consumer(q, consumer_is_making_progress)) {
        return false;
    }

    subject.count = q->info.unacked;
    const TimeText held = time_describe_rounded(q->context.now_us - oldest.since_us);
    diagnosis_add_about(&q->context, &subject, DIAGNOSIS_STUCK, &(TextValues){.time = held.text});
    add_dropped_count(q);
    return diagnosis_set_status(&q->context, "stuck", q->info.ready > 0 ? TONE_HARM : TONE_WARNING);
}

/* The clients that a queue could send to now, if they had room. */
typedef struct {
    uint32_t count;
    bool moving;
    ClientId idle; /* one that has room, or none */
} AvailableConsumers;

static void add_if_available(AvailableConsumers *available, const QueueDiagnosis *q,
                             ConsumerId consumer) {
    const ClientId client = client_of_consumer(world_scenario(q->context.world), consumer);
    const ChannelId channel = world_client(q->context.world, client).channel;
    SubscriptionInfo own[SAMPLE_SIZE];
    const uint32_t count =
        broker_channel_subscriptions(q->context.broker, channel, own, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        if (id_equal(own[i].queue, q->id) && !own[i].waiting && !own[i].suspended) {
            available->count++;
            available->moving |= consumer_is_making_progress(q->context.world, consumer);
            const ChannelInfo info = broker_channel_info(q->context.broker, channel);
            if (info.global_prefetch == 0 || info.unacked < info.global_prefetch) {
                available->idle = client;
            }
        }
    }
}

/* Messages are Ready, and the queue has no Unacked message whose ack would free a consumer. */
static bool check_stalled(const QueueDiagnosis *q) {
    AvailableConsumers available = {.idle = NO_ID(ClientId)};
    const uint32_t consumers = world_scenario(q->context.world)->instances.count;
    if (q->info.ready == 0 || q->info.unacked > 0) {
        return false;
    }
    for (ConsumerId id = {0}; id.index < consumers && !available.moving; id.index++) {
        add_if_available(&available, q, id);
    }
    if (available.count == 0 || available.moving) {
        return false;
    }
    TextSubject subject = q->context.subject;
    subject.count = q->info.ready;
    subject.client = available.idle;
    diagnosis_add_about(
        &q->context, &subject,
        id_valid(available.idle) ? DIAGNOSIS_NOT_SENDING : DIAGNOSIS_PREFETCH_USED_ELSEWHERE, NULL);
    add_dropped_count(q);
    return diagnosis_set_status(&q->context, "stuck", TONE_HARM);
}

static bool check_backlog(const QueueDiagnosis *q) {
    if (q->info.ready == 0) {
        return false;
    }
    diagnosis_add_counted(&q->context, DIAGNOSIS_BACKLOG, q->info.ready);
    return diagnosis_set_status(&q->context, "backlog", TONE_PLAIN);
}

static bool check_delayed(const QueueDiagnosis *q) {
    MessageCopy first;
    if (broker_queue_copies(q->context.broker, q->id, COPY_DELAYED, &first, 1) == 0) {
        return false;
    }
    if (first.due_us == NEVER) {
        diagnosis_add_counted(&q->context, DIAGNOSIS_HELD_DEAD_LETTERS, q->info.delayed);
    } else {
        diagnosis_add_counted(&q->context, DIAGNOSIS_DELAYING, q->info.delayed);
        diagnosis_add_countdown(&q->context, DIAGNOSIS_NEXT_RETRY, first.due_us);
    }
    return diagnosis_set_status(&q->context, "delaying", TONE_PLAIN);
}

void diagnose_queue(Diagnosis *out, const World *world, QueueId queue, Micros now_us) {
    QueueDiagnosis q = {
        .context = diagnosis_begin(out, world, now_us),
        .id = queue,
        .info = broker_queue_info(world_broker(world), queue),
        .counters = world_queue_counters(world, queue),
    };
    q.context.subject.queue = queue;
    if (!(check_gone(&q) || check_loop(&q) || check_no_consumer(&q) || check_stuck(&q) ||
          check_stalled(&q) || check_dropped(&q) || check_backlog(&q) || check_delayed(&q))) {
        const bool flowing = q.info.total > 0;
        diagnosis_set_status(&q.context, flowing ? "flowing" : "empty",
                             flowing ? TONE_GOOD : TONE_PLAIN);
    }
    diagnosis_end(&q.context);
}
