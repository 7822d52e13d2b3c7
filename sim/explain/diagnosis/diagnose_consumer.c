#include "explain/diagnosis/diagnose_consumer.h"

#include "base/min_max.h"

#define SLOW_ACK_US (3 * SECOND)

typedef struct {
    DiagnosisContext context;
    ConsumerId id;
    const ConsumerSpec *spec;
    ConsumerView view;
    ChannelInfo channel;
    SubscriptionInfo subscriptions[SAMPLE_SIZE];
    uint32_t subscription_count;
    uint32_t prefetch_limit; /* how many it may hold unacked; 0 for any number */
    DeliveryView held[SAMPLE_SIZE];
    uint32_t held_count;
} ConsumerDiagnosis;

static uint32_t find_prefetch_limit(const ConsumerDiagnosis *c) {
    uint32_t sum = 0;
    bool limited = c->subscription_count < SAMPLE_SIZE;
    for (uint32_t i = 0; i < c->subscription_count; i++) {
        sum += c->subscriptions[i].prefetch;
        limited &= c->subscriptions[i].prefetch > 0 && !c->subscriptions[i].no_ack;
    }
    const uint32_t global = c->channel.global_prefetch;
    return limited && (global == 0 || sum < global) ? sum : global;
}

static bool is_full(const ConsumerDiagnosis *c) {
    return c->prefetch_limit > 0 && c->channel.unacked >= c->prefetch_limit;
}

static void add_ack_timeout(const ConsumerDiagnosis *c) {
    if (c->channel.unacked > 0 && c->channel.timeout_us != NEVER) {
        diagnosis_add_countdown(&c->context,
                                c->channel.overdue_us < c->context.now_us
                                    ? DIAGNOSIS_NEXT_TIMEOUT_CHECK
                                    : DIAGNOSIS_ACK_TIMEOUT_IN,
                                c->channel.timeout_us);
    }
}

static bool check_overdue(const ConsumerDiagnosis *c) {
    if (c->channel.unacked == 0 || c->channel.timeout_us == NEVER ||
        c->channel.overdue_us >= c->context.now_us) {
        return false;
    }
    TextSubject subject = c->context.subject;
    subject.message = c->channel.oldest.message.id;
    const TimeText held = time_describe_rounded(c->context.now_us - c->channel.oldest.since_us);
    diagnosis_add_about(&c->context, &subject, DIAGNOSIS_HAS_HELD,
                        &(TextValues){.time = held.text});
    add_ack_timeout(c);
    return diagnosis_set_advice(&c->context, "overdue", TONE_WARNING, ADVICE_ACK_TIMEOUT);
}

/* A real program's handler cannot be seen. It may be slow, or it may have forgotten the ack, so
 * this says only what the broker knows. */
static bool check_real_and_slow(const ConsumerDiagnosis *c) {
    const Micros held_us = c->context.now_us - c->channel.oldest.since_us;
    if (c->channel.unacked == 0 || held_us < SLOW_ACK_US ||
        !client_is_real(c->context.subject.scenario, c->context.subject.client)) {
        return false;
    }
    TextSubject subject = c->context.subject;
    subject.message = c->channel.oldest.message.id;
    diagnosis_add_about(
        &c->context, &subject, DIAGNOSIS_HAS_HELD,
        &(TextValues){.time = time_describe_rounded(held_us - held_us % SECOND).text});
    if (is_full(c)) {
        diagnosis_add_forecast(&c->context, DIAGNOSIS_GETS_NOTHING_MORE, NULL);
    }
    if (c->channel.timeout_us == NEVER) {
        diagnosis_add_forecast(&c->context, DIAGNOSIS_NO_ACK_TIMEOUT, NULL);
    }
    add_ack_timeout(c);
    return diagnosis_set_status(&c->context, is_full(c) ? "prefetch full" : "no ack yet",
                                TONE_WARNING);
}

static bool check_hung(const ConsumerDiagnosis *c) {
    if (c->view.hung == 0) {
        return false;
    }
    TextSubject subject = c->context.subject;
    subject.count = c->view.hung;
    for (uint32_t i = 0; i < c->held_count; i++) {
        if (c->held[i].state == DELIVERY_HUNG) {
            subject.message = c->held[i].message.id;
        }
    }
    diagnosis_add_about(&c->context, &subject, DIAGNOSIS_HUNG, NULL);
    if (hang_will_end(c->context.world, c->id)) {
        diagnosis_add_forecast(
            &c->context, DIAGNOSIS_HANDLER_TIMEOUT,
            &(TextValues){.time = time_describe(c->spec->handler_timeout_us).text});
    } else {
        add_ack_timeout(c);
    }
    return diagnosis_set_advice(&c->context, "hung", TONE_HARM, ADVICE_HUNG_HANDLER);
}

static bool check_abandoned(const ConsumerDiagnosis *c) {
    if (c->view.abandoned == 0 || c->channel.unacked == 0) {
        return false;
    }
    AdviceId advice = ADVICE_FORGOTTEN_ACK;
    for (uint32_t i = 0; i < c->held_count; i++) {
        if (c->held[i].state == DELIVERY_ABANDONED && c->held[i].threw) {
            advice = ADVICE_THROW_LEAVES_UNACKED;
        }
    }
    const ClientSituation situation =
        advice == ADVICE_FORGOTTEN_ACK ? SITUATION_ACK : SITUATION_EXCEPTION;
    if (!is_full(c) || c->view.abandoned < c->channel.unacked) {
        diagnosis_add_counted(&c->context, DIAGNOSIS_NOT_ACKING, c->view.abandoned);
        text_add_client_fact(c->context.text, &c->context.subject, situation);
        return diagnosis_set_advice(&c->context, "not acking", TONE_WARNING, advice);
    }
    const bool has_acked = metric_count(&c->context, METRIC_CONSUMER_ACKED, c->id.index) > 0;
    diagnosis_add(&c->context,
                  has_acked ? DIAGNOSIS_FULL_OF_UNACKED : DIAGNOSIS_FULL_AND_NEVER_ACKED,
                  &(TextValues){.number = count_describe(c->prefetch_limit).text});
    text_add_client_fact(c->context.text, &c->context.subject, situation);
    diagnosis_add_forecast(&c->context, DIAGNOSIS_GETS_NOTHING_MORE, NULL);
    return diagnosis_set_advice(&c->context, "prefetch full", TONE_HARM, advice);
}

static bool check_batch(const ConsumerDiagnosis *c) {
    const uint32_t size = c->spec->batch_size;
    if (c->view.running > 0 || c->view.buffered == 0 || c->view.buffered >= size) {
        return false;
    }
    const TextSubject subject = text_subject_with_count(c->context.subject, c->view.buffered);
    diagnosis_add_about(&c->context, &subject,
                        is_full(c) ? DIAGNOSIS_BATCH_OVER_PREFETCH : DIAGNOSIS_BATCH_NOT_FULL,
                        &(TextValues){.size = count_describe(size).text,
                                      .number = count_describe(c->prefetch_limit).text});
    if (c->view.flush_us != NEVER) {
        diagnosis_add_countdown(&c->context, DIAGNOSIS_BATCH_WILL_RUN, c->view.flush_us);
        return diagnosis_set_status(&c->context, "batching",
                                    is_full(c) ? TONE_WARNING : TONE_PLAIN);
    }
    diagnosis_add_forecast(&c->context, DIAGNOSIS_BATCH_HAS_NO_TIMER, NULL);
    return is_full(c) ? diagnosis_set_advice(&c->context, "batch stuck", TONE_HARM,
                                             ADVICE_BATCH_OVER_PREFETCH)
                      : diagnosis_set_status(&c->context, "batching", TONE_WARNING);
}

static bool check_stale(const ConsumerDiagnosis *c) {
    const ChannelId channel =
        world_client(c->context.subject.world, c->context.subject.client).channel;
    for (uint32_t i = 0; i < c->held_count; i++) {
        const DeliveryView *held = &c->held[i];
        if (!held->settled && held->state == DELIVERY_RUNNING &&
            (held->stale ||
             broker_tag_is_orphaned(c->context.broker, channel, held->delivery_tag))) {
            TextSubject subject = c->context.subject;
            subject.message = held->message.id;
            diagnosis_add_about(&c->context, &subject,
                                held->stale ? DIAGNOSIS_WORKS_FOR_CLOSED_CHANNEL
                                            : DIAGNOSIS_WORKS_ON_TAKEN_MESSAGE,
                                NULL);
            return diagnosis_set_status(&c->context, "late handler", TONE_WARNING);
        }
    }
    return false;
}

static bool check_retrying(const ConsumerDiagnosis *c) {
    for (const DeliveryView *held = c->held; held < c->held + c->held_count; held++) {
        if (held->retry && held->step == held->retry && held->work_until_us != NEVER) {
            TextSubject subject = c->context.subject;
            subject.message = held->message.id;
            diagnosis_add_about(
                &c->context, &subject, DIAGNOSIS_RETRYING,
                &(TextValues){.number = count_describe(held->attempt).text,
                              .size = count_describe(held->retry->retry.attempts).text});
            diagnosis_add_countdown(&c->context, DIAGNOSIS_NEXT_ATTEMPT_IN, held->work_until_us);
            return diagnosis_set_status(&c->context, "retrying", TONE_WARNING);
        }
    }
    return false;
}

static bool check_held_loop(const ConsumerDiagnosis *c) {
    for (uint32_t i = 0; i < c->held_count; i++) {
        for (uint32_t j = 0; j < c->subscription_count; j++) {
            if (check_looping(&c->context, c->subscriptions[j].queue, c->held[i].message,
                              c->held[i].redelivered)) {
                return true;
            }
        }
    }
    return false;
}

static bool check_buffer(const ConsumerDiagnosis *c) {
    const uint64_t at_once = (uint64_t)c->spec->concurrency * c->spec->batch_size;
    if (c->view.buffered <= at_once || (c->spec->prefetch > 0 && !c->spec->auto_ack) ||
        (is_full(c) && c->prefetch_limit < QUORUM_PREFETCH)) {
        return false;
    }
    if (c->spec->auto_ack) {
        diagnosis_add_counted(&c->context, DIAGNOSIS_AUTO_ACKED_BUFFER, c->view.buffered);
        diagnosis_add_forecast(&c->context, DIAGNOSIS_CRASH_WOULD_LOSE_THEM, NULL);
    } else if (c->prefetch_limit == 0 || !c->spec->has_setup) {
        diagnosis_add_counted(&c->context, DIAGNOSIS_UNLIMITED_BUFFER, c->view.buffered);
        diagnosis_add_forecast(&c->context, DIAGNOSIS_OTHERS_CANNOT_GET_THEM, NULL);
    } else {
        return false;
    }
    return diagnosis_set_advice(&c->context, "holds too many", TONE_WARNING, ADVICE_NO_PREFETCH);
}

/* A client that reopens its channel after each error looks healthy between the errors. */
static bool check_past_errors(const ConsumerDiagnosis *c, CloseReply close, uint64_t fewest) {
    const uint64_t errors = metric_count(&c->context, METRIC_CONSUMER_CHANNEL_ERRORS, c->id.index);
    if (errors < fewest || !reply_is_error(close)) {
        return false;
    }
    const TextSubject subject = text_subject_with_count(c->context.subject, errors);
    diagnosis_add_about(
        &c->context, &subject, DIAGNOSIS_REPEATED_CHANNEL_ERRORS,
        &(TextValues){.code = digits_of(close.reply_code).text, .error = error_summary(close)});
    return diagnosis_set_advice(&c->context, "channel errors", TONE_WARNING,
                                advice_for_close(close));
}

static bool check_starved(const ConsumerDiagnosis *c, QueueId queue) {
    const ChannelId channel = broker_longest_holder(c->context.broker, queue);
    ConsumerId holder;
    TextSubject subject = c->context.subject;
    if (!id_valid(channel)) {
        return false;
    }
    subject.client = world_channel_client(c->context.world, channel);
    if (!client_as_consumer(world_scenario(c->context.world), subject.client, &holder)) {
        return false;
    }
    const ConsumerView view = world_consumer(c->context.world, holder);
    subject.count = view.buffered;
    if (view.buffered == 0 || view.running == 0) {
        return false;
    }
    diagnosis_add_about(&c->context, &subject, DIAGNOSIS_STARVED, NULL);
    return diagnosis_set_advice(&c->context, "gets no work", TONE_WARNING, ADVICE_UNEVEN_PREFETCH);
}

static bool check_subscriptions(const ConsumerDiagnosis *c) {
    if (c->subscription_count == 0 &&
        client_is_guest(c->context.subject.scenario, c->context.subject.client)) {
        return diagnosis_set_status(&c->context, "connected", TONE_PLAIN); /* it may only publish */
    }
    if (c->subscription_count == 0) {
        diagnosis_add(&c->context, DIAGNOSIS_NOT_SUBSCRIBED, NULL);
        return diagnosis_set_status(&c->context, "not consuming", TONE_WARNING);
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < c->subscription_count; i++) {
        if (c->subscriptions[i].suspended) {
            diagnosis_add(&c->context, DIAGNOSIS_SUSPENDED, NULL);
            return diagnosis_set_advice(&c->context, "suspended", TONE_HARM, ADVICE_ACK_TIMEOUT);
        }
        if (c->subscriptions[i].waiting) {
            waiting++;
        } else if (check_starved(c, c->subscriptions[i].queue)) {
            return true;
        }
    }
    if (waiting < c->subscription_count) {
        return false;
    }
    diagnosis_add(&c->context, DIAGNOSIS_ON_STANDBY, NULL);
    return diagnosis_set_status(&c->context, "on standby", TONE_PLAIN);
}

void diagnose_consumer(const DiagnosisContext *context, ConsumerId id, const ClientView *client) {
    ConsumerDiagnosis c = {
        .context = *context,
        .id = id,
        .spec = world_scenario(context->world)->instances.items[id.index].spec,
        .view = world_consumer(context->world, id),
        .channel = broker_channel_info(context->broker, client->channel),
    };
    c.subscription_count = broker_channel_subscriptions(context->broker, client->channel,
                                                        c.subscriptions, SAMPLE_SIZE);
    c.held_count = world_client_deliveries(context->world, id, c.held, SAMPLE_SIZE);
    c.prefetch_limit = find_prefetch_limit(&c);
    if (c.spec->by_hand && c.view.buffered > 0) {
        diagnosis_add(context, DIAGNOSIS_BY_HAND, NULL);
        diagnosis_set_status(context, "waits for you", TONE_PLAIN);
        return;
    }
    if (check_hung(&c) || check_abandoned(&c) || check_batch(&c) || check_stale(&c) ||
        check_overdue(&c) || check_retrying(&c) || check_held_loop(&c) ||
        check_past_errors(&c, client->close, 2) || check_real_and_slow(&c)) {
        return;
    }
    if (client->state == CLIENT_DRAINING) {
        diagnosis_add_forecast(context, DIAGNOSIS_DRAINING, NULL);
        diagnosis_set_status(context, "draining", TONE_PLAIN);
    } else if (c.view.held > 0) {
        (void)(check_buffer(&c) || diagnosis_set_status(context, "working", TONE_GOOD));
    } else if (consumer_is_making_progress(context->world, id)) {
        diagnosis_set_status(context, c.subscription_count > 0 ? "working" : "subscribing",
                             TONE_GOOD);
    } else if (!check_subscriptions(&c) && !check_past_errors(&c, client->close, 1)) {
        diagnosis_set_status(context, "idle", TONE_PLAIN);
    }
}
