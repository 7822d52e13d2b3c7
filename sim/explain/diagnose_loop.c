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
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    if (requeued) {
        say(exam->text, &subject, "{Message} has been requeued %s times.",
            count_describe(view.requeues).text);
        return conclude(exam, "requeue loop", TONE_HARM);
    }
    if (rejections >= LOOP_RETURNS && has_dead_lettered(exam, queue)) {
        say(exam->text, &subject, "{Message} has been rejected %s times, and goes round again.",
            count_describe(rejections).text);
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    if (is_published_in_a_loop(exam, queue, view.published)) {
        say(exam->text, &subject, "{Message} has been published %s times, each time as new.",
            count_describe(view.published).text);
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    return false;
}
