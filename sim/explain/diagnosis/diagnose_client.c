/* The checks go in this order: the process, its connection, its subscription, its handlers. */
#include <string.h>

#include "base/min_max.h"
#include "explain/diagnosis/diagnose_publisher.h"

#define SLOW_ACK_US (3 * SECOND)

/* The process and its connection */

/* Says when the client comes back, or that it does not. */
static void add_resumption(const DiagnosisContext *context, const ClientView *view,
                           DiagnosisSentence later, DiagnosisSentence never) {
    text_add_client_fact(context->text, &context->subject, view->situation);
    if (view->resumes_us != NEVER) {
        diagnosis_add_countdown(context, later, view->resumes_us);
        return;
    }
    if (view->awaits_start) {
        diagnosis_add(context, DIAGNOSIS_AWAITS_START, NULL);
        return;
    }
    const bool ended = view->state == CLIENT_CRASHED || view->state == CLIENT_STOPPED;
    if (!ended && client_is_real(context->subject.scenario, context->subject.client)) {
        return; /* only its own code knows what it does next */
    }
    if (!context->out->changes_nothing) {
        context->out->advice = ended ? ADVICE_NOBODY_RESTARTS : ADVICE_NOBODY_RECONNECTS;
    }
    diagnosis_add(context, never, NULL);
}

/* {time} is when the client came into its state. For a consumer, `repeats` gives the count. */
static void add_state(const DiagnosisContext *context, const ClientView *view,
                      DiagnosisSentence sentence, MetricField repeats) {
    TextSubject subject = context->subject;
    ConsumerId consumer;
    if (repeats != METRIC_FIELD_COUNT &&
        client_as_consumer(subject.scenario, subject.client, &consumer)) {
        const uint64_t count = metric_count(context, repeats, consumer.index);
        subject.count = MAX(count, 1);
    }
    diagnosis_add_about(context, &subject, sentence,
                        &(TextValues){.time = time_describe_rounded(view->since_us).text,
                                      .code = digits_of(view->close.reply_code).text,
                                      .error = error_summary(view->close)});
}

static bool diagnose_crashed(const DiagnosisContext *context, const ClientView *view) {
    const bool out_of_memory = view->ended_by == DISCONNECT_BUFFER_LIMIT;
    add_state(context, view, out_of_memory ? DIAGNOSIS_OUT_OF_MEMORY : DIAGNOSIS_CRASHED,
              METRIC_CONSUMER_CRASHES);
    if (!out_of_memory &&
        is_stopped_for_ready(context->subject.scenario, context->subject.client)) {
        diagnosis_add(context, DIAGNOSIS_STOPPED_FOR_READY, NULL);
        return diagnosis_set_advice(context, "crashed", TONE_HARM,
                                    context->out->changes_nothing ? ADVICE_NONE
                                                                  : ADVICE_SCALES_ON_READY);
    }
    add_resumption(context, view, DIAGNOSIS_WILL_RESTART, DIAGNOSIS_NEVER_RESTARTS);
    return diagnosis_set_advice(context, "crashed", TONE_HARM,
                                out_of_memory ? ADVICE_NO_PREFETCH : context->out->advice);
}

static bool diagnose_disconnected(const DiagnosisContext *context, const ClientView *view) {
    const bool may_fail = view->partitioned || !broker_running(context->broker);
    add_state(context, view,
              client_closed_by_error(view) ? DIAGNOSIS_CONNECTION_ERROR : DIAGNOSIS_DISCONNECTED,
              METRIC_FIELD_COUNT);
    add_resumption(context, view,
                   may_fail ? DIAGNOSIS_WILL_TRY_TO_RECONNECT : DIAGNOSIS_WILL_RECONNECT,
                   view->partitioned ? DIAGNOSIS_STILL_PARTITIONED : DIAGNOSIS_NEVER_RECONNECTS);
    return diagnosis_set_status(context, "disconnected", TONE_HARM);
}

static bool diagnose_closed_channel(const DiagnosisContext *context, const ClientView *view) {
    add_state(context, view,
              reply_is_error(view->close) ? DIAGNOSIS_CHANNEL_ERROR : DIAGNOSIS_CHANNEL_CLOSED,
              METRIC_CONSUMER_CHANNEL_ERRORS);
    add_resumption(context, view, DIAGNOSIS_WILL_REOPEN, DIAGNOSIS_NEVER_REOPENS);
    if (advice_for_close(view->close) != ADVICE_NONE) {
        context->out->changes_nothing = false;
        context->out->advice = advice_for_close(view->close);
    }
    return diagnosis_set_status(context, "channel closed", TONE_HARM);
}

static bool check_cancelled_with_unacked(const DiagnosisContext *context, const ClientView *view) {
    ConsumerId consumer;
    TextSubject subject = context->subject;
    if (!client_as_consumer(world_scenario(context->world), subject.client, &consumer) ||
        consumer_is_making_progress(context->world, consumer)) {
        return false;
    }
    subject.count = metric_count(context, METRIC_CONSUMER_UNACKED, consumer.index);
    subject.message = broker_channel_info(context->broker, view->channel).oldest.message.id;
    if (subject.count == 0) {
        return false;
    }
    diagnosis_add_about(context, &subject, DIAGNOSIS_CANCELLED_WITH_UNACKED,
                        &(TextValues){.time = time_describe_rounded(view->since_us).text});
    return diagnosis_set_advice(context, "cancelled", TONE_HARM, ADVICE_CANCEL_KEEPS_UNACKED);
}

static bool check_paused(const DiagnosisContext *context) {
    ConsumerId consumer;
    if (!client_as_consumer(world_scenario(context->world), context->subject.client, &consumer)) {
        return false;
    }
    const Micros until_us = world_consumer(context->world, consumer).paused_until_us;
    if (until_us == 0 || until_us < context->now_us) {
        return false;
    }
    diagnosis_add(context, DIAGNOSIS_PAUSED, NULL);
    diagnosis_add_countdown(context, DIAGNOSIS_WILL_RESUBSCRIBE, until_us);
    return diagnosis_set_status(context, "paused", TONE_WARNING);
}

static bool check_state(const DiagnosisContext *context, const ClientView *view) {
    switch (view->state) {
    case CLIENT_NOT_STARTED:
        if (view->resumes_us == NEVER) {
            diagnosis_add(context, DIAGNOSIS_NOT_STARTED, NULL);
        } else if (view->resumes_us > context->now_us) {
            diagnosis_add(context, DIAGNOSIS_STARTS_AT,
                          &(TextValues){.time = time_describe(view->resumes_us).text});
        }
        return diagnosis_set_status(context, "not started", TONE_PLAIN);
    case CLIENT_CRASHED:
        return diagnose_crashed(context, view);
    case CLIENT_STOPPED:
        if (client_is_guest(context->subject.scenario, context->subject.client)) {
            add_state(context, view, DIAGNOSIS_GUEST_LEFT, METRIC_FIELD_COUNT);
            return diagnosis_set_status(context, "disconnected", TONE_PLAIN);
        }
        add_state(context, view, DIAGNOSIS_EXITED, METRIC_FIELD_COUNT);
        add_resumption(context, view, DIAGNOSIS_WILL_RESTART, DIAGNOSIS_NEVER_RESTARTS);
        return diagnosis_set_status(context, "stopped", TONE_PLAIN);
    case CLIENT_DISCONNECTED:
        return diagnose_disconnected(context, view);
    case CLIENT_CHANNEL_CLOSED:
        return diagnose_closed_channel(context, view);
    case CLIENT_CANCELLED:
        if (check_paused(context) || check_cancelled_with_unacked(context, view)) {
            return true;
        }
        add_state(context, view, DIAGNOSIS_CANCELLED, METRIC_FIELD_COUNT);
        add_resumption(context, view, DIAGNOSIS_WILL_RESUBSCRIBE, DIAGNOSIS_NEVER_RESUBSCRIBES);
        return diagnosis_set_status(context, "cancelled", TONE_WARNING);
    case CLIENT_CONNECTED:
        return check_paused(context);
    case CLIENT_DRAINING:
        break;
    }
    return false;
}

static bool works_until(const DiagnosisContext *context, ConsumerId consumer, Micros until_us) {
    DeliveryView held[SAMPLE_SIZE];
    const uint32_t count = world_client_deliveries(context->world, consumer, held, SAMPLE_SIZE);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        seen += held[i].state == DELIVERY_RUNNING && held[i].work_until_us < until_us;
    }
    return seen < world_consumer(context->world, consumer).running;
}

/* Work that blocks heartbeats does no harm if it ends before the heartbeat timeout. */
static bool will_miss_heartbeats(const DiagnosisContext *context, const ClientView *view) {
    const Scenario *scenario = world_scenario(context->world);
    const char *shared = client_connection(scenario, context->subject.client);
    ConsumerId id = {0};
    if (!shared) {
        return client_as_consumer(scenario, context->subject.client, &id) &&
               works_until(context, id, view->heartbeat_ends_us);
    }
    for (; id.index < scenario->instances.count; id.index++) {
        const ConsumerSpec *spec = scenario->instances.items[id.index].spec;
        if (spec->work_blocks_heartbeats && spec->client.connection &&
            strcmp(spec->client.connection, shared) == 0 &&
            works_until(context, id, view->heartbeat_ends_us)) {
            return true;
        }
    }
    return false;
}

static bool check_heartbeats(const DiagnosisContext *context, const ClientView *view,
                             const ChannelInfo *channel) {
    if (!view->partitioned &&
        (!view->io_blocked || (channel->open && !will_miss_heartbeats(context, view)))) {
        return false;
    }
    diagnosis_add(context, view->partitioned ? DIAGNOSIS_PARTITIONED : DIAGNOSIS_BLOCKS_HEARTBEATS,
                  NULL);
    if (!channel->open) {
        diagnosis_add(context, DIAGNOSIS_WAS_DISCONNECTED, NULL);
    } else if (view->heartbeat_ends_us != NEVER) {
        diagnosis_add_countdown(context,
                                view->partitioned ? DIAGNOSIS_MAY_BE_DISCONNECTED
                                                  : DIAGNOSIS_WILL_BE_DISCONNECTED,
                                view->heartbeat_ends_us);
    } else if (view->partitioned) {
        diagnosis_add(context, DIAGNOSIS_STILL_SEEMS_CONNECTED, NULL);
    }
    return diagnosis_set_advice(context, view->partitioned ? "partitioned" : "unresponsive",
                                channel->open ? TONE_WARNING : TONE_HARM,
                                view->partitioned ? ADVICE_NONE : ADVICE_BLOCKED_HEARTBEATS);
}

static bool check_connection(const DiagnosisContext *context, const ClientView *view,
                             const ChannelInfo *channel) {
    if (check_heartbeats(context, view, channel)) {
        return true;
    }
    if (!channel->open) {
        diagnosis_add(context, DIAGNOSIS_CLOSE_IS_ON_ITS_WAY, NULL);
        return diagnosis_set_status(context, "closing", TONE_WARNING);
    }
    if (channel->blocked) {
        diagnosis_add(context, channel->unacked > 0 ? DIAGNOSIS_ACKS_BLOCKED : DIAGNOSIS_BLOCKED,
                      NULL);
        return diagnosis_set_advice(context, "blocked", TONE_HARM,
                                    channel->unacked > 0 ? ADVICE_MEMORY_ALARM : ADVICE_NONE);
    }
    return false;
}

/* A consumer */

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

static void diagnose_consumer(const DiagnosisContext *context, ConsumerId id,
                              const ClientView *client) {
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

/* Any client */

/* Whether any message is waiting for this client. */
static bool is_needed(const DiagnosisContext *context, ClientTarget target) {
    if (target.kind == CLIENT_PUBLISHER) {
        return publisher_has_work(context, (PublisherId){target.first});
    }
    ARRAY_EACH (const WireStep, step,
                &world_scenario(context->world)->instances.items[target.first].setup) {
        const bool consumes = step->op == WIRE_METHOD && (step->method == METHOD_BASIC_CONSUME ||
                                                          step->method == METHOD_BASIC_GET);
        const QueueId queue =
            consumes ? broker_find_queue(context->broker, step->request.queue) : NO_ID(QueueId);
        if (consumes && (!id_valid(queue) || broker_queue_info(context->broker, queue).total > 0)) {
            return true;
        }
    }
    return false;
}

static void run_client_checks(const DiagnosisContext *context, ClientId client) {
    const World *world = context->world;
    const ClientView view = world_client(world, client);
    const ClientTarget target = client_target(world_scenario(world), client);
    const PublisherId publisher = {target.first};
    context->out->changes_nothing = view.state != CLIENT_CONNECTED &&
                                    view.state != CLIENT_DRAINING && !is_needed(context, target);
    if (check_state(context, &view)) {
        if (target.kind == CLIENT_PUBLISHER) {
            diagnosis_add_unsent_work(context, publisher);
        }
        return;
    }
    const ChannelInfo channel = broker_channel_info(context->broker, view.channel);
    if (check_connection(context, &view, &channel)) {
        return;
    }
    if (target.kind == CLIENT_PUBLISHER) {
        diagnose_publisher(context, publisher);
    } else {
        diagnose_consumer(context, (ConsumerId){target.first}, &view);
    }
}

/* A loss is always reported. It also sets the status, unless there is a warning already. */
static void add_losses(const DiagnosisContext *context, ClientId client) {
    const Diagnosis found = *context->out;
    const bool keeps_status =
        found.tone >= TONE_WARNING || world_client(context->world, client).state == CLIENT_STOPPED;
    if (!check_losses(context, client)) {
        return;
    }
    context->out->changes_nothing = false;
    if (keeps_status) {
        diagnosis_set_status(context, found.status, found.tone);
    }
}

void diagnose_client(Diagnosis *out, const World *world, ClientId client, Micros now_us) {
    DiagnosisContext context = diagnosis_begin(out, world, now_us);
    context.subject.client = client;
    run_client_checks(&context, client);
    add_losses(&context, client);
    diagnosis_end(&context);
}
