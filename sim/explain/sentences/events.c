#include "explain/sentences/events.h"

const Template EVENT_SENTENCES[EVENT_SENTENCE_COUNT] = {
    /* A real program. */
    [EVENT_PROGRAM_CONNECTS] = {.one = "{Client} connects."},
    [EVENT_PROGRAM_HANGS_UP] = {.one = "{Client} closes its socket without saying goodbye."},
    [EVENT_PROGRAM_SUBSCRIBES] = {.one = "{Client} subscribes to {queue}."},
    [EVENT_PROGRAM_CALLS] = {.one = "{Client} asks for the effect {effect} for {message}."},
    [EVENT_PROGRAM_CALL_SUCCEEDS] = {.one = "{Client} gets the answer 200 for {message}."},
    [EVENT_PROGRAM_CALL_FAILS] = {.one = "The effect call of {client} fails for {message}."},
    [EVENT_PROGRAM_GETS_503] = {.one = "{Client} gets the answer 503 for {message}."},
    [EVENT_PROGRAM_NEXT_CALL_FAILS] = {.one = "The next effect call of {client} will fail."},
    [EVENT_PROGRAM_IS_IDLE] = {.one = "{Client} does nothing more."},
    [EVENT_PROGRAM_EXITS] = {.one = "{Client} exits with status {number}."},
    [EVENT_PROGRAM_GETS_SIGTERM] = {.one = "The program gets SIGTERM."},
    [EVENT_PROGRAM_DOES_NOT_STOP] = {.one = "{Client} has not stopped in time."},
    [EVENT_PROGRAM_IS_KILLED] = {.one = "The program gets SIGKILL."},
    [EVENT_PROGRAM_IGNORED] = {.one = "{Client} uses a connection that has ended."},
    [EVENT_LEDGER_SHOWS_EFFECT] = {.one = "The ledger shows the effect {effect} for {message}."},
    [EVENT_LEDGER_SHOWS_REPEAT] = {.one =
                                       "The ledger shows the effect {effect} for {message} again."},
    [EVENT_LEDGER_HAS_NO_TIMES] =
        {.one = "The ledger is read after the run, so it does not say when."},
    /* A client starts, stops or loses something. */
    [EVENT_STARTS] = {.one = "{Client} starts."},
    [EVENT_STARTS_AND_SUBSCRIBES] = {.one = "{Client} starts and subscribes to {queue}.",
                                     .many = "{Client} starts and subscribes to {count} queues."},
    [EVENT_RESTARTS] = {.one = "{Client} restarts."},
    [EVENT_RESTARTS_AND_SUBSCRIBES] = {.one = "{Client} restarts and subscribes to {queue}.",
                                       .many =
                                           "{Client} restarts and subscribes to {count} queues."},
    [EVENT_RECONNECTS] = {.one = "{Client} reconnects."},
    [EVENT_RECONNECTS_AND_SUBSCRIBES] =
        {.one = "{Client} reconnects and subscribes to {queue}.",
         .many = "{Client} reconnects and subscribes to {count} queues."},
    [EVENT_REPEATS_SETUP] = {.one = "{Client} runs its setup again on the same channel."},
    [EVENT_SUBSCRIBES_AGAIN] =
        {.one = "{Client} subscribes to {queue} again on the same channel.",
         .many = "{Client} subscribes to {count} queues again on the same channel."},
    [EVENT_CONTINUES_SETUP] = {.one = "{Client} continues its setup."},
    [EVENT_CONTINUES_AND_SUBSCRIBES] =
        {.one = "{Client} continues its setup and subscribes to {queue}.",
         .many = "{Client} continues its setup and subscribes to {count} queues."},
    [EVENT_USES_AUTO_ACK] =
        {.one = "It uses auto-ack, so RabbitMQ deletes each message when it sends it."},
    [EVENT_SETS_NO_PREFETCH] =
        {.one = "It sets no prefetch, so RabbitMQ sends messages without waiting for acks."},
    [EVENT_SETS_GLOBAL_PREFETCH] = {.one = "It asks for a global prefetch of {count}."},
    [EVENT_SETS_PREFETCH] =
        {.one = "Its prefetch is 1, so a subscription can have only 1 Unacked message at a time.",
         .many = "Its prefetch is {count}, so a subscription can have {count} Unacked messages at "
                 "a time."},
    [EVENT_SETS_PREFETCH_TOO_LATE] = {.one = "It sends basic.qos after basic.consume, so the "
                                             "prefetch does not limit this subscription."},
    [EVENT_CRASHES] = {.one = "{Client} crashes."},
    [EVENT_CRASH_LOSES_MEMORY] = {.one = "It loses everything in its memory. The frames that it "
                                         "has already sent still arrive."},
    [EVENT_RUNS_OUT_OF_MEMORY] = {.one = "{Client} runs out of memory and crashes."},
    [EVENT_GOT_TOO_MANY_DELIVERIES] = {.one = "RabbitMQ sent it more deliveries than it can hold."},
    [EVENT_SAME_PROCESS_CRASHES] =
        {.one = "{Client} is in the same process, so it crashes too.",
         .many = "{count} other clients are in the same process, so they crash too."},
    [EVENT_EXITS] = {.one = "{Client} exits."},
    [EVENT_EXIT_LOSES_MESSAGE] =
        {.one = "{Message} has not left the process yet, so it is never sent."},
    [EVENT_EMPTIES_BUFFER] = {.one = "{Client} drops 1 delivery from its buffer.",
                              .many = "{Client} drops {count} deliveries from its buffer."},
    [EVENT_CANNOT_CONNECT] = {.one = "{Client} cannot connect."},
    [EVENT_BROKER_IS_DOWN] = {.one = "RabbitMQ is not running."},
    [EVENT_NETWORK_IS_DOWN] = {.one = "Its network connection to RabbitMQ is not working."},
    [EVENT_WORK_BLOCKS_IO] = {.one = "Its handler blocks the thread that uses the network."},
    [EVENT_CONNECTION_WAS_CLOSED] = {.one = "RabbitMQ has closed its connection."},
    [EVENT_NOTICES_LOST_CONNECTION] = {.one = "{Client} notices that it has lost its connection."},
    [EVENT_HEARTBEATS_WERE_MISSED] =
        {.one = "The connection was closed because heartbeats did not arrive."},
    [EVENT_BROKER_HAS_STOPPED] = {.one = "RabbitMQ has stopped."},
    [EVENT_RUNS_PARTIAL_BATCH] =
        {.one = "{Client} stops waiting, and handles a batch of 1 {noun}.",
         .many = "{Client} stops waiting, and handles a batch of {count} {messages}."},

    /* A client publishes. */
    [EVENT_PUBLISHES] = {.one = "{Client} publishes {message}."},
    [EVENT_PUBLISHES_WITH_LABEL] = {.one =
                                        "{Client} publishes {message} with the label \"{label}\"."},
    [EVENT_USES_DEFAULT_EXCHANGE] =
        {.one = "It uses the default exchange and the routing key \"{routing_key}\"."},
    [EVENT_USES_EXCHANGE] =
        {.one = "It uses the exchange \"{exchange}\" and the routing key \"{routing_key}\"."},
    [EVENT_RESENDS] = {.one = "It sends {message} again, with the same id.",
                       .many = "It sends {count} {messages} again, with the same ids."},
    [EVENT_CONFIRM_TIMES_OUT] = {.one = "{Client} stops waiting for the confirm of {message}."},
    [EVENT_MAY_HAVE_ARRIVED] =
        {.one = "Without a confirm, it cannot know whether RabbitMQ has the message."},
    [EVENT_WAITS_FOR_CONFIRMS] = {.one = "{Client} waits for 1 confirm before it exits.",
                                  .many = "{Client} waits for {count} confirms before it exits."},

    /* A frame reaches a client. */
    [EVENT_RECEIVES] = {.one = "{Client} receives {message} with delivery tag {tag}."},
    [EVENT_RECEIVES_REDELIVERY] =
        {.one = "{Client} receives {message} with delivery tag {tag}, marked as redelivered."},
    [EVENT_ALREADY_DELETED] = {.one = "With auto-ack, the queue has already deleted the message."},
    [EVENT_MEANING_OF_REDELIVERED] = {.one = "A redelivered message may have been handled before. "
                                             "The mark does not say whether it was."},
    [EVENT_MEANING_OF_TAG] =
        {.one =
             "An ack uses this tag to name the delivery. The tag is valid only on this channel."},
    [EVENT_DELIVERY_COUNT] = {.one = "Its x-delivery-count header is {count}."},
    [EVENT_ACQUIRED_COUNT] = {.one = "Its x-acquired-count header is {count}."},
    [EVENT_RECEIVES_CONFIRM] = {.one = "{Client} receives the confirm for {message}."},
    [EVENT_RECEIVES_CONFIRMS] =
        {.one = "{Client} receives one confirm for {message} and all earlier {messages}."},
    [EVENT_MEANING_OF_CONFIRM] = {.one = "A confirm comes from RabbitMQ. It does not say that a "
                                         "consumer has handled the message."},
    [EVENT_RECEIVES_NACK] = {.one = "{Client} receives a nack for {message}."},
    [EVENT_MEANING_OF_PUBLISH_NACK] = {.one = "A queue did not accept the message. The publisher "
                                              "must decide whether to send it again."},
    [EVENT_RECEIVES_RETURN] = {.one = "{Client} gets {message} back with the reply 312 NO_ROUTE."},
    [EVENT_MEANING_OF_RETURN] = {.one = "A return arrives later, as a separate event. The call to "
                                        "publish did not report an error."},
    [EVENT_LEARNS_CHANNEL_CLOSED] =
        {.one = "{Client} learns that its channel is closed ({code}, {error})."},
    [EVENT_LEARNS_CONNECTION_CLOSED] =
        {.one = "{Client} learns that its connection is closed ({code}, {error})."},
    [EVENT_CANNOT_USE_CHANNEL] =
        {.one = "The process is still running, but it cannot send or receive on that channel."},
    [EVENT_LEARNS_OF_CANCEL] =
        {.one = "{Client} learns that RabbitMQ has cancelled its subscription."},
    [EVENT_MEANING_OF_BROKER_CANCEL] =
        {.one =
             "Its channel is still open, but it gets no more messages until it subscribes again."},
    [EVENT_LEARNS_BLOCKED] = {.one = "{Client} learns that its connection is blocked."},
    [EVENT_MEANING_OF_BLOCKED] =
        {.one = "RabbitMQ reads nothing from this connection until the memory alarm ends."},
    [EVENT_LEARNS_UNBLOCKED] = {.one = "{Client} learns that its connection is no longer blocked."},
    [EVENT_RECEIVES_FRAME] = {.one = "{Client} receives {method}."},

    /* A frame is lost. */
    [EVENT_FRAME_LOST] = {.one = "The {frame} of {message} is lost.",
                          .many = "The {frame} of {count} {messages} is lost."},
    [EVENT_OTHER_FRAME_LOST] = {.one = "One {frame} frame is lost.",
                                .many = "{count} {frame} frames are lost."},
    [EVENT_MORE_FRAMES_LOST] = {.one = "1 more frame is lost.",
                                .many = "{count} more frames are lost."},
    [EVENT_CHANNEL_IS_GONE] = {.one = "The channel of {client} no longer exists."},

    /* A handler runs a step. */
    [EVENT_STARTS_WORK] = {.one = "{Client} starts to work on {message}."},
    [EVENT_WORK_WILL_TAKE] = {.one = "The work will take {time}."},
    [EVENT_FINISHES_WORK] = {.one = "{Client} finishes its work on {message}."},
    [EVENT_ACKS] = {.one = "{Client} acks delivery tag {tag} ({message}).",
                    .many = "{Client} acks {count} deliveries, starting with tag {tag}."},
    [EVENT_NACKS] = {.one = "{Client} nacks delivery tag {tag} ({message}).",
                     .many = "{Client} nacks {count} deliveries, starting with tag {tag}."},
    [EVENT_REJECTS] = {.one = "{Client} rejects delivery tag {tag} ({message}).",
                       .many = "{Client} rejects {count} deliveries, starting with tag {tag}."},
    [EVENT_MEANING_OF_ACK] = {.one = "An ack has no effect until it reaches RabbitMQ."},
    [EVENT_MEANING_OF_REQUEUE] =
        {.one = "It sets requeue=true, which asks RabbitMQ to deliver the message again."},
    [EVENT_MEANING_OF_NO_REQUEUE] =
        {.one = "It sets requeue=false, so RabbitMQ will dead-letter the message or drop it."},
    [EVENT_MEANING_OF_MULTIPLE] =
        {.one = "It sets multiple=true, so this also applies to every lower tag."},
    [EVENT_MEANING_OF_MULTIPLE_ZERO] = {.one = "It sets multiple=true with tag 0, so this applies "
                                               "to every Unacked delivery of the channel."},
    [EVENT_CANNOT_SETTLE] =
        {.one = "{Client} cannot send the {frame} for {message}, because the channel is closed.",
         .many = "{Client} cannot send the {frame} for {count} {messages}, because the channel is "
                 "closed."},
    [EVENT_TAG_NEEDS_ITS_CHANNEL] =
        {.one = "A delivery tag is valid only on the channel that the delivery came on."},
    [EVENT_TAG_IS_FROM_OLD_CHANNEL] = {.one = "The tag is from a closed channel. On the new "
                                              "channel it names another delivery, or no delivery."},
    [EVENT_APPLIES_EFFECT] = {.one = "{Client} does the \"{effect}\" step for {message}.",
                              .many = "{Client} does the \"{effect}\" step for {count} {messages}.",
                              .one_in_words = "{Client} {does} {message}.",
                              .many_in_words = "{Client} {does} {count} {messages}."},
    [EVENT_EFFECT_IS_UNKNOWN_TO_BROKER] =
        {.one = "RabbitMQ does not know about this step, and cannot undo it."},
    [EVENT_EFFECT_IN_TRANSACTION] =
        {.one = "One transaction saves both the effect and a record of the message id."},
    [EVENT_EFFECT_WITH_KEY] =
        {.one = "It calls an outside service, and sends the message id as an idempotency key."},
    [EVENT_REPEATS_EFFECT] =
        {.one = "{Client} does the \"{effect}\" step for {message} again.",
         .many = "{Client} does the \"{effect}\" step for {count} {messages} again.",
         .one_in_words = "{Client} {does} {message} again.",
         .many_in_words = "{Client} {does} {count} {messages} again."},
    [EVENT_EFFECT_IS_DUPLICATE] =
        {.one = "This is a duplicate, because it was already done for the same message id."},
    [EVENT_SKIPS_EFFECT] =
        {.one = "{Client} does not repeat the \"{effect}\" step for {message}.",
         .many = "{Client} does not repeat the \"{effect}\" step for {count} {messages}.",
         .one_in_words = "{Message} is not {done} again.",
         .many_in_words = "{count} {messages} are not {done} again."},
    [EVENT_ID_IS_RECORDED] = {.one = "The database already has a record of the message id."},
    [EVENT_SERVICE_IGNORES_REPEAT] =
        {.one = "The outside service ignores the repeated \"{effect}\" call for {message}.",
         .many =
             "The outside service ignores the repeated \"{effect}\" calls for {count} {messages}.",
         .one_in_words = "{Message} is not {done} again.",
         .many_in_words = "{count} {messages} are not {done} again."},
    [EVENT_KEY_IS_KNOWN] =
        {.one = "The outside service has seen the idempotency key before, so it does nothing."},
    [EVENT_RECORDS_ID] = {.one = "{Client} records the id of {message}.",
                          .many = "{Client} records the ids of {count} {messages}."},
    [EVENT_RECORD_IS_SEPARATE] = {.one =
                                      "This write is not in the same transaction as any effect."},
    [EVENT_REPUBLISHES] = {.one = "{Client} republishes {message}.",
                           .many = "{Client} republishes {count} {messages}."},
    [EVENT_REPUBLISHES_TO_EXCHANGE] =
        {.one = "{Client} republishes {message} to the exchange \"{exchange}\".",
         .many = "{Client} republishes {count} {messages} to the exchange \"{exchange}\"."},
    [EVENT_REPUBLISHES_WITH_KEY] =
        {.one = "{Client} republishes {message} with the routing key \"{routing_key}\".",
         .many = "{Client} republishes {count} {messages} with the routing key \"{routing_key}\"."},
    [EVENT_MEANING_OF_REPUBLISH] =
        {.one = "RabbitMQ treats a republished message as a new one that was never delivered."},
    [EVENT_INCREMENTS_HEADER] = {.one = "The handler adds 1 to the header {header}."},
    [EVENT_CANNOT_REPUBLISH] =
        {.one = "{Client} cannot republish {message}, because the channel is closed.",
         .many = "{Client} cannot republish {count} {messages}, because the channel is closed."},
    [EVENT_LOGS] = {.one = "{Client} writes \"{text}\" to its log."},
    [EVENT_THROWS] = {.one = "{Client} throws an exception while it handles {message}."},
    [EVENT_HANDLER_TIMES_OUT] = {.one = "The handler of {client} times out on {message}."},
    [EVENT_EXCEPTION_IS_UNKNOWN_TO_BROKER] = {.one = "RabbitMQ is not told about an exception."},
    [EVENT_RETURNS] = {.one = "{Client} returns from its handler for {message}."},
    [EVENT_HANGS] = {.one = "{Client} hangs while it handles {message}."},
    [EVENT_HANG_IS_UNKNOWN_TO_BROKER] = {.one = "The connection stays open, so RabbitMQ sees no "
                                                "problem and keeps waiting for an ack."},
    [EVENT_LEAVES_UNSETTLED] =
        {.one = "The handler ends without an ack, a nack or a reject for {message}.",
         .many = "The handler ends without an ack, a nack or a reject for {count} {messages}."},
    [EVENT_EFFECT_FAILS] = {.one = "{Client} cannot do the \"{effect}\" step for {message}.",
                            .many =
                                "{Client} cannot do the \"{effect}\" step for {count} {messages}.",
                            .one_in_words = "{Message} cannot be {done}.",
                            .many_in_words = "{count} {messages} cannot be {done}."},
    [EVENT_SERVICE_IS_DOWN] = {.one = "The service is down, so the step throws an exception."},
    [EVENT_CALL_GETS_NO_ANSWER] = {.one =
                                       "But no answer comes back, so the step throws an exception. "
                                       "The handler cannot know that the call succeeded."},
    [EVENT_WRITES_OUTBOX_ROW] =
        {.one = "The same transaction writes a row to the outbox of {other_client}."},
    [EVENT_BEGINS_ATTEMPT] = {.one = "{Client} begins attempt {number} of {size} for {message}."},
    [EVENT_RETRY_WAITS] =
        {.one = "The handler catches it, and waits {time} before attempt {number} of {size}."},
    [EVENT_RETRY_AT_ONCE] =
        {.one = "The handler catches it, and begins attempt {number} of {size} at once."},
    [EVENT_MEANING_OF_RETRY] =
        {.one = "RabbitMQ does not see these attempts. For RabbitMQ, they are all one delivery."},
    [EVENT_RETRY_GIVES_UP] = {.one = "That was attempt {number} of {size}, so the retry gives up."},
    [EVENT_PAUSES] = {.one = "{Client} stops consuming for {time}."},
    [EVENT_MEANING_OF_PAUSE] = {.one = "It cancels its subscription and keeps its channel, so it "
                                       "can still settle the deliveries that it holds."},
    [EVENT_HANDLER_CLOSES_CHANNEL] = {.one = "{Client} closes its channel."},
    [EVENT_MEANING_OF_CLOSE] = {.one =
                                    "RabbitMQ will requeue every Unacked message of that channel."},
    [EVENT_CHANNEL_IS_CLOSED_ALREADY] =
        {.one = "{Client} finds that the channel of {message} is already closed."},
    [EVENT_AWAITS_CONFIRM] = {.one = "The handler waits for the confirm."},
    [EVENT_HAS_CONFIRM] =
        {.one = "{Client} has the confirm for {message}, and its handler continues."},
    [EVENT_PUBLISH_WAS_NACKED] = {.one =
                                      "RabbitMQ has nacked the copy that the handler published."},
    [EVENT_PUBLISH_WAS_RETURNED] = {.one = "RabbitMQ has returned the copy that the handler "
                                           "published, because it matched no queue."},
    [EVENT_PUBLISH_HAS_NO_CHANNEL] =
        {.one = "The handler needs a confirm, but its channel is closed."},
    [EVENT_LATE_SETTLE_THROWS] = {.one = "The client throws an exception for that."},
    [EVENT_DONE_BY_CLIENT] = {.one = "Your code does not do this, but {name} does."},
    [EVENT_NOTHING_CATCHES] =
        {.one = "Nothing has caught the exception, and this is what {name} does then."},
    [EVENT_LIBRARY_GIVES_UP] = {.one = "It can get no more messages, and {name} does not connect "
                                       "or subscribe again by itself."},
    [EVENT_PUBLISHES_ROW] = {.one = "It has read the message from its outbox table."},

    /* A handler tests a condition that has one part. */
    [EVENT_HAS_LABEL] = {.one = "{Client} finds that {message} has the label \"{label}\"."},
    [EVENT_LACKS_LABEL] =
        {.one = "{Client} finds that {message} does not have the label \"{label}\"."},
    [EVENT_HAS_NO_LABEL] = {.one = "{Client} finds that {message} has no label."},
    [EVENT_HAS_SOME_LABEL] = {.one = "{Client} finds that {message} has a label."},
    [EVENT_IS_REDELIVERED] = {.one = "{Client} finds that {message} is marked as redelivered."},
    [EVENT_IS_NOT_REDELIVERED] =
        {.one = "{Client} finds that {message} is not marked as redelivered."},
    [EVENT_IS_RECORDED] = {.one = "{Client} finds that the id of {message} is already recorded."},
    [EVENT_IS_NOT_RECORDED] = {.one =
                                   "{Client} finds that the id of {message} is not recorded yet."},
    [EVENT_HAS_DEATHS] =
        {.one = "{Client} finds that {message} has been rejected before.",
         .many = "{Client} finds that {message} has been rejected at least {count} times."},
    [EVENT_LACKS_DEATHS] =
        {.one = "{Client} finds that {message} has not been rejected before.",
         .many = "{Client} finds that {message} has been rejected fewer than {count} times."},
    [EVENT_HEADER_REACHED] =
        {.one = "{Client} finds that the header {header} of {message} is at least {number}."},
    [EVENT_HEADER_NOT_REACHED] =
        {.one = "{Client} finds that the header {header} of {message} has not reached {number}."},
    [EVENT_CHANCE_TAKEN] =
        {.one = "{Client} takes a random branch for {message}, which has a chance of {number}%."},
    [EVENT_CHANCE_NOT_TAKEN] = {.one = "{Client} does not take a random branch for {message}, "
                                       "which has a chance of {number}%."},
    [EVENT_CLAIMS] = {.one = "{Client} claims the id of {message}."},
    [EVENT_CANNOT_CLAIM] = {.one = "{Client} finds that the id of {message} is already claimed."},
    [EVENT_MEANING_OF_CLAIM] = {.one = "A claim records the id now, before the work is done."},
    [EVENT_IS_OLD] = {.one = "{Client} finds that {message} is at least {number} old."},
    [EVENT_IS_NOT_OLD] = {.one = "{Client} finds that {message} is less than {number} old."},
    [EVENT_NEEDS_AGE] = {.one = "The message must be at least {number} old."},

    /* It tests a condition that has several parts, or tests a batch. */
    [EVENT_CONDITION_TRUE] = {.one = "{Client} tests a condition for {message}, and it is true."},
    [EVENT_CONDITION_FALSE] = {.one = "{Client} tests a condition for {message}, and it is false."},
    [EVENT_NEEDS_LABEL] = {.one = "The message must have the label \"{label}\"."},
    [EVENT_NEEDS_NO_LABEL] = {.one = "The message must have no label."},
    [EVENT_NEEDS_REDELIVERED] = {.one = "The message must be marked as redelivered."},
    [EVENT_NEEDS_NOT_REDELIVERED] = {.one = "The message must not be marked as redelivered."},
    [EVENT_NEEDS_RECORDED] = {.one = "The message id must be recorded already."},
    [EVENT_NEEDS_NOT_RECORDED] = {.one = "The message id must not be recorded yet."},
    [EVENT_NEEDS_DEATHS] = {.one = "The message must have been rejected before.",
                            .many = "The message must have been rejected at least {count} times."},
    [EVENT_NEEDS_HEADER] = {.one = "The header {header} must be at least {number}."},
    [EVENT_NEEDS_CHANCE] = {.one = "A random test with a chance of {number}% must succeed."},
    [EVENT_NEEDS_CLAIM] = {.one = "The handler must be able to claim the message id."},
    [EVENT_NEEDS_FAILED_CLAIM] = {.one = "The message id must be claimed already."},
    [EVENT_ONE_MATCH_IS_ENOUGH] =
        {.one = "The condition is true if any message of the batch meets it."},

    /* A publish reaches the broker. */
    [EVENT_ARRIVES] = {.one = "{Message} arrives in {queue}.",
                       .many = "{Message} arrives in {count} queues."},
    [EVENT_COPIES_ARE_SEPARATE] =
        {.one = "Each queue has its own copy, which is delivered and acked separately."},
    [EVENT_ARRIVES_AND_IS_SENT] = {.one =
                                       "{Message} arrives in {queue}, which sends it to {client}."},
    [EVENT_MEANING_OF_UNACKED] =
        {.one = "The message is now Unacked. The queue keeps a copy until the ack arrives."},
    [EVENT_MEANING_OF_READY] =
        {.one = "The message waits as Ready, because no consumer can take it now."},
    [EVENT_UNROUTABLE] = {.one = "No queue matches {message}."},
    [EVENT_IS_RETURNED] = {.one = "The message is mandatory, so RabbitMQ returns it to {client}."},
    [EVENT_IS_NOT_RETURNED] =
        {.one = "The message is not mandatory, so RabbitMQ drops it without an error."},
    [EVENT_STILL_CONFIRMED] = {.one = "RabbitMQ still confirms the publish."},
    [EVENT_DISCARDS] = {.one = "RabbitMQ discards {message}."},
    [EVENT_CHANNEL_ALREADY_CLOSED] = {.one = "It has already closed the channel of {client}."},
    [EVENT_REFUSES] = {.one = "{Queue} is full, so it refuses {message}."},
    [EVENT_SENDS_NACK] = {.one = "RabbitMQ sends a nack to {client}."},
    [EVENT_SENDS_NO_NACK] = {.one = "Only a publisher confirm could tell {client} about this."},
    [EVENT_COPY_STILL_ARRIVES] = {.one = "A copy still arrives in {queue}.",
                                  .many = "Copies still arrive in {count} queues."},
    [EVENT_LEAVES_UNREAD] = {.one = "RabbitMQ does not read the {frame} of {message} yet."},
    [EVENT_LEAVES_OTHER_UNREAD] = {.one = "RabbitMQ does not read the {frame} frame yet."},
    [EVENT_ALARM_BLOCKS_CONNECTION] =
        {.one = "The memory alarm blocks the whole connection of {client}."},
    [EVENT_SENDS_CONFIRM] = {.one = "RabbitMQ sends a confirm to {client}."},
    [EVENT_WRITTEN_TO_DISK] = {.one = "It has finished writing to disk."},

    /* Another frame reaches the broker. */
    [EVENT_DELETES_ACKED] = {.one = "{Queue} receives the ack and deletes {message}.",
                             .many = "{Queue} receives the ack and deletes {count} {messages}."},
    [EVENT_COPY_KEPT_UNTIL_NOW] = {.one = "RabbitMQ kept its copy until this moment."},
    [EVENT_ACKED_WRONG_MESSAGE] = {.one = "The consumer meant to ack {message}, but on this "
                                          "channel the tag names another message."},
    [EVENT_SETTLE_HAS_NO_EFFECT] =
        {.one = "The {frame} that {client} sent for delivery tag {tag} has no effect."},
    [EVENT_WHY_NO_EFFECT] = {.one = "RabbitMQ has closed that channel, or the queue has already "
                                    "taken the message back or removed it."},
    [EVENT_SUBSCRIBED] = {.one = "{Client} is now subscribed to {queue}."},
    [EVENT_QOS_ARRIVES] = {.one = "RabbitMQ receives a prefetch of {count} from {client}."},
    [EVENT_GLOBAL_QOS_ARRIVES] =
        {.one = "RabbitMQ receives a global prefetch of {count} from {client}."},
    [EVENT_UNSUBSCRIBED] = {.one = "RabbitMQ ends the subscription of {client}."},
    [EVENT_MEANING_OF_CANCEL] = {.one = "A cancel does not requeue any message. The consumer can "
                                        "still ack the deliveries that it holds."},
    [EVENT_CLOSES_CHANNEL_ON_REQUEST] =
        {.one = "RabbitMQ closes the channel of {client} at its request."},
    [EVENT_CLOSES_CONNECTION_ON_REQUEST] =
        {.one = "RabbitMQ closes the connection of {client} at its request."},
    [EVENT_DECLARE_ARRIVES] = {.one =
                                   "RabbitMQ receives a request from {client} to declare {queue}."},
    [EVENT_FRAME_ARRIVES] = {.one = "RabbitMQ receives {method} from {client}."},
    [EVENT_IGNORES_FRAME] = {.one = "RabbitMQ ignores {method} from {client}."},
    [EVENT_CLOSES_CHANNEL] =
        {.one = "RabbitMQ closes the channel of {client} with error {code} ({error})."},
    [EVENT_CLOSES_CONNECTION] =
        {.one = "RabbitMQ closes the connection of {client} with error {code} ({error})."},
    [EVENT_FULL_ERROR] = {.one = "The full error is: {text}."},

    /* The broker moves messages. */
    [EVENT_DELIVERS] = {.one = "RabbitMQ sends {message} to {client}.",
                        .many = "RabbitMQ sends {count} {messages} to {client}."},
    [EVENT_REDELIVERS] = {.one = "RabbitMQ sends {message} to {client}, marked as redelivered."},
    [EVENT_DELIVERS_TO_SEVERAL] = {.one =
                                       "RabbitMQ sends {count} {messages} to several consumers."},
    [EVENT_DELIVERS_COPIES] = {.one = "RabbitMQ sends {count} copies of {message} to {client}."},
    [EVENT_DELIVERS_COPIES_TO_SEVERAL] =
        {.one = "RabbitMQ sends {count} copies of {message} to several consumers."},
    [EVENT_KEEPS_NO_COPY] = {.one = "With auto-ack, the queue keeps no copy."},
    [EVENT_REQUEUES] = {.one = "{Message} goes back to Ready in {queue}.",
                        .many = "{count} {messages} go back to Ready in {queue}."},
    [EVENT_DELAYS] = {.one = "{Queue} holds {message} back.",
                      .many = "{Queue} holds {count} {messages} back."},
    [EVENT_DELAYS_FOR_RETRY] = {.one = "{Queue} holds {message} for a delayed retry.",
                                .many = "{Queue} holds {count} {messages} for a delayed retry."},
    [EVENT_DELAYS_DEAD_LETTER] =
        {.one = "{Queue} holds {message} until a dead-letter queue accepts it.",
         .many = "{Queue} holds {count} {messages} until a dead-letter queue accepts them."},
    [EVENT_DEAD_LETTERS] = {.one = "{Queue} dead-letters {message} to {other_queue}.",
                            .many = "{Queue} dead-letters {count} {messages} to {other_queue}."},
    [EVENT_DEAD_LETTERS_TO_SEVERAL] =
        {.one = "{Queue} dead-letters {message} to {number} queues.",
         .many = "{Queue} dead-letters {count} {messages} to {number} queues."},
    [EVENT_DROPS] = {.one = "{Queue} drops {message}.",
                     .many = "{Queue} drops {count} {messages}."},
    [EVENT_NO_DEAD_LETTER_EXCHANGE] = {.one = "The queue has no dead-letter exchange."},
    [EVENT_NO_CLIENT_IS_TOLD] = {.one = "RabbitMQ does not tell any client."},
    [EVENT_WHAT_SURVIVES_RESTART] =
        {.one = "Only a message on disk survives a restart. In a classic queue, this needs a "
                "durable queue and a persistent message."},
    [EVENT_NEVER_DEAD_LETTERED] = {.one = "RabbitMQ never dead-letters a message for this reason."},
    [EVENT_MORE_MOVES] = {.one = "RabbitMQ does the same with 1 more {noun}.",
                          .many = "RabbitMQ does the same with {count} more {messages}."},

    /* A timer fires in the broker, or it loses a client. */
    [EVENT_UNACKED_TOO_LONG] =
        {.one = "{Message} was Unacked for too long. The error closes the whole channel."},
    [EVENT_ACK_TIMES_OUT] = {.one = "{Client} has not acked {message} within the ack timeout."},
    [EVENT_TIMEOUT_CANCELS_CONSUMER] =
        {.one = "RabbitMQ cancels the consumer, and leaves its channel open."},
    [EVENT_CHECKS_TIMEOUT] = {.one = "RabbitMQ checks the channel of {client} for late acks."},
    [EVENT_WITHIN_TIMEOUT] = {.one = "The oldest delivery has not reached the ack timeout yet."},
    [EVENT_DELETES_UNUSED_QUEUE] =
        {.one = "RabbitMQ deletes {queue}, because it was not used for too long."},
    [EVENT_TIMER_FIRES] = {.one = "A timer fires in RabbitMQ."},
    [EVENT_MISSES_HEARTBEATS] =
        {.one = "RabbitMQ closes the connection of {client}, because its heartbeats have stopped."},
    [EVENT_SEES_CONNECTION_END] =
        {.one = "RabbitMQ notices that the connection of {client} has closed."},
    [EVENT_ENDS_SHARED_CHANNELS] =
        {.one = "This closes every channel on the connection \"{connection}\"."},
    [EVENT_ALARM_STARTS] =
        {.one = "The memory alarm is on, so RabbitMQ blocks every connection that publishes."},
    [EVENT_ALARM_ENDS] = {.one = "The memory alarm ends."},
    [EVENT_ALARM_ENDS_AND_READS] =
        {.one = "The memory alarm ends, and RabbitMQ reads the frames that were waiting."},
    [EVENT_ALARM_STARTS_AGAIN] = {.one = "Then the memory alarm starts again."},

    /* A fault starts or ends. */
    [EVENT_BROKER_SHUTS_DOWN] = {.one = "RabbitMQ shuts down."},
    [EVENT_BROKER_CRASHES] = {.one = "RabbitMQ crashes."},
    [EVENT_ALL_CONNECTIONS_END] = {.one = "Every connection is closed."},
    [EVENT_BROKER_STARTS] = {.one = "RabbitMQ is running again."},
    [EVENT_MEMORY_IS_LOW] = {.one = "RabbitMQ has too little free memory."},
    [EVENT_MEMORY_IS_FREE] = {.one = "RabbitMQ has enough free memory again."},
    [EVENT_CONNECTION_RESET] = {.one = "The connection of {client} is reset."},
    [EVENT_PROCESS_STILL_RUNS] = {.one = "The process is still running."},
    [EVENT_PARTITION_STARTS] = {.one = "The network between {client} and RabbitMQ stops working."},
    [EVENT_MEANING_OF_PARTITION] =
        {.one =
             "Neither side gets an error. They can notice it only when heartbeats do not arrive."},
    [EVENT_PARTITION_ENDS] = {.one = "The network between {client} and RabbitMQ works again."},
    [EVENT_DRAINS] = {.one = "{Client} begins a graceful shutdown."},
    [EVENT_MEANING_OF_DRAIN] =
        {.one = "It takes no new work, finishes the work that it has, and then closes."},
    [EVENT_HANDLERS_HANG] = {.one = "Every running handler of {client} hangs."},
    [EVENT_HANDLERS_THROW] = {.one = "Every running handler of {client} throws an exception."},
    [EVENT_EXCEPTION_KEEPS_CHANNEL] =
        {.one = "RabbitMQ is not told about an exception, and the channel stays open."},
    [EVENT_IS_RESTARTED] = {.one = "{Client} is restarted."},
    [EVENT_RESTART_LOSES_MEMORY] =
        {.one = "The new process does not know what the old process was doing."},
    [EVENT_SENDS_SETTLEMENT] = {.one = "{Client} sends {method} for delivery tag {tag}."},
    [EVENT_SENDS_FRAME] = {.one = "{Client} sends {method}."},
    [EVENT_SENDS_NOTHING] = {.one = "{Client} sends nothing."},
    [EVENT_SAME_FOR_INSTANCES] = {.one = "The same happens to 1 more instance.",
                                  .many = "The same happens to {count} more instances."},
    [EVENT_OUTAGE_STARTS] = {.one = "The service behind the \"{effect}\" step goes down."},
    [EVENT_MEANING_OF_OUTAGE] = {.one = "Every call to it throws an exception, and does nothing. "
                                        "RabbitMQ does not know about this."},
    [EVENT_ANSWERS_STOP] = {.one = "The service behind the \"{effect}\" step stops answering."},
    [EVENT_MEANING_OF_NO_ANSWERS] =
        {.one = "Every call to it does its work, and then throws an exception."},
    [EVENT_OUTAGE_ENDS] = {.one = "An outage of the service behind the \"{effect}\" step ends."},

    /* A fault does nothing. */
    [EVENT_CANNOT_CRASH] = {.one = "{Client} is not running, so it cannot crash."},
    [EVENT_CANNOT_START] = {.one = "{Client} is already running."},
    [EVENT_CANNOT_DISCONNECT] = {.one = "{Client} has no connection, so it cannot lose one."},
    [EVENT_CANNOT_DRAIN] = {.one = "{Client} is not running, or is already shutting down."},
    [EVENT_CANNOT_HANG] = {.one = "{Client} has no running handler, so nothing hangs."},
    [EVENT_CANNOT_THROW] = {.one =
                                "{Client} has no running handler, so nothing throws an exception."},
    [EVENT_CANNOT_SEND] = {.one = "{Client} cannot send a frame, because it has no open channel."},
    [EVENT_CANNOT_PUBLISH] = {.one = "{Client} cannot publish, because it has no open channel."},
};
