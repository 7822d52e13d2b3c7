#include <inttypes.h>
#include <string.h>

#include "explain/diagnosis/shared_checks.h"

typedef struct {
    DiagnosisContext context;
    QueueId id;
    QueueInfo info;
    QueueCounters tally;
} QueueDiagnosis;

/* An engineer's next question is which of the places that can set it is in force. */
static void say_limit(const QueueDiagnosis *q) {
    QueueSetting limit;
    if (!queue_setting(&q->context.subject, "delivery-limit", &limit)) {
        return;
    }
    text_format(q->context.text, " of %" PRId64, limit.value.integer);
    if (limit.source == SOURCE_POLICY) {
        text_format(q->context.text, " (policy %s)", limit.policy);
    } else {
        text_add(q->context.text,
                 limit.source == SOURCE_ARGUMENT ? " (an argument)" : " (the default)");
    }
}

static bool exchange_is_declared(const Scenario *scenario, const char *name) {
    ARRAY_EACH (const MethodArguments, exchange, &scenario->exchanges) {
        if (strcmp(exchange->exchange, name) == 0) {
            return true;
        }
    }
    return !*name || starts_with(name, "amq.");
}

/* Why the dead-letter exchange did not save it. */
static void say_dead_end(const QueueDiagnosis *q, const LostCopy *dropped) {
    QueueSetting exchange;
    if (!reason_dead_letters(dropped->reason)) {
        return;
    }
    if (!queue_setting(&q->context.subject, "dead-letter-exchange", &exchange)) {
        text_add(q->context.text, " No dead-letter exchange.");
    } else if (dropped->dead_end == DEAD_LETTER_NO_ROUTE &&
               !exchange_is_declared(world_scenario(q->context.world), exchange.value.string)) {
        text_format(q->context.text, " The exchange %s is not declared.", exchange.value.string);
    } else {
        text_format(q->context.text, " %s", dead_letter_failure_text(dropped->dead_end));
    }
}

/* A loss is never left out, whatever else is wrong. */
static void mention_dropped(const QueueDiagnosis *q) {
    if (q->tally.dropped > 0) {
        text_add_sentence_about(q->context.text, &q->context.subject, "Has dropped %s.",
                                count_describe(q->tally.dropped).text);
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
    if (q->tally.dropped == 0) {
        return false;
    }
    LostCopy latest[LOST_COPY_SAMPLE];
    const uint32_t count = world_lost_copies(q->context.world, latest, LOST_COPY_SAMPLE);
    const LostCopy *last = latest;
    while (last < latest + count && !(last->fate == FATE_DROPPED && id_equal(last->queue, q->id))) {
        last++;
    }
    if (last == latest + count) {
        mention_dropped(q);
        return diagnosis_set_status(&q->context, "lost messages", TONE_HARM);
    }
    TextSubject subject = q->context.subject;
    subject.message = last->message;
    subject.count = q->tally.dropped;
    text_add_sentence_about(q->context.text, &subject, "Dropped {message}{:|. Latest:} %s",
                            reason_clause(last->reason));
    if (last->reason == REASON_DELIVERY_LIMIT) {
        say_limit(q);
    }
    text_add(q->context.text, ".");
    say_dead_end(q, last);
    return diagnosis_set_advice(&q->context, "lost messages", TONE_HARM, advice_for_drop(q, last));
}

static bool check_gone(const QueueDiagnosis *q) {
    if (!broker_running(q->context.broker)) {
        text_add(q->context.text, "The broker is not running.");
        check_dropped(q);
        return diagnosis_set_status(&q->context, "broker down", TONE_HARM);
    }
    if (q->info.exists) {
        return false;
    }
    text_add(q->context.text, "No longer exists.");
    check_dropped(q);
    return diagnosis_set_status(&q->context, "deleted",
                                q->tally.dropped > 0 ? TONE_HARM : TONE_WARNING);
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

static bool is_coming_back(const World *world, ConsumerId consumer) {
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
    /* With no consumer and no timer, one that used to loop has come to rest. */
    if (count > 0 && state == COPY_READY && q->info.consumers == 0 && copies[0].due_us == NEVER &&
        !any_consumer(q, is_coming_back)) {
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
        text_format(q->context.text, " %s more are Ready.", count_describe(q->info.ready).text);
    }
    mention_dropped(q);
    return true;
}

/* Only the head of a queue expires. */
static bool check_expiry(const QueueDiagnosis *q, const MessageCopy *first, uint32_t count) {
    if (q->info.expires_us < first->due_us) {
        diagnosis_add_forecast(&q->context,
                               "Unused, it will be deleted in %s, with the messages in it.",
                               time_until(&q->context, q->info.expires_us).text);
        return diagnosis_set_status(&q->context, "expiring", TONE_WARNING);
    }
    if (first->due_us == NEVER) {
        return false;
    }
    diagnosis_add_forecast(&q->context, "The head expires in %s.",
                           time_until(&q->context, first->due_us).text);
    for (const MessageCopy *copy = first; copy < first + count; copy++) {
        if (copy->due_us < q->context.now_us) {
            TextSubject subject = q->context.subject;
            subject.message = copy->message.id;
            text_add_sentence_about(q->context.text, &subject,
                                    "{Message} is past its TTL, and waits behind it.");
            return diagnosis_set_advice(&q->context, "head of line", TONE_WARNING,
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
        text_add_about(q->context.text, &subject,
                       "{Message} {is|are} Ready, and nobody is subscribed.");
        /* A queue for parking has no consumer by design, and one may simply start later. */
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
    text_add_about(q->context.text, &subject, "%s Unacked, and no acks. {Held for|Oldest:} %s.",
                   count_describe(q->info.unacked).text,
                   time_describe_rounded(q->context.now_us - oldest.since_us).text);
    mention_dropped(q);
    return diagnosis_set_status(&q->context, "stuck", q->info.ready > 0 ? TONE_HARM : TONE_WARNING);
}

/* The clients that a queue could send to now, if they had room. */
typedef struct {
    uint32_t count;
    bool moving;
    ClientId idle; /* one that has room, or none */
} AvailableConsumers;

static void add_taker(AvailableConsumers *takers, const QueueDiagnosis *q, ConsumerId consumer) {
    const ClientId client = client_of_consumer(world_scenario(q->context.world), consumer);
    const ChannelId channel = world_client(q->context.world, client).channel;
    SubscriptionInfo own[SAMPLE_SIZE];
    const uint32_t count =
        broker_channel_subscriptions(q->context.broker, channel, own, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        if (id_equal(own[i].queue, q->id) && !own[i].waiting && !own[i].suspended) {
            takers->count++;
            takers->moving |= consumer_is_making_progress(q->context.world, consumer);
            const ChannelInfo info = broker_channel_info(q->context.broker, channel);
            if (info.global_prefetch == 0 || info.unacked < info.global_prefetch) {
                takers->idle = client;
            }
        }
    }
}

/* Messages are Ready, and no ack of this queue's is awaited that would set them going. */
static bool check_stalled(const QueueDiagnosis *q) {
    AvailableConsumers takers = {.idle = NO_ID(ClientId)};
    const uint32_t consumers = world_scenario(q->context.world)->instances.count;
    if (q->info.ready == 0 || q->info.unacked > 0) {
        return false;
    }
    for (ConsumerId id = {0}; id.index < consumers && !takers.moving; id.index++) {
        add_taker(&takers, q, id);
    }
    if (takers.count == 0 || takers.moving) {
        return false;
    }
    TextSubject subject = q->context.subject;
    subject.count = q->info.ready;
    subject.client = takers.idle;
    text_add_about(
        q->context.text, &subject,
        id_valid(takers.idle)
            ? "%s {is|are} Ready and {client} has room, but the queue sends it nothing."
            : "%s {is|are} Ready. Unacked deliveries from other queues take up the prefetch.",
        count_describe(q->info.ready).text);
    mention_dropped(q);
    return diagnosis_set_status(&q->context, "stuck", TONE_HARM);
}

static bool check_backlog(const QueueDiagnosis *q) {
    if (q->info.ready == 0) {
        return false;
    }
    TextSubject subject = q->context.subject;
    subject.count = q->info.ready;
    text_add_about(q->context.text, &subject,
                   "%s {waits|wait} for a consumer with room. %s arrived, %s acked.",
                   count_describe(q->info.ready).text, count_describe(q->tally.enqueued).text,
                   count_describe(q->tally.acked).text);
    return diagnosis_set_status(&q->context, "backlog", TONE_PLAIN);
}

static bool check_delayed(const QueueDiagnosis *q) {
    MessageCopy first;
    if (broker_queue_copies(q->context.broker, q->id, COPY_DELAYED, &first, 1) == 0) {
        return false;
    }
    text_format(q->context.text, "Holds %s back", count_describe(q->info.delayed).text);
    if (first.due_us == NEVER) {
        text_add(q->context.text, ", which no dead-letter queue has taken.");
    } else {
        text_add(q->context.text, ".");
        diagnosis_add_forecast(&q->context, "The next retry is in %s.",
                               time_until(&q->context, first.due_us).text);
    }
    return diagnosis_set_status(&q->context, "delaying", TONE_PLAIN);
}

void diagnose_queue(Diagnosis *out, const World *world, QueueId queue, Micros now_us) {
    QueueDiagnosis q = {
        .context = diagnosis_begin(out, world, now_us),
        .id = queue,
        .info = broker_queue_info(world_broker(world), queue),
        .tally = world_queue_counters(world, queue),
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
