#include "explain/sentences/causes.h"

const Template CAUSE_SENTENCES[FACT_COUNT] = {
    [FACT_NONE] = {.one =
                       "The run is too large for acklab to keep the events that show the cause."},
    [FACT_CRASHED_BEFORE_ACK] = {.one = "{Client} crashed after {step} and before its ack, so "
                                        "RabbitMQ delivered the {noun} again.",
                                 .one_in_words =
                                     "{Client} crashed after the {noun} was {done} and before its "
                                     "ack, so RabbitMQ delivered the {noun} again."},
    [FACT_STOPPED_BEFORE_ACK] = {.one = "{Client} was stopped after {step} and before its ack, so "
                                        "RabbitMQ delivered the {noun} again.",
                                 .one_in_words =
                                     "{Client} was stopped after the {noun} was {done} and before "
                                     "its ack, so RabbitMQ delivered the {noun} again."},
    [FACT_DISCONNECTED_BEFORE_ACK] = {.one = "{Client} lost its connection before its ack arrived, "
                                             "so RabbitMQ delivered the {noun} again."},
    [FACT_BLOCKED_HEARTBEATS] = {.one = "The work of {client} blocked its heartbeats, so RabbitMQ "
                                        "closed its connection and delivered the {noun} again."},
    [FACT_LINK_WENT_SILENT] =
        {.one = "The network of {client} stopped working before its ack arrived, so RabbitMQ "
                "closed its connection and delivered the {noun} again."},
    [FACT_BROKER_RESTARTED_BEFORE_ACK] = {.one = "RabbitMQ restarted before the ack of {client} "
                                                 "arrived, so it delivered the {noun} again."},
    [FACT_ACK_TIMED_OUT] = {.one = "{Client} held a delivery for longer than the ack timeout, so "
                                   "RabbitMQ took the {noun} back and delivered it again."},
    [FACT_CHANNEL_ERROR_BEFORE_ACK] =
        {.one = "RabbitMQ closed the channel of {client} with an error ({error}) before it had the "
                "ack, so it delivered the {noun} again."},
    [FACT_CHANNEL_CLOSED_BEFORE_ACK] = {.one = "The channel of {client} was closed before its ack, "
                                               "so RabbitMQ delivered the {noun} again."},
    [FACT_THREW_AND_REQUEUED] =
        {.one = "The handler of {client} threw an exception after {step}, and requeued the {noun}.",
         .one_in_words = "The handler of {client} threw an exception after the {noun} was {done}, "
                         "and requeued the {noun}."},
    [FACT_REQUEUED_AFTER_ACTION] =
        {.one = "{Client} requeued the {noun}, although its handler had run {step}.",
         .one_in_words = "{Client} requeued the {noun}, although it was already {done}."},
    [FACT_REQUEUED_BY_ANOTHER_NACK] =
        {.one = "A nack that {client} sent for another delivery requeued this {noun} too."},
    [FACT_REQUEUED_BY_RECOVER] =
        {.one =
             "{Client} sent basic.recover before its ack, so RabbitMQ delivered the {noun} again."},
    [FACT_ENDED_WITHOUT_ACK] =
        {.one = "The handler of {client} ran {step} and ended without an ack.",
         .one_in_words =
             "The {noun} was {done}, but the handler of {client} ended without an ack."},
    [FACT_THREW_WITHOUT_ACK] = {.one = "The handler of {client} threw an exception after {step}, "
                                       "and nothing acked or rejected the {noun}.",
                                .one_in_words =
                                    "The handler of {client} threw an exception after the {noun} "
                                    "was {done}, and nothing acked or rejected the {noun}."},
    [FACT_DELIVERED_AGAIN_LATER] =
        {.one = "The {noun} stayed Unacked until RabbitMQ requeued it and delivered it again."},
    [FACT_ACK_NEVER_ARRIVED] =
        {.one = "The ack had been sent, but it did not reach RabbitMQ in time."},
    [FACT_FIRST_HANDLER_WENT_ON] =
        {.one = "The first handler continued, and still ran {step}.",
         .one_in_words = "The first handler continued, so the {noun} was {done} there too."},
    [FACT_DEAD_LETTERED_AFTER_ACTION] =
        {.one = "The {noun} was dead-lettered from {queue} although {client} had run {step}, and "
                "the dead letter was handled again.",
         .one_in_words = "The {noun} was dead-lettered from {queue} although it was already "
                         "{done}, and the dead letter was handled again."},
    [FACT_RETRIED_AFTER_ACTION] =
        {.one = "{Client} ran {step}, and also published the {noun} to be tried again.",
         .one_in_words =
             "The {noun} was {done}, but {client} also published it to be tried again."},
    [FACT_TWO_SERVICES_APPLY_IT] = {.one = "{Client} did this work and forwarded the {noun}. Then "
                                           "{other_client} did the same work."},
    [FACT_STEP_RUNS_TWICE] =
        {.one = "The handler of {client} has two steps that cause this work, and both ran."},
    [FACT_ROUTED_TO_TWO_QUEUES] = {.one = "The {noun} was routed to both {queue} and "
                                          "{other_queue}, and the work was done for each copy."},
    [FACT_RESENT_AFTER_NACK] = {.one = "{Client} got a nack for its publish and sent the {noun} "
                                       "again, but one queue had taken the first copy."},
    [FACT_RESENT_AFTER_TIMEOUT] = {.one = "{Client} stopped waiting for a confirm and sent the "
                                          "{noun} again, but RabbitMQ had the first copy."},
    [FACT_RESENT_AFTER_RECONNECT] = {.one =
                                         "{Client} lost its channel before the confirm arrived and "
                                         "sent the {noun} again, but RabbitMQ had the first copy."},
    [FACT_SAME_ID_PUBLISHED_TWICE] = {.one =
                                          "{Client} published a second {noun} with the same id."},
    [FACT_FORWARDED_AGAIN] =
        {.one = "{Forwarder} had already handled the {noun}, but it published it again."},
    [FACT_CALL_SEEMED_TO_FAIL] = {.one =
                                      "A call of {client} did its work, but no answer came back."},
    [FACT_RETRY_RAN_IT_AGAIN] =
        {.one = "An attempt of {client} failed, and its retry ran {step} again."},
    [FACT_ROW_SENT_AGAIN] = {.one =
                                 "{Client} stopped or lost its channel before the confirm arrived, "
                                 "so the row stayed in its outbox and it sent the {noun} again."},
    [FACT_UNROUTABLE] =
        {.one = "{Client} published the {noun}, but no queue matched its routing key."},
    [FACT_QUEUE_REFUSED] =
        {.one = "{Client} published the {noun}, but {queue} was full and refused it."},
    [FACT_NO_SUCH_EXCHANGE] =
        {.one = "{Client} published the {noun} to an exchange that does not exist."},
    [FACT_CHANNEL_REFUSED] =
        {.one =
             "{Client} published the {noun}, but RabbitMQ closed the channel and did not take it."},
    [FACT_LOST_ON_THE_WAY] =
        {.one =
             "{Client} published the {noun}, but the connection was lost before RabbitMQ read it."},
    [FACT_NEVER_LEFT_THE_PROCESS] = {.one = "{Client} published the {noun}, but its process or its "
                                            "connection ended before the {noun} was sent."},
    [FACT_NO_CHANNEL_TO_PUBLISH_ON] =
        {.one = "{Client} lost its channel before it could publish the {noun}."},
    [FACT_NOT_SENT_AGAIN] =
        {.one = "{Client} exited or stayed disconnected before it could send the {noun} again."},
    [FACT_ACKED_WITHOUT_CONFIRM] =
        {.one = "{Forwarder} acked the original without waiting for a confirm."},
    [FACT_ACKED_DESPITE_CONFIRM] =
        {.one = "{Forwarder} asked for a confirm, but it acked the original although it got none."},
    [FACT_CONFIRMED_BUT_UNROUTABLE] = {.one = "The publish was not mandatory, so RabbitMQ "
                                              "confirmed it, and {forwarder} acked the original."},
    [FACT_ROW_DELETED_WITHOUT_CONFIRM] =
        {.one = "{Client} deleted the row from its outbox without waiting for a confirm."},
    [FACT_QUEUE_WAS_GONE] =
        {.one = "{Other_queue} would have taken it, but that queue had been deleted."},
    [FACT_MOVED_AFTER_FAILURE] =
        {.one = "The {noun} was not handled in {other_queue}, and it was moved to {queue}."},
    [FACT_KEPT_CRASHING] =
        {.one = "{Client} kept crashing or losing its connection while it held the {noun}."},
    [FACT_REJECTED] = {.one = "{Client} rejected the {noun} without requeue."},
    [FACT_THREW_AND_REJECTED] = {.one = "The handler of {client} threw an exception, and rejected "
                                        "the {noun} without requeue."},
    [FACT_EXPIRED] = {.one = "The TTL of the {noun} ran out while it waited in {queue}."},
    [FACT_PUSHED_OUT] = {.one = "{Queue} was full, so it removed the {noun} to make room."},
    [FACT_OVER_DELIVERY_LIMIT] =
        {.one = "The {noun} came back to {queue} more often than its delivery limit allows."},
    [FACT_PURGED] = {.one = "{Queue} was purged while the {noun} was in it."},
    [FACT_QUEUE_DELETED] = {.one = "{Queue} was deleted while the {noun} was in it."},
    [FACT_QUEUE_EXPIRED] = {.one = "Nobody used {queue} for as long as its x-expires allows, so "
                                   "RabbitMQ deleted it with the {noun} inside."},
    [FACT_QUEUE_NOT_DURABLE] =
        {.one = "RabbitMQ restarted while the {noun} was in {queue}, which is not durable."},
    [FACT_NOT_PERSISTENT] = {.one = "RabbitMQ restarted while the {noun} was in {queue}, and the "
                                    "{noun} was not persistent."},
    [FACT_NOT_YET_WRITTEN] =
        {.one = "RabbitMQ crashed before it had written the {noun} to disk in {queue}."},
    [FACT_NO_DEAD_LETTER_EXCHANGE] =
        {.one = "{Queue} has no dead-letter exchange, so RabbitMQ deleted the {noun}."},
    [FACT_DEAD_LETTER_UNROUTABLE] =
        {.one = "The dead letter matched no queue, so RabbitMQ dropped it."},
    [FACT_DEAD_LETTER_QUEUE_FULL] =
        {.one = "The dead-letter queue was full, so RabbitMQ dropped the dead letter."},
    [FACT_DEAD_LETTER_CYCLE] =
        {.one = "The dead letter was in a cycle of queues, so RabbitMQ dropped it."},
    [FACT_DEAD_LETTER_ENDED_ELSEWHERE] = {.one =
                                              "The dead letter went to {other_queue}, and it was "
                                              "removed from there before the work was done."},
    [FACT_CRASHED_BEFORE_ACTION] = {.one = "{Client} crashed before {step}.",
                                    .one_in_words =
                                        "{Client} crashed before the {noun} was {done}."},
    [FACT_OUT_OF_MEMORY] =
        {.one =
             "{Client} received more deliveries than its memory holds, and crashed before {step}.",
         .one_in_words = "{Client} received more deliveries than its memory holds, and crashed "
                         "before the {noun} was {done}."},
    [FACT_STOPPED_BEFORE_ACTION] = {.one = "{Client} was stopped before {step}.",
                                    .one_in_words =
                                        "{Client} was stopped before the {noun} was {done}."},
    [FACT_DELIVERY_LOST] =
        {.one = "The delivery was lost with the channel of {client} before its handler began."},
    [FACT_THREW_BEFORE_ACTION] =
        {.one = "The handler of {client} threw an exception before {step}.",
         .one_in_words =
             "The handler of {client} threw an exception before the {noun} was {done}."},
    [FACT_HANDLER_TIMED_OUT] =
        {.one = "The handler of {client} timed out before {step}.",
         .one_in_words = "The handler of {client} timed out before the {noun} was {done}."},
    [FACT_HANDLER_SKIPPED_ACTION] =
        {.one = "The handler of {client} ended without {step}.",
         .one_in_words = "The handler of {client} ended, and the {noun} was not {done}."},
    [FACT_WAS_AUTO_ACKED] =
        {.one = "The {noun} had been auto-acked, so RabbitMQ did not deliver it again."},
    [FACT_WAS_ACKED_FIRST] =
        {.one = "It had already acked the {noun}, so RabbitMQ did not deliver it again."},
    [FACT_ACKED_BY_MULTIPLE] =
        {.one = "Its ack for a later delivery had \"multiple\" set, and so acked this {noun} too."},
    [FACT_ACKED_BY_OLD_TAG] = {.one = "It sent an ack with a tag from an old channel, and on the "
                                      "new channel that tag named this {noun}."},
    [FACT_ACKED_ANYWAY] = {.one = "It acked the {noun} anyway, so RabbitMQ deleted it."},
    [FACT_MOVED_AND_ACKED] = {.one = "It published the {noun} to {other_queue} and acked it, and "
                                     "the work was not done there either."},
    [FACT_RECORDED_THEN_CRASHED] =
        {.one = "An earlier attempt recorded the id, and its process ended before {step}.",
         .one_in_words = "An earlier attempt recorded the id, and its process ended before the "
                         "{noun} was {done}."},
    [FACT_RECORDED_THEN_FAILED] =
        {.one = "An earlier attempt recorded the id, but it did not reach {step}.",
         .one_in_words =
             "An earlier attempt recorded the id, but it ended before the {noun} was {done}."},
    [FACT_SKIPPED_AS_RECORDED] = {.one = "When the {noun} came again, {client} found the record "
                                         "and acked without doing the work."},
    [FACT_SKIPPED_AS_REDELIVERED] = {.one = "The {noun} came to {client} marked as redelivered, so "
                                            "its handler acked without {step}."},
    [FACT_SKIPPED_WITH_ITS_BATCH] = {.one = "The {noun} was in a batch with another, and {client} "
                                            "skipped {step} for the whole batch."},
    [FACT_GAVE_UP_RETRYING] =
        {.one = "{Client} stopped retrying, and acked the {noun} without {step}."},
    [FACT_SERVICE_WAS_DOWN] = {.one = "A service that {client} needs was down."},
    [FACT_SKIPPED_AS_OLD] =
        {.one = "{Client} found that the {noun} was too old, and acked it without {step}."},
    [FACT_TAKES_EVERY_SECOND] = {.one = "{Client} also consumes from {queue}, and takes every "
                                        "second {noun}. Its handler does not do this work."},
    [FACT_TAKES_A_SHARE] = {.one = "{Client} also consumes from {queue}, and takes some of its "
                                   "messages. Its handler does not do this work."},
    [FACT_NO_HANDLER_HAS_IT] = {.one = "No handler has a step that does this work."},
    [FACT_WRONG_QUEUE] =
        {.one = "The {noun} was routed to {queue}, and no consumer there does this work."},
};
