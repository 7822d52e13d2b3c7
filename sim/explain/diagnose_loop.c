/* Loops. A message carries its counts from queue to queue, so they show a loop only in a queue
 * that has a part in one, and not where the message has come to rest. */
#include "base/number.h"
#include "explain/examine.h"

/* Once or twice is an accident; more is a loop. */
enum {
    LOOP_RETURNS = 3
};

/* The most that one pass through these steps can publish. */
static uint32_t most_publishes(Steps steps) {
    uint32_t count = 0;
    ARRAY_EACH (const Step, step, &steps) {
        count += step->kind == STEP_PUBLISH;
        if (step->kind == STEP_IF) {
            const uint32_t then = most_publishes(step->branch.then);
            const uint32_t otherwise = most_publishes(step->branch.otherwise);
            count += MAX(then, otherwise);
        }
    }
    return count;
}

static bool has_dead_lettered(const Exam *exam, QueueId queue) {
    return measure_count(exam, METRIC_QUEUE_DEAD_LETTERED, queue.index) > 0;
}

static bool any_publisher_resends(const Scenario *scenario) {
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        if (publisher->resend) {
            return true;
        }
    }
    return false;
}

/* Each stage of a pipeline publishes a message once more, and that is no loop. */
static bool is_published_in_a_loop(const Exam *exam, QueueId queue, uint32_t published) {
    const Scenario *scenario = world_scenario(exam->world);
    const QueueTally tally = world_queue_tally(exam->world, queue);
    if (published <= LOOP_RETURNS || tally.enqueued < LOOP_RETURNS) {
        return false;
    }
    const char *name = broker_queue_info(exam->broker, queue).name;
    uint32_t stages = 0;
    bool passes_on = has_dead_lettered(exam, queue);
    for (uint32_t i = 0; i < scenario->instances.count;
         i += scenario->instances.items[i].spec->instances) {
        const Instance *instance = &scenario->instances.items[i];
        const uint32_t own =
            most_publishes(instance->spec->handler) + most_publishes(instance->spec->on_error);
        stages += own;
        passes_on |= own > 0 && consumes_from(instance, name);
    }
    return published >= LOOP_RETURNS + stages &&
           (passes_on || (stages == 0 && any_publisher_resends(scenario)));
}

/* The message keeps coming back although no handler asks for that. */
static bool check_forced_requeues(const Exam *exam, Subject subject, const MessageView *view,
                                  Requeue last) {
    const CountText times = count_describe(view->requeues);
    subject.client = last.holder;
    if (view->reason != last.reason) {
        return false;
    }
    if (last.reason == REASON_CONSUMER_TIMEOUT) {
        say(exam->text, &subject,
            "{client} keeps passing the ack timeout, so RabbitMQ has taken {message} back %s "
            "times.",
            times.text);
        return advise(exam, "timeout loop", TONE_HARM, ADVICE_ACK_TIMEOUT);
    }
    const bool lost = last.reason == REASON_CONNECTION_LOST;
    if (lost &&
        (last.loss == LOSS_CRASH || last.loss == LOSS_BUFFER_LIMIT || last.loss == LOSS_CLOSED)) {
        say(exam->text, &subject,
            last.loss == LOSS_CLOSED
                ? "{client} keeps being stopped before it acks {message}, which has come back %s "
                  "times."
                : "{client} keeps crashing before it acks {message}, which has come back %s times.",
            times.text);
        return advise(exam, "crash loop", TONE_HARM,
                      last.loss == LOSS_BUFFER_LIMIT ? ADVICE_NO_PREFETCH : ADVICE_CRASH_LOOP);
    }
    if (!lost && last.reason != REASON_CHANNEL_CLOSED && last.reason != REASON_RESTART) {
        return false;
    }
    const ConsumerSpec *consumer = client_consumer(world_scenario(exam->world), last.holder);
    const bool blocks =
        lost && last.loss == LOSS_HEARTBEAT && consumer && consumer->work_blocks_heartbeats;
    say(exam->text, &subject,
        lost ? "{client} keeps losing its connection before it acks {message}, which has come back "
               "%s times."
             : "{client} keeps losing its channel before it acks {message}, which has come back %s "
               "times.",
        times.text);
    return advise(exam, "reconnect loop", TONE_HARM,
                  blocks ? ADVICE_BLOCKED_HEARTBEATS
                  : !lost && closed_by_error(exam->world, last.holder)
                      ? advice_for_close(world_client(exam->world, last.holder).close)
                      : ADVICE_CRASH_LOOP);
}

static bool escapes_delivery_limit(const Exam *exam, QueueId queue, Reason reason) {
    QueueSetting limit;
    return reason == REASON_NACK && world_scenario(exam->world)->broker.version >= VERSION_4_3 &&
           broker_find_setting(exam->broker, queue, "delivery-limit", &limit);
}

bool check_looping(const Exam *exam, QueueId queue, Message message, bool redelivered) {
    const MessageView view = world_message(exam->world, message.id);
    const QueueTally tally = world_queue_tally(exam->world, queue);
    const uint64_t rejections =
        content_deaths(world_contents(exam->world), message.content, DEATH_REJECTED);
    /* The requeues are those of all its copies, and this one may have had no part in them. */
    const bool requeued =
        redelivered && view.requeues >= LOOP_RETURNS && tally.requeued >= LOOP_RETURNS;
    Subject subject = exam->subject;
    subject.message = message.id;
    if (requeued && (view.fate == FATE_DELAYED || view.reason == REASON_RETRY_DUE)) {
        say(exam->text, &subject, "{Message} has been retried %s times, with a delay.",
            count_describe(view.requeues).text);
        return advise(exam, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    if (requeued && check_forced_requeues(exam, subject, &view, tally.last_requeue)) {
        return true;
    }
    if (requeued) {
        say(exam->text, &subject, "{Message} has been requeued %s times.",
            count_describe(view.requeues).text);
        return advise(exam, "requeue loop", TONE_HARM,
                      escapes_delivery_limit(exam, queue, view.reason) ? ADVICE_NACK_IS_NOT_COUNTED
                                                                       : ADVICE_REQUEUE_LOOP);
    }
    if (rejections >= LOOP_RETURNS && has_dead_lettered(exam, queue)) {
        say(exam->text, &subject, "{Message} has been rejected %s times, and goes round again.",
            count_describe(rejections).text);
        return advise(exam, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    if (is_published_in_a_loop(exam, queue, view.published)) {
        say(exam->text, &subject, "{Message} has been published %s times, each time as new.",
            count_describe(view.published).text);
        return advise(exam, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    return false;
}
