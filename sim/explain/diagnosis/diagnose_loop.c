/* Loops. A message carries its counts from queue to queue, so the counts show a loop only in a
 * queue that is part of the loop, and not in the queue where the message is parked. */
#include "base/min_max.h"
#include "explain/diagnosis/shared_checks.h"

/* A message that has come back this many times is in a loop. */
enum {
    LOOP_RETURNS = 3
};

/* The most that one pass through these steps can publish. */
static uint32_t most_publishes(Steps steps) {
    uint32_t count = 0;
    ARRAY_EACH (const Step, step, &steps) {
        count += step_forward(step) != NULL;
        if (step->kind == STEP_IF) {
            const uint32_t then = most_publishes(step->branch.then);
            const uint32_t otherwise = most_publishes(step->branch.otherwise);
            count += MAX(then, otherwise);
        } else if (step->kind == STEP_RETRY) {
            count += most_publishes(step->retry.steps);
        }
    }
    return count;
}

static bool has_dead_lettered(const DiagnosisContext *context, QueueId queue) {
    return metric_count(context, METRIC_QUEUE_DEAD_LETTERED, queue.index) > 0;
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
static bool is_published_in_a_loop(const DiagnosisContext *context, QueueId queue,
                                   uint32_t published) {
    const Scenario *scenario = world_scenario(context->world);
    const QueueCounters counters = world_queue_counters(context->world, queue);
    if (published <= LOOP_RETURNS || counters.enqueued < LOOP_RETURNS) {
        return false;
    }
    const char *name = broker_queue_info(context->broker, queue).name;
    uint32_t stages = 0;
    bool passes_on = has_dead_lettered(context, queue);
    for (uint32_t i = 0; i < scenario->instances.count;
         i += scenario->instances.items[i].spec->instances) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        const uint32_t own =
            most_publishes(instance->spec->handler) + most_publishes(instance->spec->on_error);
        stages += own;
        passes_on |= own > 0 && consumes_from(instance, name);
    }
    return published >= LOOP_RETURNS + stages &&
           (passes_on || (stages == 0 && any_publisher_resends(scenario)));
}

/* If the user's code never settles, then it is the framework that requeues. */
static void add_exception_fact(const DiagnosisContext *context, ClientId holder) {
    TextSubject subject = context->subject;
    const ConsumerSpec *consumer = client_consumer(subject.scenario, holder);
    subject.client = holder;
    if (consumer && !steps_any(consumer->written_handler, step_settles)) {
        text_add_client_fact(context->text, &subject, SITUATION_EXCEPTION);
    }
}

/* The message keeps coming back although no handler asks for that. */
static bool check_forced_requeues(const DiagnosisContext *context, TextSubject subject,
                                  const MessageView *view, Requeue last) {
    subject.client = last.holder;
    if (view->reason != last.reason) {
        return false;
    }
    if (last.reason == REASON_CONSUMER_TIMEOUT) {
        diagnosis_add_about(context, &subject, DIAGNOSIS_TIMEOUT_LOOP, NULL);
        return diagnosis_set_advice(context, "timeout loop", TONE_HARM, ADVICE_ACK_TIMEOUT);
    }
    const bool lost = last.reason == REASON_CONNECTION_LOST;
    if (lost && (last.loss == DISCONNECT_CRASH || last.loss == DISCONNECT_BUFFER_LIMIT ||
                 last.loss == DISCONNECT_CLOSED)) {
        diagnosis_add_about(
            context, &subject,
            last.loss == DISCONNECT_CLOSED ? DIAGNOSIS_STOP_LOOP : DIAGNOSIS_CRASH_LOOP, NULL);
        if (last.loss != DISCONNECT_BUFFER_LIMIT &&
            is_stopped_for_ready(subject.scenario, last.holder)) {
            diagnosis_add_about(context, &subject, DIAGNOSIS_STOPPED_FOR_READY, NULL);
            return diagnosis_set_advice(context, "crash loop", TONE_HARM, ADVICE_SCALES_ON_READY);
        }
        return diagnosis_set_advice(context, "crash loop", TONE_HARM,
                                    last.loss == DISCONNECT_BUFFER_LIMIT ? ADVICE_NO_PREFETCH
                                                                         : ADVICE_CRASH_LOOP);
    }
    if (!lost && last.reason != REASON_CHANNEL_CLOSED && last.reason != REASON_RESTART) {
        return false;
    }
    const ConsumerSpec *consumer = client_consumer(world_scenario(context->world), last.holder);
    const bool blocks =
        lost && last.loss == DISCONNECT_HEARTBEAT && consumer && consumer->work_blocks_heartbeats;
    diagnosis_add_about(context, &subject,
                        lost ? DIAGNOSIS_CONNECTION_LOOP : DIAGNOSIS_CHANNEL_LOOP, NULL);
    text_add_client_fact(context->text, &subject, blocks ? SITUATION_LONG_JOB : SITUATION_NONE);
    return diagnosis_set_advice(
        context, "reconnect loop", TONE_HARM,
        blocks ? ADVICE_BLOCKED_HEARTBEATS
        : !lost && closed_by_error(context->world, last.holder)
            ? advice_for_close(world_client(context->world, last.holder).close)
            : ADVICE_CRASH_LOOP);
}

static bool escapes_delivery_limit(const DiagnosisContext *context, QueueId queue,
                                   MoveReason reason) {
    QueueSetting limit;
    return reason == REASON_NACK && world_scenario(context->world)->broker.version >= VERSION_4_3 &&
           broker_find_setting(context->broker, queue, "delivery-limit", &limit);
}

bool check_looping(const DiagnosisContext *context, QueueId queue, Message message,
                   bool redelivered) {
    const MessageView view = world_message(context->world, message.id);
    const QueueCounters counters = world_queue_counters(context->world, queue);
    const uint64_t rejections =
        content_deaths(world_contents(context->world), message.content, DEATH_REJECTED);
    /* `requeues` counts all copies of the message, so check this copy and this queue too. */
    const bool requeued =
        redelivered && view.requeues >= LOOP_RETURNS && counters.requeued >= LOOP_RETURNS;
    TextSubject subject = text_subject_with_count(context->subject, view.requeues);
    subject.message = message.id;
    if (requeued && (view.fate == FATE_DELAYED || view.reason == REASON_RETRY_DUE)) {
        diagnosis_add_about(context, &subject, DIAGNOSIS_DELAYED_RETRY_LOOP, NULL);
        return diagnosis_set_advice(context, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    if (requeued && check_forced_requeues(context, subject, &view, counters.last_requeue)) {
        return true;
    }
    if (requeued) {
        diagnosis_add_about(context, &subject, DIAGNOSIS_REQUEUE_LOOP, NULL);
        add_exception_fact(context, counters.last_requeue.holder);
        return diagnosis_set_advice(context, "requeue loop", TONE_HARM,
                                    escapes_delivery_limit(context, queue, view.reason)
                                        ? ADVICE_NACK_IS_NOT_COUNTED
                                        : ADVICE_REQUEUE_LOOP);
    }
    if (rejections >= LOOP_RETURNS && has_dead_lettered(context, queue)) {
        subject.count = rejections;
        diagnosis_add_about(context, &subject, DIAGNOSIS_REJECT_LOOP, NULL);
        return diagnosis_set_advice(context, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    if (is_published_in_a_loop(context, queue, view.published)) {
        subject.count = view.published;
        diagnosis_add_about(context, &subject, DIAGNOSIS_REPUBLISH_LOOP, NULL);
        return diagnosis_set_advice(context, "retry loop", TONE_WARNING, ADVICE_RETRY_LOOP);
    }
    return false;
}
