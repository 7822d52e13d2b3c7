#include "explain/advice.h"

#include <stddef.h>
#include <string.h>

#define MAKE_IT_IDEMPOTENT                                                                         \
    "Make the effect idempotent: record the message id in the same transaction, or send the id "   \
    "as an idempotency key."

static const Advice ADVICE[ADVICE_COUNT] = {
    [ADVICE_UNACKED_COMES_BACK] =
        {
            "RabbitMQ cannot see how far a handler got. When a channel closes, it requeues every "
            "message that has no ack.",
            MAKE_IT_IDEMPOTENT,
            "idempotent-retries",
        },
    [ADVICE_STOPPED_TOO_SOON] =
        {
            "When a channel closes, RabbitMQ requeues every message that has no ack, even if its "
            "handler is nearly done.",
            "On shutdown, cancel the consumer, let the running handlers ack, and only then close "
            "the channel. Also make the effect idempotent, because a crash does the same.",
            "graceful-shutdown",
        },
    [ADVICE_BLOCKED_HEARTBEATS] =
        {
            "When RabbitMQ hears no heartbeats, it decides that the client is dead, and requeues "
            "its Unacked messages.",
            "Do long work on another thread, so that the connection can still send heartbeats. "
            "Also make the effect idempotent.",
            "heartbeats",
        },
    [ADVICE_ACK_TIMEOUT] =
        {
            "RabbitMQ takes a delivery back when it stays Unacked for longer than the ack timeout. "
            "It does not stop the handler.",
            "Set the ack timeout above the longest job plus its wait in the prefetch buffer, or "
            "split the job. Also make the effect idempotent.",
            "timeout-redelivery",
        },
    [ADVICE_CHANNEL_ERROR] =
        {
            "An error closes the whole channel, and RabbitMQ requeues every Unacked message of "
            "that channel.",
            "Remove the cause of the error. Ack each delivery exactly once, on the channel that it "
            "came on.",
            "delivery-tags",
        },
    [ADVICE_RETRY_REPEATS_WORK] =
        {
            "A retry runs the handler again from its first step. RabbitMQ does not undo what the "
            "earlier attempt did.",
            MAKE_IT_IDEMPOTENT,
            "idempotent-retries",
        },
    [ADVICE_MULTIPLE_NACK] =
        {
            "A nack with \"multiple\" covers every Unacked delivery of the channel up to its tag.",
            "Nack each delivery by its own tag, without \"multiple\". Also make the effect "
            "idempotent.",
            "delivery-tags",
        },
    [ADVICE_RESEND] =
        {
            "A missing confirm does not mean that the message is missing. RabbitMQ treats a "
            "message that is sent again as a new one, and does not mark it as redelivered.",
            "Keep sending again, because that prevents losses. Make the effect idempotent by the "
            "message id, so that the second copy does nothing.",
            "lost-confirm",
        },
    [ADVICE_SAME_ID] =
        {
            "RabbitMQ does not compare message ids. Every publish is a new message.",
            MAKE_IT_IDEMPOTENT,
            "idempotent-retries",
        },
    [ADVICE_FORWARDED_TWICE] =
        {
            "RabbitMQ does not compare message ids. A handler that publishes again for a duplicate "
            "passes the duplicate on to the next service.",
            "Make the effect idempotent in the service that applies it. A check for duplicates in "
            "an earlier service does not protect it.",
            "charge-exactly-once",
        },
    [ADVICE_COPY_PER_QUEUE] =
        {
            "Each queue that matches a message gets its own copy.",
            "Let the instances of one service share one queue, or remove the binding that is not "
            "wanted.",
            "dead-letter-queues",
        },
    [ADVICE_EFFECT_IN_TWO_STEPS] =
        {
            "RabbitMQ did not repeat anything. The repeat is in the handlers.",
            "Keep the step in one place, or make the effect idempotent.",
            "idempotent-retries",
        },
    [ADVICE_UNROUTABLE] =
        {
            "RabbitMQ drops a message that matches no queue. It still confirms the publish, and it "
            "returns the message only if \"mandatory\" is set.",
            "Correct the routing key or the binding, and declare the queue before you publish. Set "
            "\"mandatory\" and handle returns, or give the exchange an alternate exchange.",
            "publisher-confirms",
        },
    [ADVICE_NO_EXCHANGE] =
        {
            "RabbitMQ answers such a publish by closing the channel, but only after the call to "
            "publish has returned.",
            "Declare the exchange before you publish, and turn on publisher confirms, so that the "
            "publisher notices the failure.",
            "publisher-confirms",
        },
    [ADVICE_PUBLISH_CAN_FAIL] =
        {
            "A call to publish returns before RabbitMQ has taken the message. Only a confirm says "
            "that it has.",
            "Turn on publisher confirms, and send a message again if it gets a nack or no confirm.",
            "publisher-confirms",
        },
    [ADVICE_UNSENT] =
        {
            "A call to publish only puts the message into a buffer of the client library.",
            "Turn on publisher confirms, and wait for them before the process exits.",
            "publisher-confirms",
        },
    [ADVICE_RESEND_FROM_MEMORY] =
        {
            "RabbitMQ is responsible for a message only after it has confirmed it. Until then the "
            "only safe copy is the one that the publisher keeps.",
            "Let the publisher reconnect, and wait for its confirms before it exits. To survive a "
            "crash too, keep each message in a database until it is confirmed.",
            "lost-confirm",
        },
    [ADVICE_CONFIRM_BEFORE_ACK] =
        {
            "The ack makes RabbitMQ delete the original, whatever becomes of the new message. A "
            "publish and an ack are not one transaction.",
            "Publish with confirms and \"mandatory\", wait for the confirm, and ack the original "
            "only after that.",
            "outbox",
        },
    [ADVICE_REJECT_DISCARDS] =
        {
            "RabbitMQ deletes a message that is rejected without requeue, unless the queue has a "
            "dead-letter exchange.",
            "Give the queue a dead-letter exchange with a policy, and bind a queue to that "
            "exchange.",
            "dead-letter-queues",
        },
    [ADVICE_DEAD_LETTER_ROUTE] =
        {
            "A dead letter is routed like any other message. RabbitMQ drops it without an error if "
            "no queue takes it.",
            "Check that the dead-letter exchange exists, that a binding matches the dead letter's "
            "routing key, and that its queue has room.",
            "dead-letter-queues",
        },
    [ADVICE_DEAD_LETTER_READER] =
        {
            "RabbitMQ only moves a dead letter to another queue. It does not try the work again.",
            "Let the reader of the dead letters keep them, or send them back to the first queue "
            "when the cause is fixed.",
            "retry-with-backoff",
        },
    [ADVICE_EXPIRY] =
        {
            "RabbitMQ removes a Ready message when its TTL runs out, and it tells nobody.",
            "Raise or remove the TTL, or give the queue a dead-letter exchange with a policy.",
            "dead-letter-queues",
        },
    [ADVICE_DROP_HEAD] =
        {
            "By default a full queue drops its oldest message to make room, and the publisher "
            "still gets its confirm.",
            "Set \"overflow\" to \"reject-publish\" and use publisher confirms, or give the queue "
            "a dead-letter exchange.",
            "publisher-confirms",
        },
    [ADVICE_DELIVERY_LIMIT] =
        {
            "A quorum queue removes a message that has come back more often than its delivery "
            "limit allows. Since RabbitMQ 4.0 the default limit is 20.",
            "Give the queue a dead-letter exchange with a policy, so that such messages are kept.",
            "delivery-limit",
        },
    [ADVICE_QUEUE_REMOVED] =
        {
            "When a queue is purged, is deleted or expires, RabbitMQ discards its messages. It "
            "does not dead-letter them.",
            "Do not purge or delete a queue that holds work, and do not give such a queue "
            "\"x-expires\" or \"auto_delete\".",
            "dead-letter-queues",
        },
    [ADVICE_QUEUE_WAS_GONE] =
        {
            "RabbitMQ deletes an auto-delete or exclusive queue when its consumer goes away, and a "
            "queue that is not durable when it restarts. The bindings go with the queue.",
            "Keep work in a durable queue with no \"auto_delete\", \"exclusive\" or \"x-expires\". "
            "Publish with \"mandatory\", so that a missing queue is noticed.",
            "broker-restart",
        },
    [ADVICE_ONE_PATH_FOR_A_BATCH] =
        {
            "RabbitMQ knows nothing about batches. It deletes each message that the consumer acks.",
            "Test each message of the batch by itself, and ack only those whose work is done.",
            "delivery-tags",
        },
    [ADVICE_PERSISTENCE] =
        {
            "A message survives a restart only if its queue is durable. In a classic queue the "
            "message must also be persistent.",
            "Use a durable queue and publish persistent messages, or use a quorum queue.",
            "broker-restart",
        },
    [ADVICE_CONFIRM_MEANS_WRITTEN] =
        {
            "RabbitMQ writes a message to disk a short time after it arrives, and confirms it only "
            "then.",
            "Turn on publisher confirms, and send a message again if its confirm does not come.",
            "broker-restart",
        },
    [ADVICE_AUTO_ACK] =
        {
            "With auto-ack, RabbitMQ deletes a message as it sends it, so it has nothing to "
            "deliver again.",
            "Turn auto-ack off, and ack after the work is done.",
            "auto-ack",
        },
    [ADVICE_ACK_LAST] =
        {
            "RabbitMQ deletes a message when it gets the ack, so it has nothing to deliver again.",
            "Make the ack the last step of the handler, and make the effect idempotent.",
            "where-to-ack",
        },
    [ADVICE_MULTIPLE_ACK] =
        {
            "An ack with \"multiple\" covers every Unacked delivery of the channel up to its tag, "
            "also those that are not done.",
            "Ack each delivery by its own tag, without \"multiple\".",
            "delivery-tags",
        },
    [ADVICE_STALE_TAG] =
        {
            "Delivery tags start from 1 again on each new channel, so an old tag can name another "
            "message.",
            "Ack only on the channel that the delivery came on. If that channel is closed, do not "
            "send the ack.",
            "delivery-tags",
        },
    [ADVICE_SWALLOWED_ERROR] =
        {
            "To RabbitMQ an ack means that the work is done, so it deletes the message.",
            "After an exception, reject the message to a dead-letter exchange, or requeue it with "
            "a limit. Do not ack it.",
            "throw-before-ack",
        },
    [ADVICE_RECORD_WITH_EFFECT] =
        {
            "RabbitMQ delivered the message again, as it should. The record said that the work was "
            "done, when it had only begun.",
            "Write the record and the effect in one transaction, or send the id to the outside "
            "service as an idempotency key.",
            "idempotent-retries",
        },
    [ADVICE_REDELIVERED_IS_NO_PROOF] =
        {
            "The \"redelivered\" flag only says that RabbitMQ may have sent the message before. It "
            "does not say that the work was done.",
            "Handle a redelivered message like any other, and make the effect idempotent.",
            "idempotent-retries",
        },
    [ADVICE_GAVE_UP] =
        {
            "To RabbitMQ an ack means that the work is done, so it deletes the message.",
            "When the retries are used up, move the message to a parking queue, and keep it there "
            "until someone has looked at it.",
            "retry-with-backoff",
        },
    [ADVICE_QUEUE_PER_SERVICE] =
        {
            "RabbitMQ gives the messages of one queue to its consumers in turn. Each message goes "
            "to only one of them.",
            "Give each service its own queue, and bind each queue for the messages that the "
            "service needs.",
            "prefetch-starvation",
        },
    [ADVICE_HANDLER_SKIPS_EFFECT] =
        {
            "To RabbitMQ an ack means that the work is done, so it deletes the message.",
            "Check that every path through the handler does the work before it acks.",
            "where-to-ack",
        },
    [ADVICE_WRONG_QUEUE] =
        {
            "RabbitMQ routes by the exchange, the routing key and the bindings alone. It does not "
            "know which consumer needs a message.",
            "Correct the routing key or the bindings, so that the message reaches the queue of the "
            "right consumer.",
            "publisher-confirms",
        },
    [ADVICE_FORGOTTEN_ACK] =
        {
            "RabbitMQ keeps a delivery Unacked until the consumer acks, nacks or rejects it, or "
            "its channel closes. Each such delivery uses one place of the prefetch.",
            "End every path through the handler with an ack, a nack or a reject.",
            "forgotten-ack",
        },
    [ADVICE_THROW_LEAVES_UNACKED] =
        {
            "RabbitMQ never sees an exception. It keeps the delivery Unacked, and the delivery "
            "uses one place of the prefetch.",
            "Catch the exception, and nack or reject the delivery there.",
            "throw-before-ack",
        },
    [ADVICE_CANCEL_KEEPS_UNACKED] =
        {
            "A cancel only stops new deliveries, and one may already be on its way. RabbitMQ waits "
            "for its ack as usual.",
            "After the cancel, ack or nack every delivery that has arrived, or close the channel.",
            "graceful-shutdown",
        },
    [ADVICE_REQUEUE_LOOP] =
        {
            "A requeued message goes back to its place near the front of the queue, with no delay, "
            "so the same handler gets it again at once.",
            "Reject a message that cannot succeed to a dead-letter exchange, and put a limit and a "
            "delay on retries.",
            "poison-loop",
        },
    [ADVICE_NACK_IS_NOT_COUNTED] =
        {
            "Since RabbitMQ 4.3, a basic.nack does not count toward the delivery limit of a quorum "
            "queue. A basic.reject and a lost connection still count.",
            "Use basic.reject for a message that has failed, and give the queue a dead-letter "
            "exchange.",
            "delivery-limit",
        },
    [ADVICE_RETRY_LOOP] =
        {
            "RabbitMQ does not limit how often a message is dead-lettered or published again.",
            "Count the attempts, and move the message to a parking queue when they are used up.",
            "retry-with-backoff",
        },
    [ADVICE_CRASH_LOOP] =
        {
            "Each time that the consumer's connection ends, RabbitMQ requeues the message, and the "
            "work starts again from its beginning.",
            "Find out what ends the process or its connection, and give it time to finish a job. A "
            "quorum queue's delivery limit can stop the repeats.",
            "graceful-shutdown",
        },
    [ADVICE_HUNG_HANDLER] =
        {
            "The client library goes on sending heartbeats, so RabbitMQ sees a healthy consumer "
            "and keeps the delivery Unacked.",
            "Put a timeout on every call that the handler makes, and nack or reject the delivery "
            "when it runs out.",
            "hung-consumer",
        },
    [ADVICE_BATCH_OVER_PREFETCH] =
        {
            "RabbitMQ sends no more than the prefetch until it gets an ack, and the consumer acks "
            "nothing until its batch is full.",
            "Make the prefetch at least as large as the batch, and also run an unfilled batch "
            "after a short time.",
            "sizing-prefetch",
        },
    [ADVICE_NO_PREFETCH] =
        {
            "With no prefetch, or with auto-ack, RabbitMQ sends messages as fast as it can, and "
            "they wait in the memory of the consumer.",
            "Use manual acks, and set a prefetch with basic.qos before basic.consume.",
            "consumer-flood",
        },
    [ADVICE_UNEVEN_PREFETCH] =
        {
            "RabbitMQ never takes a delivery back to give it to an idle consumer.",
            "Lower the prefetch, so that waiting messages stay in the queue, where any consumer "
            "can get them.",
            "prefetch-starvation",
        },
    [ADVICE_MEMORY_ALARM] =
        {
            "During a memory alarm, RabbitMQ stops reading every connection that publishes. Acks "
            "on such a connection are not read either.",
            "Use one connection for publishing and another for consuming, so that the consumers "
            "can still empty the queues.",
            "publisher-confirms",
        },
    [ADVICE_NOBODY_RESTARTS] =
        {
            "RabbitMQ does not start a client again. It keeps the messages until a consumer "
            "subscribes.",
            "Run the process under a supervisor that restarts it. In a scenario, set "
            "\"restart_after\".",
            "graceful-shutdown",
        },
    [ADVICE_NOBODY_RECONNECTS] =
        {
            "RabbitMQ never opens a connection, a channel or a subscription again. That is the job "
            "of the client.",
            "Connect and subscribe again after every close or cancel. In a scenario, set "
            "\"reconnect_after\".",
            "heartbeats",
        },
    [ADVICE_ERROR_IS_NO_PROOF] =
        {
            "A call that times out may have succeeded. The caller cannot tell, so a retry can do "
            "the work again.",
            MAKE_IT_IDEMPOTENT,
            "call-timed-out",
        },
    [ADVICE_OUTBOX_REPEATS] =
        {
            "An outbox loses no message, but it can send one twice. Its relay deletes a row only "
            "after the confirm.",
            MAKE_IT_IDEMPOTENT,
            "outbox",
        },
    [ADVICE_OUT_OF_ORDER] =
        {
            "A queue only delivers in order. Handlers that run at the same time can finish in any "
            "order, and a message that is requeued or delayed loses its place.",
            "Give each message a version number, and ignore old versions. Or use single active "
            "consumer with one handler, and retry inside that handler.",
            "out-of-order",
        },
    [ADVICE_SCALES_ON_READY] =
        {
            "Ready does not count the messages that a consumer holds. So it can be 0 while the "
            "consumer is in the middle of a job.",
            "Let the autoscaler read Ready plus Unacked.",
            "autoscaler",
        },
    [ADVICE_OUTAGE] =
        {
            "During an outage every message fails, although nothing is wrong with it. A handler "
            "that gives up on a failed message then gives up on all of them.",
            "Treat an outage differently from a bad message. Retry with a wait, or stop consuming "
            "for a while and requeue the message.",
            "database-is-down",
        },
    [ADVICE_TOO_OLD] =
        {
            "RabbitMQ deletes an acked message, whether or not its work was done.",
            "If old messages still matter, send them to a parking queue. If they do not, give them "
            "a TTL.",
            "retry-with-backoff",
        },
    [ADVICE_HEAD_OF_LINE] =
        {
            "A message expires only when it reaches the front of its queue.",
            "Use one delay queue for each length of delay, with the TTL on the queue.",
            "retry-with-backoff",
        },
};

const Advice *advice_get(AdviceId id) {
    return id == ADVICE_NONE ? NULL : &ADVICE[id];
}

AdviceId advice_for_removal(MoveReason reason) {
    switch (reason) {
    case REASON_NACK:
    case REASON_REJECT:
        return ADVICE_REJECT_DISCARDS;
    case REASON_EXPIRED:
        return ADVICE_EXPIRY;
    case REASON_MAXLEN:
        return ADVICE_DROP_HEAD;
    case REASON_DELIVERY_LIMIT:
        return ADVICE_DELIVERY_LIMIT;
    case REASON_RESTART:
        return ADVICE_PERSISTENCE;
    default:
        return ADVICE_QUEUE_REMOVED;
    }
}

AdviceId advice_for_close(CloseReply close) {
    const char *text = close.reply_text ? close.reply_text : "";
    return strstr(text, "delivery acknowledgement") ? ADVICE_ACK_TIMEOUT
           : strstr(text, "unknown delivery tag")   ? ADVICE_CHANNEL_ERROR
           : strstr(text, "no exchange")            ? ADVICE_NO_EXCHANGE
                                                    : ADVICE_NONE;
}
