/* The checks go in this order: the process, its connection, its subscription, its handlers. */
#include <string.h>

#include "base/min_max.h"
#include "explain/diagnosis/diagnose_consumer.h"
#include "explain/diagnosis/diagnose_publisher.h"
#include "world/external/output.h"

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

/* A real program that sleeps in its handler may not read its socket for a long time. */
static bool diagnose_closing(const DiagnosisContext *context, const ClientView *view) {
    const ClientId client = context->subject.client;
    if (client_is_real(context->subject.scenario, client) &&
        world_external(context->world, client).closing) {
        add_state(context, view, DIAGNOSIS_CLOSE_NOT_ANSWERED, METRIC_FIELD_COUNT);
        return diagnosis_set_advice(context, "closing", TONE_HARM, advice_for_close(view->close));
    }
    diagnosis_add(context, DIAGNOSIS_CLOSE_IS_ON_ITS_WAY, NULL);
    return diagnosis_set_status(context, "closing", TONE_WARNING);
}

static bool check_connection(const DiagnosisContext *context, const ClientView *view,
                             const ChannelInfo *channel) {
    if (check_heartbeats(context, view, channel)) {
        return true;
    }
    if (!channel->open) {
        return diagnose_closing(context, view);
    }
    if (channel->blocked) {
        diagnosis_add(context, channel->unacked > 0 ? DIAGNOSIS_ACKS_BLOCKED : DIAGNOSIS_BLOCKED,
                      NULL);
        return diagnosis_set_advice(context, "blocked", TONE_HARM,
                                    channel->unacked > 0 ? ADVICE_MEMORY_ALARM : ADVICE_NONE);
    }
    return false;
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
