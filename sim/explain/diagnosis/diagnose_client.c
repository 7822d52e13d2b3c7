/* The checks are tried from the outside in: the process, its link, its subscription, its handlers.
 */
#include <string.h>

#include "explain/diagnosis/shared_checks.h"

/* The process and its link */

static void say_comeback(const DiagnosisContext *context, const ClientView *view, const char *verb,
                         const char *otherwise) {
    if (view->resumes_us == NEVER) {
        const bool ended = view->state == CLIENT_CRASHED || view->state == CLIENT_STOPPED;
        if (!context->out->changes_nothing) {
            context->out->advice = ended ? ADVICE_NOBODY_RESTARTS : ADVICE_NOBODY_RECONNECTS;
        }
        text_format(context->text, " and %s.", otherwise);
    } else {
        text_add(context->text, ".");
        diagnosis_add_forecast(context, "%s in %s.", verb,
                               time_until(context, view->resumes_us).text);
    }
}

static void say_reconnection(const DiagnosisContext *context, const ClientView *view) {
    const bool hindered = view->partitioned || !broker_running(context->broker);
    say_comeback(context, view, hindered ? "Tries to reconnect" : "Reconnects",
                 view->partitioned ? "its link is still silent" : "nobody reopened it");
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
    text_add_about(
        context->text, &subject,
        "Its subscription was cancelled at %s, but it still holds {message} as Unacked. A cancel "
        "requeues nothing while the channel stays open.",
        time_describe_rounded(view->since_us).text);
    return diagnosis_set_advice(context, "cancelled", TONE_HARM, ADVICE_CANCEL_KEEPS_UNACKED);
}

static bool check_state(const DiagnosisContext *context, const ClientView *view) {
    const TimeText since = time_describe_rounded(view->since_us);
    switch (view->state) {
    case CLIENT_NOT_STARTED:
        if (view->resumes_us > context->now_us) {
            text_format(context->text, "Starts at %s.", time_describe(view->resumes_us).text);
        }
        return diagnosis_set_status(context, "not started", TONE_PLAIN);
    case CLIENT_CRASHED:
        text_format(context->text, "Crashed at %s%s", since.text,
                    view->ended_by == DISCONNECT_BUFFER_LIMIT
                        ? " (more deliveries than its memory holds)"
                        : "");
        say_comeback(context, view, "Restarts", "nothing restarts it");
        return diagnosis_set_advice(
            context, "crashed", TONE_HARM,
            view->ended_by == DISCONNECT_BUFFER_LIMIT ? ADVICE_NO_PREFETCH : context->out->advice);
    case CLIENT_STOPPED:
        text_format(context->text, "Exited at %s", since.text);
        say_comeback(context, view, "Restarts", "nothing restarts it");
        return diagnosis_set_status(context, "stopped", TONE_PLAIN);
    case CLIENT_DISCONNECTED:
        text_format(context->text, "Found its connection gone at %s", since.text);
        say_reconnection(context, view);
        return diagnosis_set_status(context, "disconnected", TONE_HARM);
    case CLIENT_CHANNEL_CLOSED:
        text_format(context->text, "The channel closed at %s", since.text);
        if (reply_is_error(view->close)) {
            text_format(context->text, " (%u, %s)", view->close.reply_code,
                        error_summary(view->close));
        }
        say_comeback(context, view, "Reopens", "nobody reopened it");
        if (advice_for_close(view->close) != ADVICE_NONE) {
            context->out->changes_nothing = false;
            context->out->advice = advice_for_close(view->close);
        }
        return diagnosis_set_status(context, "channel closed", TONE_HARM);
    case CLIENT_CANCELLED:
        if (check_cancelled_with_unacked(context, view)) {
            return true;
        }
        text_format(context->text, "Its subscription ended at %s", since.text);
        say_comeback(context, view, "Subscribes again", "nobody renewed it");
        return diagnosis_set_status(context, "cancelled", TONE_WARNING);
    case CLIENT_DRAINING:
    case CLIENT_CONNECTED:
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

/* Blocking work does no harm if it ends before the broker's patience does. */
static bool stays_deaf(const DiagnosisContext *context, const ClientView *view) {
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

static bool check_silence(const DiagnosisContext *context, const ClientView *view,
                          const ChannelInfo *channel) {
    if (!view->partitioned &&
        (!view->io_blocked || (channel->open && !stays_deaf(context, view)))) {
        return false;
    }
    text_add(context->text,
             view->partitioned ? "Its link is silent." : "Its work blocks its heartbeats.");
    if (!channel->open) {
        text_add(context->text, " The broker has dropped it.");
    } else if (view->heartbeat_ends_us != NEVER) {
        diagnosis_add_forecast(context,
                               view->partitioned
                                   ? "Unless it heals, the broker gives up on it in %s."
                                   : "The broker gives up on it in %s.",
                               time_until(context, view->heartbeat_ends_us).text);
    } else if (view->partitioned) {
        text_add(context->text, " The broker still counts it as alive.");
    }
    return diagnosis_set_advice(context, view->partitioned ? "partitioned" : "unresponsive",
                                channel->open ? TONE_WARNING : TONE_HARM,
                                view->partitioned ? ADVICE_NONE : ADVICE_BLOCKED_HEARTBEATS);
}

static bool check_link(const DiagnosisContext *context, const ClientView *view,
                       const ChannelInfo *channel) {
    if (check_silence(context, view, channel)) {
        return true;
    }
    if (!channel->open) {
        text_add(context->text, "The broker has closed its channel. The news is on its way.");
        return diagnosis_set_status(context, "closing", TONE_WARNING);
    }
    if (channel->blocked) {
        text_add(context->text,
                 channel->unacked > 0
                     ? "The memory alarm blocks its connection, so its acks go unread."
                     : "The memory alarm blocks its connection: nothing it sends is read.");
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
    uint32_t window; /* how many it may hold unacked; 0 for any number */
    DeliveryView held[SAMPLE_SIZE];
    uint32_t held_count;
} ConsumerDiagnosis;

static uint32_t find_window(const ConsumerDiagnosis *c) {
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
    return c->window > 0 && c->channel.unacked >= c->window;
}

static void say_timeout(const ConsumerDiagnosis *c) {
    if (c->channel.unacked > 0 && c->channel.timeout_us != NEVER) {
        diagnosis_add_forecast(&c->context,
                               c->channel.overdue_us < c->context.now_us
                                   ? "Overdue; the next check is in %s."
                                   : "Ack timeout in %s.",
                               time_until(&c->context, c->channel.timeout_us).text);
    }
}

/* A hung one says the same in its own diagnosis. */
static bool check_overdue(const ConsumerDiagnosis *c) {
    if (c->channel.unacked == 0 || c->channel.timeout_us == NEVER ||
        c->channel.overdue_us >= c->context.now_us) {
        return false;
    }
    TextSubject subject = c->context.subject;
    subject.message = c->channel.oldest.message.id;
    text_add_about(c->context.text, &subject, "Has held {message} for %s.",
                   time_describe_rounded(c->context.now_us - c->channel.oldest.since_us).text);
    say_timeout(c);
    return diagnosis_set_advice(&c->context, "overdue", TONE_WARNING, ADVICE_ACK_TIMEOUT);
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
    text_add_about(c->context.text, &subject,
                   "Hangs on {message}, while its connection looks healthy.");
    if (hang_will_end(c->context.world, c->id)) {
        diagnosis_add_forecast(&c->context, "Its handler times out after %s.",
                               time_describe(c->spec->handler_timeout_us).text);
    } else {
        say_timeout(c);
    }
    return diagnosis_set_advice(&c->context, "hung", TONE_HARM, ADVICE_HUNG_HANDLER);
}

static bool check_abandoned(const ConsumerDiagnosis *c) {
    Text *text = c->context.text;
    if (c->view.abandoned == 0 || c->channel.unacked == 0) {
        return false;
    }
    AdviceId advice = ADVICE_FORGOTTEN_ACK;
    for (uint32_t i = 0; i < c->held_count; i++) {
        if (c->held[i].state == DELIVERY_ABANDONED && c->held[i].threw) {
            advice = ADVICE_THROW_LEAVES_UNACKED;
        }
    }
    if (!is_full(c) || c->view.abandoned < c->channel.unacked) {
        text_format(text, "Its handler ended without settling %s %s Unacked.",
                    count_describe(c->view.abandoned).text,
                    c->view.abandoned == 1 ? "delivery, which stays" : "deliveries, which stay");
        return diagnosis_set_advice(&c->context, "not acking", TONE_WARNING, advice);
    }
    text_format(text, "Holds %u of %u", c->channel.unacked, c->window);
    if (metric_count(&c->context, METRIC_CONSUMER_ACKED, c->id.index) == 0) {
        text_add(text, " and has acked none.");
    } else {
        text_add(text, ", left unsettled by its handler.");
    }
    diagnosis_add_forecast(&c->context, "It gets nothing more until it acks.");
    return diagnosis_set_advice(&c->context, "prefetch full", TONE_HARM, advice);
}

static bool check_batch(const ConsumerDiagnosis *c) {
    const uint32_t size = c->spec->batch_size;
    if (c->view.running > 0 || c->view.buffered == 0 || c->view.buffered >= size) {
        return false;
    }
    text_format(c->context.text, "Has %u of a batch of %u", c->view.buffered, size);
    if (is_full(c)) {
        text_format(c->context.text, ", and prefetch %u allows no more", c->window);
    }
    text_add(c->context.text, ".");
    if (c->view.flush_us != NEVER) {
        diagnosis_add_forecast(&c->context, "Flushes in %s.",
                               time_until(&c->context, c->view.flush_us).text);
        return diagnosis_set_status(&c->context, "batching",
                                    is_full(c) ? TONE_WARNING : TONE_PLAIN);
    }
    diagnosis_add_forecast(&c->context, "No timer will flush it.");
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
            text_add_about(c->context.text, &subject, "Still works on {message}, %s.",
                           held->stale ? "from a channel that has died"
                                       : "which the broker no longer holds for it");
            return diagnosis_set_status(&c->context, "stale work", TONE_WARNING);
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
        (is_full(c) && c->window < QUORUM_PREFETCH)) {
        return false;
    }
    const CountText buffered = count_describe(c->view.buffered);
    if (c->spec->auto_ack) {
        text_format(c->context.text, "%s wait in its buffer, auto-acked.", buffered.text);
        diagnosis_add_forecast(&c->context, "A crash would lose them all.");
    } else if (c->window == 0 || !c->spec->has_setup) {
        text_format(c->context.text, "Its subscription has no prefetch, and %s wait in its buffer.",
                    buffered.text);
        diagnosis_add_forecast(&c->context, "No other consumer can get them.");
    } else {
        return false;
    }
    return diagnosis_set_advice(&c->context, "flooded", TONE_WARNING, ADVICE_NO_PREFETCH);
}

static void say_repeats(const DiagnosisContext *context, ConsumerId id, MetricField field,
                        const char *words) {
    const uint64_t count = metric_count(context, field, id.index);
    if (count > 1) {
        text_format(context->text, " That makes %s %s.", count_describe(count).text, words);
    }
}

/* A client that reopens its channel after each error looks well in between. */
static bool check_past_errors(const ConsumerDiagnosis *c, CloseReply close, uint64_t fewest) {
    const uint64_t errors = metric_count(&c->context, METRIC_CONSUMER_CHANNEL_ERRORS, c->id.index);
    if (errors < fewest || !reply_is_error(close)) {
        return false;
    }
    if (errors == 1) {
        text_format(c->context.text, "The broker has closed its channel once (%u, %s).",
                    close.reply_code, error_summary(close));
    } else {
        text_format(c->context.text,
                    "The broker has closed its channel %s times (the last: %u, %s).",
                    count_describe(errors).text, close.reply_code, error_summary(close));
    }
    return diagnosis_set_advice(&c->context, "channel errors", TONE_WARNING,
                                advice_for_close(close));
}

static bool check_hoarder(const ConsumerDiagnosis *c, QueueId queue) {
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
    text_add_about(c->context.text, &subject,
                   "Nothing is Ready, while %s {waits|wait} in {client}'s buffer.",
                   count_describe(view.buffered).text);
    return diagnosis_set_advice(&c->context, "starved", TONE_WARNING, ADVICE_UNEVEN_PREFETCH);
}

static bool check_subscriptions(const ConsumerDiagnosis *c) {
    if (c->subscription_count == 0) {
        text_add(c->context.text, "Connected, but subscribed to nothing.");
        return diagnosis_set_status(&c->context, "not consuming", TONE_WARNING);
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < c->subscription_count; i++) {
        if (c->subscriptions[i].suspended) {
            text_add(c->context.text, "An ack timed out, so the queue sends it nothing more.");
            return diagnosis_set_advice(&c->context, "suspended", TONE_HARM, ADVICE_ACK_TIMEOUT);
        }
        if (c->subscriptions[i].waiting) {
            waiting++;
        } else if (check_hoarder(c, c->subscriptions[i].queue)) {
            return true;
        }
    }
    if (waiting < c->subscription_count) {
        return false;
    }
    text_add(c->context.text, "Another is the single active consumer.");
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
    c.window = find_window(&c);
    if (c.spec->by_hand && c.view.buffered > 0) {
        text_add(context->text, "No handler runs: each delivery waits to be settled.");
        diagnosis_set_status(context, "settles by hand", TONE_PLAIN);
        return;
    }
    if (check_hung(&c) || check_abandoned(&c) || check_batch(&c) || check_stale(&c) ||
        check_overdue(&c) || check_held_loop(&c) || check_past_errors(&c, client->close, 2)) {
        return;
    }
    if (client->state == CLIENT_DRAINING) {
        diagnosis_add_forecast(context,
                               "Takes nothing new, and closes when it has finished what it holds.");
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

/* A publisher */

static bool check_count(const DiagnosisContext *context, PublisherId id, MetricField field,
                        const char *rest) {
    const uint64_t count = metric_count(context, field, id.index);
    if (count > 0) {
        TextSubject subject = context->subject;
        subject.count = count;
        text_add_sentence_about(context->text, &subject, "%s {publish|publishes} %s",
                                count_describe(count).text, rest);
    }
    return count > 0;
}

/* `published` counts resends too, so it may reach `count` before the last message has gone. */
static bool has_more_to_publish(const DiagnosisContext *context, PublisherId id) {
    const PublisherSpec *spec = &world_scenario(context->world)->publishers.items[id.index];
    const MessageOverride *own = publisher_override(spec, spec->count);
    const MessageId last = own ? own->id : (MessageId){spec->first_id.index + spec->count - 1};
    return metric_count(context, METRIC_PUBLISHER_PUBLISHED, id.index) < spec->count ||
           (spec->count > 0 && world_message(context->world, last).fate == FATE_UNPUBLISHED);
}

static bool say_rebuffs(const DiagnosisContext *context, PublisherId id) {
    const bool returned = metric_count(context, METRIC_PUBLISHER_RETURNED, id.index) >=
                          metric_count(context, METRIC_PUBLISHER_UNROUTABLE, id.index);
    const bool unroutable =
        check_count(context, id, METRIC_PUBLISHER_UNROUTABLE,
                    returned ? "matched no queue and came back." : "matched no queue.");
    return check_count(context, id, METRIC_PUBLISHER_NACKED, "got a nack from the broker.") ||
           unroutable;
}

static void diagnose_publisher(const DiagnosisContext *context, PublisherId id) {
    if (say_rebuffs(context, id)) {
        const bool unroutable = metric_count(context, METRIC_PUBLISHER_UNROUTABLE, id.index) > 0;
        diagnosis_set_advice(context, unroutable ? "unroutable" : "nacked",
                             unroutable ? TONE_HARM : TONE_WARNING,
                             unroutable ? ADVICE_UNROUTABLE : ADVICE_NONE);
    } else if (has_more_to_publish(context, id)) {
        diagnosis_set_status(context, "publishing", TONE_GOOD);
    } else if (check_count(context, id, METRIC_PUBLISHER_UNCONFIRMED,
                           "without a confirm so far.")) {
        diagnosis_set_status(context, "unconfirmed", TONE_PLAIN);
    } else {
        diagnosis_set_status(context, "done", TONE_PLAIN);
    }
}

static void say_more_of_state(const DiagnosisContext *context, ClientState state,
                              ClientTarget target) {
    if (target.kind == CLIENT_PUBLISHER) {
        say_rebuffs(context, (PublisherId){target.first});
        check_count(context, (PublisherId){target.first}, METRIC_PUBLISHER_UNCONFIRMED,
                    "went unconfirmed, and may or may not have arrived.");
    } else if (state == CLIENT_CRASHED) {
        say_repeats(context, (ConsumerId){target.first}, METRIC_CONSUMER_CRASHES, "crashes");
    } else if (state == CLIENT_CHANNEL_CLOSED) {
        say_repeats(context, (ConsumerId){target.first}, METRIC_CONSUMER_CHANNEL_ERRORS, "errors");
    }
}

/* Whether any message is worse off while this client is down. */
static bool is_needed(const DiagnosisContext *context, ClientTarget target) {
    if (target.kind == CLIENT_PUBLISHER) {
        return has_more_to_publish(context, (PublisherId){target.first}) ||
               metric_count(context, METRIC_PUBLISHER_UNCONFIRMED, target.first) > 0;
    }
    ARRAY_EACH (const WireStep, step,
                &world_scenario(context->world)->instances.items[target.first].setup) {
        const bool takes = step->op == WIRE_METHOD && (step->method == METHOD_BASIC_CONSUME ||
                                                       step->method == METHOD_BASIC_GET);
        const QueueId queue =
            takes ? broker_find_queue(context->broker, step->request.queue) : NO_ID(QueueId);
        if (takes && (!id_valid(queue) || broker_queue_info(context->broker, queue).total > 0)) {
            return true;
        }
    }
    return false;
}

static void examine_client(const DiagnosisContext *context, ClientId client) {
    const World *world = context->world;
    const ClientView view = world_client(world, client);
    const ClientTarget target = client_target(world_scenario(world), client);
    const PublisherId publisher = {target.first};
    context->out->changes_nothing = view.state != CLIENT_CONNECTED &&
                                    view.state != CLIENT_DRAINING && !is_needed(context, target);
    if (check_state(context, &view)) {
        say_more_of_state(context, view.state, target);
        return;
    }
    const ChannelInfo channel = broker_channel_info(context->broker, view.channel);
    if (check_link(context, &view, &channel)) {
        return;
    }
    if (target.kind == CLIENT_PUBLISHER) {
        diagnose_publisher(context, publisher);
    } else {
        diagnose_consumer(context, (ConsumerId){target.first}, &view);
    }
}

/* A loss is told whatever else is, and gives the status unless there is a warning already. */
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
    examine_client(&context, client);
    add_losses(&context, client);
    diagnosis_end(&context);
}
