/* The sentences that tell a cause. */
#include "base/memory.h"
#include "explain/cause/cause.h"
#include "explain/wording.h"

static const char *const SENTENCES[FACT_COUNT] = {
    [FACT_NONE] = "The run is too large for acklab to keep the events that show the cause.",
    [FACT_CRASHED_BEFORE_ACK] = "{client} crashed after {action} and before its ack, so RabbitMQ "
                                "delivered the message again.",
    [FACT_STOPPED_BEFORE_ACK] = "{client} was stopped after {action} and before its ack, so "
                                "RabbitMQ delivered the message again.",
    [FACT_DISCONNECTED_BEFORE_ACK] =
        "{client} lost its connection before its ack, so RabbitMQ delivered the message again.",
    [FACT_BLOCKED_HEARTBEATS] = "The work of {client} kept it from sending heartbeats, so RabbitMQ "
                                "closed its connection and delivered the message again.",
    [FACT_LINK_WENT_SILENT] = "The network of {client} went silent before its ack arrived, so "
                              "RabbitMQ closed its connection and delivered the message again.",
    [FACT_BROKER_RESTARTED_BEFORE_ACK] = "The broker restarted before the ack of {client} arrived, "
                                         "so it delivered the message again.",
    [FACT_ACK_TIMED_OUT] = "{client} held a delivery for longer than the ack timeout, so RabbitMQ "
                           "took the message back and delivered it again.",
    [FACT_CHANNEL_ERROR_BEFORE_ACK] =
        "RabbitMQ closed the channel of {client} with an error ({error}) before it had the ack, so "
        "it delivered the message again.",
    [FACT_CHANNEL_CLOSED_BEFORE_ACK] = "The channel of {client} was closed before its ack, so "
                                       "RabbitMQ delivered the message again.",
    [FACT_THREW_AND_REQUEUED] =
        "The handler of {client} threw an exception after {action}, and requeued the message.",
    [FACT_REQUEUED_AFTER_ACTION] =
        "{client} requeued the message, although its handler had run {action}.",
    [FACT_REQUEUED_BY_ANOTHER_NACK] =
        "A nack that {client} sent for another delivery requeued this message too.",
    [FACT_REQUEUED_BY_RECOVER] =
        "{client} sent basic.recover before its ack, so RabbitMQ delivered the message again.",
    [FACT_ENDED_WITHOUT_ACK] = "The handler of {client} ran {action} and ended without an ack.",
    [FACT_THREW_WITHOUT_ACK] = "The handler of {client} threw an exception after {action}, and "
                               "nothing acked or rejected the message.",
    [FACT_DELIVERED_AGAIN_LATER] =
        "The message stayed Unacked until RabbitMQ requeued it and delivered it again.",
    [FACT_ACK_NEVER_ARRIVED] = "The ack had been sent, but it did not reach RabbitMQ in time.",
    [FACT_FIRST_HANDLER_WENT_ON] = "The first handler went on, and still ran {action}.",
    [FACT_DEAD_LETTERED_AFTER_ACTION] =
        "The message was dead-lettered from {queue} although {client} had run {action}, and the "
        "dead letter was handled again.",
    [FACT_RETRIED_AFTER_ACTION] =
        "{client} ran {action}, and also published the message to be tried again.",
    [FACT_TWO_SERVICES_APPLY_IT] =
        "{client} applied it, and so did {other_client}, which got the message from {client}.",
    [FACT_STEP_RUNS_TWICE] = "The handler of {client} has two steps that lead to it, and both ran.",
    [FACT_ROUTED_TO_TWO_QUEUES] =
        "The message was routed to both {queue} and {other_queue}, and each copy led to it.",
    [FACT_RESENT_AFTER_NACK] = "{client} got a nack for its publish and sent the message again, "
                               "but one queue had taken the first copy.",
    [FACT_RESENT_AFTER_TIMEOUT] = "{client} stopped waiting for a confirm and sent the message "
                                  "again, but RabbitMQ had the first copy.",
    [FACT_RESENT_AFTER_RECONNECT] = "{client} lost its channel before the confirm arrived and sent "
                                    "the message again, but RabbitMQ had the first copy.",
    [FACT_SAME_ID_PUBLISHED_TWICE] = "{client} published a second message with the same id.",
    [FACT_FORWARDED_AGAIN] =
        "{forwarder} had already handled the message, but it published it again.",
    [FACT_UNROUTABLE] = "{client} published the message, but no queue matched its routing key.",
    [FACT_QUEUE_REFUSED] = "{client} published the message, but {queue} was full and refused it.",
    [FACT_NO_SUCH_EXCHANGE] = "{client} published the message to an exchange that does not exist.",
    [FACT_CHANNEL_REFUSED] =
        "{client} published the message, but RabbitMQ closed the channel and did not take it.",
    [FACT_LOST_ON_THE_WAY] =
        "{client} published the message, but the connection was lost before RabbitMQ read it.",
    [FACT_NEVER_LEFT_THE_PROCESS] = "{client} published the message, but its process or its "
                                    "connection ended before the message was sent.",
    [FACT_NO_CHANNEL_TO_PUBLISH_ON] =
        "{client} lost its channel before it could publish the message.",
    [FACT_NOT_SENT_AGAIN] =
        "{client} exited or stayed disconnected before it could send the message again.",
    [FACT_ACKED_WITHOUT_CONFIRM] = "{forwarder} acked the original without waiting for a confirm.",
    [FACT_QUEUE_WAS_GONE] = "{other_queue} would have taken it, but that queue had been deleted.",
    [FACT_MOVED_AFTER_FAILURE] =
        "The message was not handled in {other_queue}, and it was moved to {queue}.",
    [FACT_KEPT_CRASHING] =
        "{client} kept crashing or losing its connection while it held the message.",
    [FACT_SKIPPED_WITH_ITS_BATCH] = "The message was in a batch with another, and {client} skipped "
                                    "{action} for the whole batch.",
    [FACT_REJECTED] = "{client} rejected the message without requeue.",
    [FACT_THREW_AND_REJECTED] =
        "The handler of {client} threw an exception, and rejected the message without requeue.",
    [FACT_EXPIRED] = "The TTL of the message ran out while it waited in {queue}.",
    [FACT_PUSHED_OUT] = "{queue} was full, so it removed the message to make room.",
    [FACT_OVER_DELIVERY_LIMIT] =
        "The message came back to {queue} more often than its delivery limit allows.",
    [FACT_PURGED] = "{queue} was purged while the message was in it.",
    [FACT_QUEUE_DELETED] = "{queue} was deleted while the message was in it.",
    [FACT_QUEUE_EXPIRED] = "Nobody used {queue} for as long as its x-expires allows, so RabbitMQ "
                           "deleted it with the message inside.",
    [FACT_QUEUE_NOT_DURABLE] =
        "The broker restarted while the message was in {queue}, which is not durable.",
    [FACT_NOT_PERSISTENT] = "The broker restarted while the message was in {queue}, and the "
                            "message was not persistent.",
    [FACT_NOT_YET_WRITTEN] =
        "The broker crashed before it had written the message to disk in {queue}.",
    [FACT_NO_DEAD_LETTER_EXCHANGE] =
        "{queue} has no dead-letter exchange, so RabbitMQ deleted the message.",
    [FACT_DEAD_LETTER_UNROUTABLE] = "The dead letter matched no queue, so RabbitMQ dropped it.",
    [FACT_DEAD_LETTER_QUEUE_FULL] =
        "The dead-letter queue was full, so RabbitMQ dropped the dead letter.",
    [FACT_DEAD_LETTER_CYCLE] =
        "The dead letter would have gone round a cycle of queues, so RabbitMQ dropped it.",
    [FACT_DEAD_LETTER_ENDED_ELSEWHERE] = "The dead letter went to {other_queue}, and it was "
                                         "removed from there without the work being done.",
    [FACT_CRASHED_BEFORE_ACTION] = "{client} crashed before {action}.",
    [FACT_OUT_OF_MEMORY] =
        "{client} received more deliveries than its memory holds, and crashed before {action}.",
    [FACT_STOPPED_BEFORE_ACTION] = "{client} was stopped before {action}.",
    [FACT_DELIVERY_LOST] =
        "The delivery was lost with the channel of {client} before its handler began.",
    [FACT_THREW_BEFORE_ACTION] = "The handler of {client} threw an exception before {action}.",
    [FACT_HANDLER_TIMED_OUT] = "The handler of {client} timed out before {action}.",
    [FACT_HANDLER_SKIPPED_ACTION] = "The handler of {client} ended without {action}.",
    [FACT_WAS_AUTO_ACKED] =
        "The message had been auto-acked, so RabbitMQ did not deliver it again.",
    [FACT_WAS_ACKED_FIRST] =
        "It had already acked the message, so RabbitMQ did not deliver it again.",
    [FACT_ACKED_BY_MULTIPLE] =
        "Its ack for a later delivery had \"multiple\" set, and so acked this message too.",
    [FACT_ACKED_BY_OLD_TAG] = "It sent an ack with a tag from an old channel, and on the new "
                              "channel that tag named this message.",
    [FACT_ACKED_ANYWAY] = "It acked the message anyway, so RabbitMQ deleted it.",
    [FACT_MOVED_AND_ACKED] = "It published the message to {other_queue} and acked it, and the work "
                             "was not done there either.",
    [FACT_RECORDED_THEN_CRASHED] =
        "An earlier attempt recorded the id, and its process ended before {action}.",
    [FACT_RECORDED_THEN_FAILED] =
        "An earlier attempt recorded the id, but it did not get as far as {action}.",
    [FACT_SKIPPED_AS_RECORDED] =
        "When the message came again, {client} found the record and acked without doing the work.",
    [FACT_SKIPPED_AS_REDELIVERED] = "The message came to {client} marked as redelivered, so its "
                                    "handler acked without {action}.",
    [FACT_GAVE_UP_RETRYING] =
        "{client} gave up after its retries, and acked the message without {action}.",
    [FACT_TAKES_EVERY_SECOND] = "{client} also consumes from {queue}, and takes every second "
                                "message. Its handler does not do this work.",
    [FACT_TAKES_A_SHARE] = "{client} also consumes from {queue}, and takes some of its messages. "
                           "Its handler does not do this work.",
    [FACT_NO_HANDLER_HAS_IT] = "No handler has a step that applies it.",
    [FACT_WRONG_QUEUE] = "The message was routed to {queue}, and no consumer there does this work.",
};

Cause cause_new(const MessageEvent *event) {
    return (Cause){.client = event ? event->client : NO_ID(ClientId),
                   .other_client = NO_ID(ClientId),
                   .forwarder = NO_ID(ClientId),
                   .queue = event ? event->queue : NO_ID(QueueId),
                   .other_queue = NO_ID(QueueId)};
}

void cause_add(Cause *cause, CauseFact fact, AdviceId advice) {
    size_t count = 0;
    while (count < MAX_CAUSE_FACTS - 1 && cause->facts[count] != FACT_NONE) {
        count++;
    }
    cause->facts[count] = fact;
    cause->advice = advice == ADVICE_NONE ? cause->advice : advice;
}

void cause_describe(Text *out, const World *world, const Cause *cause, EffectId effect) {
    const Scenario *scenario = world_scenario(world);
    Text effect_step = {0};
    text_format(&effect_step, "the \"%s\" step", scenario->effects.items[effect.index]);
    const Placeholder slots[] = {
        {"client", history_client_name(scenario, cause->client)},
        {"other_client", history_client_name(scenario, cause->other_client)},
        {"forwarder", history_client_name(scenario, cause->forwarder)},
        {"other_queue", queue_name(world, cause->other_queue)},
        {"action", cause->about_publish ? "its publish" : text_string(&effect_step)},
        {"error",
         id_valid(cause->client) ? error_summary(world_client(world, cause->client).close) : ""},
    };
    TextSubject subject = text_subject_new(world);
    subject.queue = cause->queue;
    subject.slots = (Placeholders){slots, COUNT_OF(slots)};
    for (size_t i = 0; i < MAX_CAUSE_FACTS && (i == 0 || cause->facts[i] != FACT_NONE); i++) {
        text_add_template(out, &subject, SENTENCES[cause->facts[i]]);
    }
    array_free(&effect_step);
}
