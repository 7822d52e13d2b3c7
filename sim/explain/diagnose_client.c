/* The checks are tried from the outside in: the process, its link, its subscription, its handlers.
 */
#include <string.h>

#include "explain/examine.h"

/* The process and its link */

static void say_comeback(const Exam *exam, const ClientView *view, const char *verb,
                         const char *otherwise) {
    if (view->resumes_us == NEVER) {
        const bool ended = view->state == CLIENT_CRASHED || view->state == CLIENT_STOPPED;
        if (!exam->out->changes_nothing) {
            exam->out->advice = ended ? ADVICE_NOBODY_RESTARTS : ADVICE_NOBODY_RECONNECTS;
        }
        text_format(exam->text, " and %s.", otherwise);
    } else {
        text_add(exam->text, ".");
        foretell(exam, "%s in %s.", verb, time_until(exam, view->resumes_us).text);
    }
}

static void say_reconnection(const Exam *exam, const ClientView *view) {
    const bool hindered = view->partitioned || !broker_running(exam->broker);
    say_comeback(exam, view, hindered ? "Tries to reconnect" : "Reconnects",
                 view->partitioned ? "its link is still silent" : "nobody reopened it");
}

static bool check_cancelled_with_unacked(const Exam *exam, const ClientView *view) {
    ConsumerId consumer;
    Subject subject = exam->subject;
    if (!client_as_consumer(world_scenario(exam->world), subject.client, &consumer) ||
        consumer_is_moving(exam->world, consumer)) {
        return false;
    }
    subject.count = measure_count(exam, METRIC_CONSUMER_UNACKED, consumer.index);
    subject.message = broker_channel_info(exam->broker, view->channel).oldest.message.id;
    if (subject.count == 0) {
        return false;
    }
    say(exam->text, &subject,
        "Its subscription was cancelled at %s, but it still holds {message} as Unacked. A cancel "
        "requeues nothing while the channel stays open.",
        time_roughly(view->since_us).text);
    return advise(exam, "cancelled", TONE_HARM, ADVICE_CANCEL_KEEPS_UNACKED);
}

static bool check_state(const Exam *exam, const ClientView *view) {
    const TimeText since = time_roughly(view->since_us);
    switch (view->state) {
    case CLIENT_NOT_STARTED:
        if (view->resumes_us > exam->now_us) {
            text_format(exam->text, "Starts at %s.", time_describe(view->resumes_us).text);
        }
        return conclude(exam, "not started", TONE_PLAIN);
    case CLIENT_CRASHED:
        text_format(exam->text, "Crashed at %s%s", since.text,
                    view->ended_by == LOSS_BUFFER_LIMIT ? " (more deliveries than its memory holds)"
                                                        : "");
        say_comeback(exam, view, "Restarts", "nothing restarts it");
        return advise(exam, "crashed", TONE_HARM,
                      view->ended_by == LOSS_BUFFER_LIMIT ? ADVICE_NO_PREFETCH : exam->out->advice);
    case CLIENT_STOPPED:
        text_format(exam->text, "Exited at %s", since.text);
        say_comeback(exam, view, "Restarts", "nothing restarts it");
        return conclude(exam, "stopped", TONE_PLAIN);
    case CLIENT_DISCONNECTED:
        text_format(exam->text, "Found its connection gone at %s", since.text);
        say_reconnection(exam, view);
        return conclude(exam, "disconnected", TONE_HARM);
    case CLIENT_CHANNEL_CLOSED:
        text_format(exam->text, "The channel closed at %s", since.text);
        if (reply_is_error(view->close)) {
            text_format(exam->text, " (%u, %s)", view->close.reply_code, error_gist(view->close));
        }
        say_comeback(exam, view, "Reopens", "nobody reopened it");
        if (advice_for_close(view->close) != ADVICE_NONE) {
            exam->out->changes_nothing = false;
            exam->out->advice = advice_for_close(view->close);
        }
        return conclude(exam, "channel closed", TONE_HARM);
    case CLIENT_CANCELLED:
        if (check_cancelled_with_unacked(exam, view)) {
            return true;
        }
        text_format(exam->text, "Its subscription ended at %s", since.text);
        say_comeback(exam, view, "Subscribes again", "nobody renewed it");
        return conclude(exam, "cancelled", TONE_WARNING);
    case CLIENT_DRAINING:
    case CLIENT_CONNECTED:
        break;
    }
    return false;
}

static bool works_until(const Exam *exam, ConsumerId consumer, Micros until_us) {
    Held held[SAMPLE_SIZE];
    const uint32_t count = world_held(exam->world, consumer, held, SAMPLE_SIZE);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        seen += held[i].state == HELD_RUNNING && held[i].work_until_us < until_us;
    }
    return seen < world_consumer(exam->world, consumer).running;
}

/* Blocking work does no harm if it ends before the broker's patience does. */
static bool stays_deaf(const Exam *exam, const ClientView *view) {
    const Scenario *scenario = world_scenario(exam->world);
    const char *shared = client_connection(scenario, exam->subject.client);
    ConsumerId id = {0};
    if (!shared) {
        return client_as_consumer(scenario, exam->subject.client, &id) &&
               works_until(exam, id, view->heartbeat_ends_us);
    }
    for (; id.index < scenario->instances.count; id.index++) {
        const ConsumerSpec *spec = scenario->instances.items[id.index].spec;
        if (spec->work_blocks_heartbeats && spec->client.connection &&
            strcmp(spec->client.connection, shared) == 0 &&
            works_until(exam, id, view->heartbeat_ends_us)) {
            return true;
        }
    }
    return false;
}

static bool check_silence(const Exam *exam, const ClientView *view, const ChannelInfo *channel) {
    if (!view->partitioned && (!view->deaf || (channel->open && !stays_deaf(exam, view)))) {
        return false;
    }
    text_add(exam->text,
             view->partitioned ? "Its link is silent." : "Its work blocks its heartbeats.");
    if (!channel->open) {
        text_add(exam->text, " The broker has dropped it.");
    } else if (view->heartbeat_ends_us != NEVER) {
        foretell(exam,
                 view->partitioned ? "Unless it heals, the broker gives up on it in %s."
                                   : "The broker gives up on it in %s.",
                 time_until(exam, view->heartbeat_ends_us).text);
    } else if (view->partitioned) {
        text_add(exam->text, " The broker still counts it as alive.");
    }
    return advise(exam, view->partitioned ? "partitioned" : "unresponsive",
                  channel->open ? TONE_WARNING : TONE_HARM,
                  view->partitioned ? ADVICE_NONE : ADVICE_BLOCKED_HEARTBEATS);
}

static bool check_link(const Exam *exam, const ClientView *view, const ChannelInfo *channel) {
    if (check_silence(exam, view, channel)) {
        return true;
    }
    if (!channel->open) {
        text_add(exam->text, "The broker has closed its channel. The news is on its way.");
        return conclude(exam, "closing", TONE_WARNING);
    }
    if (channel->blocked) {
        text_add(exam->text,
                 channel->unacked > 0
                     ? "The memory alarm blocks its connection, so its acks go unread."
                     : "The memory alarm blocks its connection: nothing it sends is read.");
        return advise(exam, "blocked", TONE_HARM,
                      channel->unacked > 0 ? ADVICE_MEMORY_ALARM : ADVICE_NONE);
    }
    return false;
}

/* A consumer */

typedef struct {
    Exam exam;
    ConsumerId id;
    const ConsumerSpec *spec;
    ConsumerView view;
    ChannelInfo channel;
    SubscriptionInfo subscriptions[SAMPLE_SIZE];
    uint32_t subscription_count;
    uint32_t window; /* how many it may hold unacked; 0 for any number */
    Held held[SAMPLE_SIZE];
    uint32_t held_count;
} ConsumerExam;

static uint32_t find_window(const ConsumerExam *c) {
    uint32_t sum = 0;
    bool limited = c->subscription_count < SAMPLE_SIZE;
    for (uint32_t i = 0; i < c->subscription_count; i++) {
        sum += c->subscriptions[i].prefetch;
        limited &= c->subscriptions[i].prefetch > 0 && !c->subscriptions[i].no_ack;
    }
    const uint32_t global = c->channel.global_prefetch;
    return limited && (global == 0 || sum < global) ? sum : global;
}

static bool is_full(const ConsumerExam *c) {
    return c->window > 0 && c->channel.unacked >= c->window;
}

static void say_timeout(const ConsumerExam *c) {
    if (c->channel.unacked > 0 && c->channel.timeout_us != NEVER) {
        foretell(&c->exam,
                 c->channel.overdue_us < c->exam.now_us ? "Overdue; the next check is in %s."
                                                        : "Ack timeout in %s.",
                 time_until(&c->exam, c->channel.timeout_us).text);
    }
}

/* A hung one says the same in its own diagnosis. */
static bool check_overdue(const ConsumerExam *c) {
    if (c->channel.unacked == 0 || c->channel.timeout_us == NEVER ||
        c->channel.overdue_us >= c->exam.now_us) {
        return false;
    }
    Subject subject = c->exam.subject;
    subject.message = c->channel.oldest.message.id;
    say(c->exam.text, &subject, "Has held {message} for %s.",
        time_roughly(c->exam.now_us - c->channel.oldest.since_us).text);
    say_timeout(c);
    return advise(&c->exam, "overdue", TONE_WARNING, ADVICE_ACK_TIMEOUT);
}

static bool check_hung(const ConsumerExam *c) {
    if (c->view.hung == 0) {
        return false;
    }
    Subject subject = c->exam.subject;
    subject.count = c->view.hung;
    for (uint32_t i = 0; i < c->held_count; i++) {
        if (c->held[i].state == HELD_HUNG) {
            subject.message = c->held[i].message.id;
        }
    }
    say(c->exam.text, &subject, "Hangs on {message}, while its connection looks healthy.");
    if (hang_will_end(c->exam.world, c->id)) {
        foretell(&c->exam, "Its handler times out after %s.",
                 time_describe(c->spec->handler_timeout_us).text);
    } else {
        say_timeout(c);
    }
    return advise(&c->exam, "hung", TONE_HARM, ADVICE_HUNG_HANDLER);
}

static bool check_abandoned(const ConsumerExam *c) {
    Text *text = c->exam.text;
    if (c->view.abandoned == 0 || c->channel.unacked == 0) {
        return false;
    }
    AdviceId advice = ADVICE_FORGOTTEN_ACK;
    for (uint32_t i = 0; i < c->held_count; i++) {
        if (c->held[i].state == HELD_ABANDONED && c->held[i].threw) {
            advice = ADVICE_THROW_LEAVES_UNACKED;
        }
    }
    if (!is_full(c) || c->view.abandoned < c->channel.unacked) {
        text_format(text, "Its handler ended without settling %s %s Unacked.",
                    count_describe(c->view.abandoned).text,
                    c->view.abandoned == 1 ? "delivery, which stays" : "deliveries, which stay");
        return advise(&c->exam, "not acking", TONE_WARNING, advice);
    }
    text_format(text, "Holds %u of %u", c->channel.unacked, c->window);
    if (measure_count(&c->exam, METRIC_CONSUMER_ACKED, c->id.index) == 0) {
        text_add(text, " and has acked none.");
    } else {
        text_add(text, ", left unsettled by its handler.");
    }
    foretell(&c->exam, "It gets nothing more until it acks.");
    return advise(&c->exam, "prefetch full", TONE_HARM, advice);
}

static bool check_batch(const ConsumerExam *c) {
    const uint32_t size = c->spec->batch_size;
    if (c->view.running > 0 || c->view.buffered == 0 || c->view.buffered >= size) {
        return false;
    }
    text_format(c->exam.text, "Has %u of a batch of %u", c->view.buffered, size);
    if (is_full(c)) {
        text_format(c->exam.text, ", and prefetch %u allows no more", c->window);
    }
    text_add(c->exam.text, ".");
    if (c->view.flush_us != NEVER) {
        foretell(&c->exam, "Flushes in %s.", time_until(&c->exam, c->view.flush_us).text);
        return conclude(&c->exam, "batching", is_full(c) ? TONE_WARNING : TONE_PLAIN);
    }
    foretell(&c->exam, "No timer will flush it.");
    return is_full(c) ? advise(&c->exam, "batch stuck", TONE_HARM, ADVICE_BATCH_OVER_PREFETCH)
                      : conclude(&c->exam, "batching", TONE_WARNING);
}

static bool check_stale(const ConsumerExam *c) {
    const ChannelId channel = world_client(c->exam.subject.world, c->exam.subject.client).channel;
    for (uint32_t i = 0; i < c->held_count; i++) {
        const Held *held = &c->held[i];
        if (!held->settled && held->state == HELD_RUNNING &&
            (held->stale || broker_tag_is_hollow(c->exam.broker, channel, held->delivery_tag))) {
            Subject subject = c->exam.subject;
            subject.message = held->message.id;
            say(c->exam.text, &subject, "Still works on {message}, %s.",
                held->stale ? "from a channel that has died"
                            : "which the broker no longer holds for it");
            return conclude(&c->exam, "stale work", TONE_WARNING);
        }
    }
    return false;
}

static bool check_held_loop(const ConsumerExam *c) {
    for (uint32_t i = 0; i < c->held_count; i++) {
        for (uint32_t j = 0; j < c->subscription_count; j++) {
            if (check_looping(&c->exam, c->subscriptions[j].queue, c->held[i].message,
                              c->held[i].redelivered)) {
                return true;
            }
        }
    }
    return false;
}

static bool check_buffer(const ConsumerExam *c) {
    const uint64_t at_once = (uint64_t)c->spec->concurrency * c->spec->batch_size;
    if (c->view.buffered <= at_once || (c->spec->prefetch > 0 && !c->spec->auto_ack) ||
        (is_full(c) && c->window < QUORUM_PREFETCH)) {
        return false;
    }
    const CountText buffered = count_describe(c->view.buffered);
    if (c->spec->auto_ack) {
        text_format(c->exam.text, "%s wait in its buffer, auto-acked.", buffered.text);
        foretell(&c->exam, "A crash would lose them all.");
    } else if (c->window == 0 || !c->spec->has_setup) {
        text_format(c->exam.text, "Its subscription has no prefetch, and %s wait in its buffer.",
                    buffered.text);
        foretell(&c->exam, "No other consumer can get them.");
    } else {
        return false;
    }
    return advise(&c->exam, "flooded", TONE_WARNING, ADVICE_NO_PREFETCH);
}

static void say_repeats(const Exam *exam, ConsumerId id, MetricField field, const char *words) {
    const uint64_t count = measure_count(exam, field, id.index);
    if (count > 1) {
        text_format(exam->text, " That makes %s %s.", count_describe(count).text, words);
    }
}

/* A client that reopens its channel after each error looks well in between. */
static bool check_past_errors(const ConsumerExam *c, Reply close, uint64_t fewest) {
    const uint64_t errors = measure_count(&c->exam, METRIC_CONSUMER_CHANNEL_ERRORS, c->id.index);
    if (errors < fewest || !reply_is_error(close)) {
        return false;
    }
    if (errors == 1) {
        text_format(c->exam.text, "The broker has closed its channel once (%u, %s).",
                    close.reply_code, error_gist(close));
    } else {
        text_format(c->exam.text, "The broker has closed its channel %s times (the last: %u, %s).",
                    count_describe(errors).text, close.reply_code, error_gist(close));
    }
    return advise(&c->exam, "channel errors", TONE_WARNING, advice_for_close(close));
}

static bool check_hoarder(const ConsumerExam *c, QueueId queue) {
    const ChannelId channel = broker_longest_holder(c->exam.broker, queue);
    ConsumerId holder;
    Subject subject = c->exam.subject;
    if (!id_valid(channel)) {
        return false;
    }
    subject.client = world_channel_client(c->exam.world, channel);
    if (!client_as_consumer(world_scenario(c->exam.world), subject.client, &holder)) {
        return false;
    }
    const ConsumerView view = world_consumer(c->exam.world, holder);
    subject.count = view.buffered;
    if (view.buffered == 0 || view.running == 0) {
        return false;
    }
    say(c->exam.text, &subject, "Nothing is Ready, while %s {waits|wait} in {client}'s buffer.",
        count_describe(view.buffered).text);
    return advise(&c->exam, "starved", TONE_WARNING, ADVICE_UNEVEN_PREFETCH);
}

static bool check_subscriptions(const ConsumerExam *c) {
    if (c->subscription_count == 0) {
        text_add(c->exam.text, "Connected, but subscribed to nothing.");
        return conclude(&c->exam, "not consuming", TONE_WARNING);
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < c->subscription_count; i++) {
        if (c->subscriptions[i].suspended) {
            text_add(c->exam.text, "An ack timed out, so the queue sends it nothing more.");
            return advise(&c->exam, "suspended", TONE_HARM, ADVICE_ACK_TIMEOUT);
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
    text_add(c->exam.text, "Another is the single active consumer.");
    return conclude(&c->exam, "on standby", TONE_PLAIN);
}

static void diagnose_consumer(const Exam *exam, ConsumerId id, const ClientView *client) {
    ConsumerExam c = {
        .exam = *exam,
        .id = id,
        .spec = world_scenario(exam->world)->instances.items[id.index].spec,
        .view = world_consumer(exam->world, id),
        .channel = broker_channel_info(exam->broker, client->channel),
    };
    c.subscription_count =
        broker_channel_subscriptions(exam->broker, client->channel, c.subscriptions, SAMPLE_SIZE);
    c.held_count = world_held(exam->world, id, c.held, SAMPLE_SIZE);
    c.window = find_window(&c);
    if (c.spec->by_hand && c.view.buffered > 0) {
        text_add(exam->text, "No handler runs: each delivery waits to be settled.");
        conclude(exam, "settles by hand", TONE_PLAIN);
        return;
    }
    if (check_hung(&c) || check_abandoned(&c) || check_batch(&c) || check_stale(&c) ||
        check_overdue(&c) || check_held_loop(&c) || check_past_errors(&c, client->close, 2)) {
        return;
    }
    if (client->state == CLIENT_DRAINING) {
        foretell(exam, "Takes nothing new, and closes when it has finished what it holds.");
        conclude(exam, "draining", TONE_PLAIN);
    } else if (c.view.held > 0) {
        (void)(check_buffer(&c) || conclude(exam, "working", TONE_GOOD));
    } else if (consumer_is_moving(exam->world, id)) {
        conclude(exam, c.subscription_count > 0 ? "working" : "subscribing", TONE_GOOD);
    } else if (!check_subscriptions(&c) && !check_past_errors(&c, client->close, 1)) {
        conclude(exam, "idle", TONE_PLAIN);
    }
}

/* A publisher */

static bool check_count(const Exam *exam, PublisherId id, MetricField field, const char *rest) {
    const uint64_t count = measure_count(exam, field, id.index);
    if (count > 0) {
        Subject subject = exam->subject;
        subject.count = count;
        say_next(exam->text, &subject, "%s {publish|publishes} %s", count_describe(count).text,
                 rest);
    }
    return count > 0;
}

/* `published` counts resends too, so it may reach `count` before the last message has gone. */
static bool has_more_to_publish(const Exam *exam, PublisherId id) {
    const PublisherSpec *spec = &world_scenario(exam->world)->publishers.items[id.index];
    const MessageOverride *own = publisher_override(spec, spec->count);
    const MessageId last = own ? own->id : (MessageId){spec->first_id.index + spec->count - 1};
    return measure_count(exam, METRIC_PUBLISHER_PUBLISHED, id.index) < spec->count ||
           (spec->count > 0 && world_message(exam->world, last).fate == FATE_UNPUBLISHED);
}

static bool say_rebuffs(const Exam *exam, PublisherId id) {
    const bool returned = measure_count(exam, METRIC_PUBLISHER_RETURNED, id.index) >=
                          measure_count(exam, METRIC_PUBLISHER_UNROUTABLE, id.index);
    const bool unroutable =
        check_count(exam, id, METRIC_PUBLISHER_UNROUTABLE,
                    returned ? "matched no queue and came back." : "matched no queue.");
    return check_count(exam, id, METRIC_PUBLISHER_NACKED, "got a nack from the broker.") ||
           unroutable;
}

static void diagnose_publisher(const Exam *exam, PublisherId id) {
    if (say_rebuffs(exam, id)) {
        const bool unroutable = measure_count(exam, METRIC_PUBLISHER_UNROUTABLE, id.index) > 0;
        advise(exam, unroutable ? "unroutable" : "nacked", unroutable ? TONE_HARM : TONE_WARNING,
               unroutable ? ADVICE_UNROUTABLE : ADVICE_NONE);
    } else if (has_more_to_publish(exam, id)) {
        conclude(exam, "publishing", TONE_GOOD);
    } else if (check_count(exam, id, METRIC_PUBLISHER_UNCONFIRMED, "without a confirm so far.")) {
        conclude(exam, "unconfirmed", TONE_PLAIN);
    } else {
        conclude(exam, "done", TONE_PLAIN);
    }
}

static void say_more_of_state(const Exam *exam, ClientState state, Target target) {
    if (target.kind == CLIENT_PUBLISHER) {
        say_rebuffs(exam, (PublisherId){target.first});
        check_count(exam, (PublisherId){target.first}, METRIC_PUBLISHER_UNCONFIRMED,
                    "went unconfirmed, and may or may not have arrived.");
    } else if (state == CLIENT_CRASHED) {
        say_repeats(exam, (ConsumerId){target.first}, METRIC_CONSUMER_CRASHES, "crashes");
    } else if (state == CLIENT_CHANNEL_CLOSED) {
        say_repeats(exam, (ConsumerId){target.first}, METRIC_CONSUMER_CHANNEL_ERRORS, "errors");
    }
}

/* Whether any message is worse off while this client is down. */
static bool is_needed(const Exam *exam, Target target) {
    if (target.kind == CLIENT_PUBLISHER) {
        return has_more_to_publish(exam, (PublisherId){target.first}) ||
               measure_count(exam, METRIC_PUBLISHER_UNCONFIRMED, target.first) > 0;
    }
    ARRAY_EACH (const WireStep, step,
                &world_scenario(exam->world)->instances.items[target.first].setup) {
        const bool takes = step->op == WIRE_METHOD && (step->method == METHOD_BASIC_CONSUME ||
                                                       step->method == METHOD_BASIC_GET);
        const QueueId queue =
            takes ? broker_find_queue(exam->broker, step->request.queue) : NO_ID(QueueId);
        if (takes && (!id_valid(queue) || broker_queue_info(exam->broker, queue).total > 0)) {
            return true;
        }
    }
    return false;
}

static void examine_client(const Exam *exam, ClientId client) {
    const World *world = exam->world;
    const ClientView view = world_client(world, client);
    const Target target = client_target(world_scenario(world), client);
    const PublisherId publisher = {target.first};
    exam->out->changes_nothing =
        view.state != CLIENT_CONNECTED && view.state != CLIENT_DRAINING && !is_needed(exam, target);
    if (check_state(exam, &view)) {
        say_more_of_state(exam, view.state, target);
        return;
    }
    const ChannelInfo channel = broker_channel_info(exam->broker, view.channel);
    if (check_link(exam, &view, &channel)) {
        return;
    }
    if (target.kind == CLIENT_PUBLISHER) {
        diagnose_publisher(exam, publisher);
    } else {
        diagnose_consumer(exam, (ConsumerId){target.first}, &view);
    }
}

/* A loss is told whatever else is, and gives the status unless there is a warning already. */
static void add_losses(const Exam *exam, ClientId client) {
    const Diagnosis found = *exam->out;
    const bool keeps_status =
        found.tone >= TONE_WARNING || world_client(exam->world, client).state == CLIENT_STOPPED;
    if (!check_losses(exam, client)) {
        return;
    }
    exam->out->changes_nothing = false;
    if (keeps_status) {
        conclude(exam, found.status, found.tone);
    }
}

void diagnose_client(Diagnosis *out, const World *world, ClientId client, Micros now_us) {
    Exam exam = exam_begin(out, world, now_us);
    exam.subject.client = client;
    examine_client(&exam, client);
    add_losses(&exam, client);
    exam_end(&exam);
}
