#include "explain/sentences/diagnoses.h"

const Template DIAGNOSIS_SENTENCES[DIAGNOSIS_SENTENCE_COUNT] = {
    /* A client is down. */
    [DIAGNOSIS_STARTS_AT] = {.one = "It starts at {time}."},
    [DIAGNOSIS_NOT_STARTED] = {.one = "Nothing has started it."},
    [DIAGNOSIS_AWAITS_START] = {.one = "It stays down until it is started."},
    [DIAGNOSIS_CRASHED] = {.one = "It crashed at {time}.",
                           .many = "It has crashed {count} times, most recently at {time}."},
    [DIAGNOSIS_OUT_OF_MEMORY] =
        {.one = "It ran out of memory and crashed at {time}.",
         .many = "It has crashed {count} times. At {time} it ran out of memory."},
    [DIAGNOSIS_EXITED] = {.one = "It exited at {time}."},
    [DIAGNOSIS_WILL_RESTART] = {.one = "It restarts in {time}."},
    [DIAGNOSIS_NEVER_RESTARTS] = {.one = "Nothing will restart it."},
    [DIAGNOSIS_DISCONNECTED] = {.one = "It noticed at {time} that its connection was lost."},
    [DIAGNOSIS_CONNECTION_ERROR] = {.one =
                                        "Error {code} ({error}) closed its connection at {time}."},
    [DIAGNOSIS_WILL_RECONNECT] = {.one = "It reconnects in {time}."},
    [DIAGNOSIS_WILL_TRY_TO_RECONNECT] = {.one = "It tries to reconnect in {time}."},
    [DIAGNOSIS_NEVER_RECONNECTS] = {.one = "It does not reconnect."},
    [DIAGNOSIS_STILL_PARTITIONED] = {.one = "Its network is still not working."},
    [DIAGNOSIS_CHANNEL_CLOSED] = {.one = "Its channel was closed at {time}."},
    [DIAGNOSIS_CHANNEL_ERROR] = {.one = "Error {code} ({error}) closed its channel at {time}.",
                                 .many = "Errors have closed its channel {count} times. The last "
                                         "was {code} ({error}) at {time}."},
    [DIAGNOSIS_WILL_REOPEN] = {.one = "It opens a new channel in {time}."},
    [DIAGNOSIS_NEVER_REOPENS] = {.one = "It does not open a new one."},
    [DIAGNOSIS_CANCELLED] = {.one = "Its subscription ended at {time}."},
    [DIAGNOSIS_WILL_RESUBSCRIBE] = {.one = "It subscribes again in {time}."},
    [DIAGNOSIS_NEVER_RESUBSCRIBES] = {.one = "It does not subscribe again."},
    [DIAGNOSIS_CANCELLED_WITH_UNACKED] =
        {.one = "Its subscription was cancelled at {time}, but {message} is still Unacked. A "
                "cancel does not requeue it.",
         .many = "Its subscription was cancelled at {time}, but {count} {messages} are still "
                 "Unacked. A cancel does not requeue them."},

    /* Its connection does not work. */
    [DIAGNOSIS_PARTITIONED] = {.one = "Its network is not working."},
    [DIAGNOSIS_BLOCKS_HEARTBEATS] = {.one = "Its work blocks its heartbeats."},
    [DIAGNOSIS_WAS_DISCONNECTED] = {.one = "RabbitMQ has closed its connection."},
    [DIAGNOSIS_WILL_BE_DISCONNECTED] = {.one = "RabbitMQ will close its connection in {time}."},
    [DIAGNOSIS_MAY_BE_DISCONNECTED] =
        {.one = "If this continues, RabbitMQ will close its connection in {time}."},
    [DIAGNOSIS_STILL_SEEMS_CONNECTED] = {.one = "RabbitMQ still sees it as connected."},
    [DIAGNOSIS_CLOSE_IS_ON_ITS_WAY] =
        {.one = "RabbitMQ has closed its channel, and it does not know that yet."},
    [DIAGNOSIS_CLOSE_NOT_ANSWERED] =
        {.one = "RabbitMQ has closed its channel with error {code} ({error}). "
                "The program has not answered yet."},
    [DIAGNOSIS_BLOCKED] =
        {.one = "The memory alarm blocks its connection, so RabbitMQ reads nothing from it."},
    [DIAGNOSIS_ACKS_BLOCKED] =
        {.one = "The memory alarm blocks its connection, so RabbitMQ does not read its acks."},

    /* A consumer. */
    [DIAGNOSIS_ACK_TIMEOUT_IN] = {.one = "The ack timeout comes in {time}."},
    [DIAGNOSIS_NEXT_TIMEOUT_CHECK] = {.one =
                                          "The ack is late, and RabbitMQ checks again in {time}."},
    [DIAGNOSIS_NO_ACK_TIMEOUT] = {.one = "No ack timeout applies to this queue."},
    [DIAGNOSIS_GUEST_LEFT] = {.one = "Its connection ended at {time}."},
    [DIAGNOSIS_HAS_HELD] = {.one = "It has held {message} for {time}."},
    [DIAGNOSIS_HUNG] = {.one = "It hangs on {message}, but its connection stays open.",
                        .many = "It hangs on {count} {messages}, but its connection stays open."},
    [DIAGNOSIS_HANDLER_TIMEOUT] = {.one = "Its handler times out after {time}."},
    [DIAGNOSIS_RETRYING] =
        {.one = "Its handler failed on {message}, and waits for attempt {number} of {size}."},
    [DIAGNOSIS_NEXT_ATTEMPT_IN] = {.one = "That attempt begins in {time}."},
    [DIAGNOSIS_PAUSED] = {.one = "Its handler has paused it, so it gets no new {messages}."},
    [DIAGNOSIS_OUTBOX_ROWS] =
        {.one = "Its outbox has 1 row that is not sent or not confirmed.",
         .many = "Its outbox has {count} rows that are not sent or not confirmed."},
    [DIAGNOSIS_OUT_OF_ORDER] =
        {.one = "The \"{effect}\" step was done for {message} after {other_message}, which was "
                "published later.",
         .one_in_words = "{Message} was {done} after {other_message}, which was published later."},
    [DIAGNOSIS_LATE_AFTER_REQUEUE] =
        {.one = "RabbitMQ had requeued {message}, so a later one could pass it."},
    [DIAGNOSIS_PARALLEL_HANDLERS] =
        {.one = "More than one handler does this work, and they do not wait for each other."},
    [DIAGNOSIS_OUTAGE] = {.one = "The service behind the \"{effect}\" step has been down since "
                                 "{time}, so every call fails."},
    [DIAGNOSIS_NO_ANSWERS] = {.one = "The service behind the \"{effect}\" step has not answered "
                                     "since {time}. Every call does "
                                     "its work, and then fails."},
    [DIAGNOSIS_NOT_ACKING] =
        {.one = "Its handler ended without an ack, so 1 delivery stays Unacked.",
         .many = "Its handler ended without an ack, so {count} deliveries stay Unacked."},
    [DIAGNOSIS_FULL_AND_NEVER_ACKED] =
        {.one = "Its prefetch of {number} is full, and it has never acked."},
    [DIAGNOSIS_FULL_OF_UNACKED] =
        {.one = "Its prefetch of {number} is full, because its handler ended without an ack."},
    [DIAGNOSIS_GETS_NOTHING_MORE] = {.one = "It gets nothing more until it acks."},
    [DIAGNOSIS_BATCH_NOT_FULL] = {.one = "It has {count} of the {size} {messages} for a batch."},
    [DIAGNOSIS_BATCH_OVER_PREFETCH] = {.one =
                                           "It has {count} of the {size} {messages} for a batch, "
                                           "and its prefetch of {number} allows no more."},
    [DIAGNOSIS_BATCH_WILL_RUN] = {.one = "The batch starts in {time}."},
    [DIAGNOSIS_BATCH_HAS_NO_TIMER] = {.one = "No timer will start the batch."},
    [DIAGNOSIS_WORKS_FOR_CLOSED_CHANNEL] =
        {.one = "It is still working on {message}, which came on a channel that is now closed."},
    [DIAGNOSIS_WORKS_ON_TAKEN_MESSAGE] =
        {.one = "It is still working on {message}, which RabbitMQ no longer holds for it."},
    [DIAGNOSIS_AUTO_ACKED_BUFFER] =
        {.one = "{count} auto-acked {messages} are waiting in its buffer."},
    [DIAGNOSIS_CRASH_WOULD_LOSE_THEM] = {.one = "A crash would lose all of them."},
    [DIAGNOSIS_UNLIMITED_BUFFER] =
        {.one = "It has no prefetch, and {count} {messages} are waiting in its buffer."},
    [DIAGNOSIS_OTHERS_CANNOT_GET_THEM] = {.one = "No other consumer can get them."},
    [DIAGNOSIS_REPEATED_CHANNEL_ERRORS] =
        {.one = "Error {code} ({error}) has closed its channel once.",
         .many = "Errors have closed its channel {count} times. The last was {code} ({error})."},
    [DIAGNOSIS_STARVED] =
        {.one = "Nothing is Ready, but 1 {noun} is waiting in the buffer of {client}.",
         .many = "Nothing is Ready, but {count} {messages} are waiting in the buffer of {client}."},
    [DIAGNOSIS_NOT_SUBSCRIBED] = {.one = "It is connected, but it is not subscribed to any queue."},
    [DIAGNOSIS_SUSPENDED] = {.one = "An ack timed out, so the queue sends it nothing more."},
    [DIAGNOSIS_ON_STANDBY] = {.one = "Another consumer is the single active consumer."},
    [DIAGNOSIS_BY_HAND] =
        {.one = "It runs no handler. Each delivery waits for you to ack, nack or reject it."},
    [DIAGNOSIS_DRAINING] = {.one = "It takes no new work, and closes when its work is done."},

    /* Publishes and deliveries that were lost. */
    [DIAGNOSIS_UNROUTABLE] = {.one = "No queue matched 1 {noun} that it published.",
                              .many = "No queue matched {count} {messages} that it published."},
    [DIAGNOSIS_RETURNED] = {.one = "No queue matched 1 {noun}, so RabbitMQ returned it.",
                            .many =
                                "No queue matched {count} {messages}, so RabbitMQ returned them."},
    [DIAGNOSIS_NACKED] = {.one = "RabbitMQ answered 1 publish with a nack.",
                          .many = "RabbitMQ answered {count} publishes with a nack."},
    [DIAGNOSIS_AWAITS_CONFIRMS] = {.one = "1 publish has no confirm yet.",
                                   .many = "{count} publishes have no confirm yet."},
    [DIAGNOSIS_UNCONFIRMED] = {.one = "1 publish has no confirm, so it may be lost.",
                               .many = "{count} publishes have no confirm, so they may be lost."},
    [DIAGNOSIS_REFUSED_AS_FULL] = {.one = "{Queue} was full, so it refused 1 {noun}.",
                                   .many = "{Queue} was full, so it refused {count} {messages}."},
    [DIAGNOSIS_NO_EXCHANGE] =
        {.one = "It published 1 {noun} to an exchange that does not exist.",
         .many = "It published {count} {messages} to an exchange that does not exist."},
    [DIAGNOSIS_REFUSED] = {.one = "RabbitMQ refused 1 {noun} that it published.",
                           .many = "RabbitMQ refused {count} {messages} that it published."},
    [DIAGNOSIS_LOST_ON_THE_WAY] =
        {.one = "1 {noun} that it published never reached RabbitMQ.",
         .many = "{count} {messages} that it published never reached RabbitMQ."},
    [DIAGNOSIS_UNSENT] = {.one = "1 {noun} that it published never left its process.",
                          .many = "{count} {messages} that it published never left its process."},
    [DIAGNOSIS_AUTO_ACK_LOST] = {.one = "Its handler never finished 1 auto-acked {noun}.",
                                 .many =
                                     "Its handler never finished {count} auto-acked {messages}."},
    [DIAGNOSIS_MAY_BE_MORE] = {.one = "There may be more."},

    /* Loops. */
    [DIAGNOSIS_TIMEOUT_LOOP] = {.one = "{Client} keeps holding {message} for longer than the ack "
                                       "timeout, so RabbitMQ has requeued it {count} times."},
    [DIAGNOSIS_CRASH_LOOP] = {.one = "{Client} keeps crashing before it acks {message}, so "
                                     "RabbitMQ has requeued it {count} times."},
    [DIAGNOSIS_STOPPED_FOR_READY] = {.one = "A rule stops it when Ready is 0, even if it is busy."},
    [DIAGNOSIS_STOP_LOOP] = {.one = "{Client} keeps being stopped before it acks {message}, so "
                                    "RabbitMQ has requeued it {count} times."},
    [DIAGNOSIS_CONNECTION_LOOP] = {.one = "{Client} keeps losing its connection before it acks "
                                          "{message}, so RabbitMQ has requeued it {count} times."},
    [DIAGNOSIS_CHANNEL_LOOP] = {.one = "{Client} keeps losing its channel before it acks "
                                       "{message}, so RabbitMQ has requeued it {count} times."},
    [DIAGNOSIS_DELAYED_RETRY_LOOP] =
        {.one = "{Message} has been retried {count} times, with a delay."},
    [DIAGNOSIS_REQUEUE_LOOP] = {.one = "{Message} has been requeued {count} times."},
    [DIAGNOSIS_REJECT_LOOP] =
        {.one = "{Message} has been rejected {count} times, and it keeps coming back."},
    [DIAGNOSIS_REPUBLISH_LOOP] =
        {.one = "{Message} has been published {count} times, each time as a new message."},
    [DIAGNOSIS_READY_BESIDE_LOOP] = {.one = "{count} {messages} are Ready."},

    /* A queue has dropped messages. For several, the reason is that of the last. */
    [DIAGNOSIS_DROPPED] = {.one = "The queue has dropped 1 {noun}.",
                           .many = "The queue has dropped {count} {messages}."},
    [DIAGNOSIS_DROPPED_NACKED] =
        {.one = "The queue dropped {message} after a nack.",
         .many = "The queue dropped {count} {messages}, the last one after a nack."},
    [DIAGNOSIS_DROPPED_REJECTED] =
        {.one = "The queue dropped {message} after a reject.",
         .many = "The queue dropped {count} {messages}, the last one after a reject."},
    [DIAGNOSIS_DROPPED_EXPIRED] =
        {.one = "The queue dropped {message} because its TTL ran out.",
         .many = "The queue dropped {count} {messages}, the last one because its TTL ran out."},
    [DIAGNOSIS_DROPPED_FULL] =
        {.one = "The queue was full, so it dropped {message}.",
         .many = "The queue dropped {count} {messages}, the last one because the queue was full."},
    [DIAGNOSIS_DROPPED_AT_DEFAULT_LIMIT] =
        {.one = "The queue dropped {message} at its default delivery limit of {number}.",
         .many = "The queue dropped {count} {messages}, the last one at its default delivery limit "
                 "of {number}."},
    [DIAGNOSIS_DROPPED_AT_ARGUMENT_LIMIT] =
        {.one = "The queue dropped {message} at its x-delivery-limit of {number}.",
         .many = "The queue dropped {count} {messages}, the last one at its x-delivery-limit of "
                 "{number}."},
    [DIAGNOSIS_DROPPED_AT_POLICY_LIMIT] =
        {.one = "The queue dropped {message} at the delivery limit of {number} from the policy "
                "\"{policy}\".",
         .many = "The queue dropped {count} {messages}, the last one at the delivery limit of "
                 "{number} from the policy \"{policy}\"."},
    [DIAGNOSIS_DROPPED_PURGED] =
        {.one = "A purge removed {message}.",
         .many = "The queue dropped {count} {messages}, the last one in a purge."},
    [DIAGNOSIS_DROPPED_DELETED] =
        {.one = "{Message} was deleted with the queue.",
         .many = "The queue dropped {count} {messages}, the last one when the queue was deleted."},
    [DIAGNOSIS_DROPPED_QUEUE_EXPIRED] =
        {.one = "{Message} was deleted when the queue expired.",
         .many = "The queue dropped {count} {messages}, the last one when the queue expired."},
    [DIAGNOSIS_DROPPED_AT_RESTART] =
        {.one = "The queue lost {message} when RabbitMQ restarted.",
         .many = "The queue lost {count} {messages}, the last one when RabbitMQ restarted."},
    [DIAGNOSIS_NO_DEAD_LETTER_EXCHANGE] = {.one = "It has no dead-letter exchange."},
    [DIAGNOSIS_EXCHANGE_NOT_DECLARED] =
        {.one = "Its dead-letter exchange \"{exchange}\" is not declared."},

    /* Messages wait in a queue. */
    [DIAGNOSIS_BROKER_DOWN] = {.one = "RabbitMQ is not running."},
    [DIAGNOSIS_QUEUE_DELETED] = {.one = "The queue no longer exists."},
    [DIAGNOSIS_QUEUE_WILL_EXPIRE] =
        {.one = "Nothing uses the queue, so RabbitMQ will delete it and its messages in {time}."},
    [DIAGNOSIS_HEAD_WILL_EXPIRE] = {.one = "The first {noun} expires in {time}."},
    [DIAGNOSIS_EXPIRED_BEHIND_HEAD] =
        {.one = "The TTL of {message} has run out, but it must wait behind the first."},
    [DIAGNOSIS_NO_CONSUMER] = {.one = "{Message} is Ready, but no consumer is subscribed.",
                               .many =
                                   "{count} {messages} are Ready, but no consumer is subscribed."},
    [DIAGNOSIS_STUCK] =
        {.one = "1 {noun} has been Unacked for {time}, and no ack is coming.",
         .many =
             "{count} {messages} are Unacked, and no ack is coming. The oldest has waited {time}."},
    [DIAGNOSIS_NOT_SENDING] =
        {.one = "1 {noun} is Ready and {client} is free, but the queue sends it nothing.",
         .many =
             "{count} {messages} are Ready and {client} is free, but the queue sends it nothing."},
    [DIAGNOSIS_PREFETCH_USED_ELSEWHERE] =
        {.one = "1 {noun} is Ready, but deliveries from other queues fill the prefetch.",
         .many =
             "{count} {messages} are Ready, but deliveries from other queues fill the prefetch."},
    [DIAGNOSIS_BACKLOG] = {.one = "1 {noun} is waiting until a consumer can take it.",
                           .many =
                               "{count} {messages} are waiting until a consumer can take them."},
    [DIAGNOSIS_HELD_DEAD_LETTERS] =
        {.one = "The queue holds 1 {noun} that no dead-letter queue has accepted.",
         .many = "The queue holds {count} {messages} that no dead-letter queue has accepted."},
    [DIAGNOSIS_DELAYING] = {.one = "The queue is delaying 1 {noun}.",
                            .many = "The queue is delaying {count} {messages}."},
    [DIAGNOSIS_NEXT_RETRY] = {.one = "The next retry is in {time}."},

    /* A whole run. */
    [DIAGNOSIS_EFFECT_LOST] =
        {.one = "The \"{effect}\" step was never done for {message}.",
         .many = "The \"{effect}\" step was never done for {count} {messages}. The first was "
                 "{message}.",
         .one_in_words = "{Message} was never {done}.",
         .many_in_words = "{count} {messages} were never {done}. The first was {message}."},
    [DIAGNOSIS_EFFECT_REPEATED] =
        {.one = "The \"{effect}\" step was done {times} for {message}.",
         .many = "The \"{effect}\" step was done more than once for {count} {messages}. The first "
                 "was {message}.",
         .one_in_words = "{Message} was {done} {times}.",
         .many_in_words =
             "{count} {messages} were {done} more than once. The first was {message}."},
    [DIAGNOSIS_MORE_HARM] =
        {.one = "The same happened to 1 more {noun}. Select it in the window to see the cause.",
         .many = "The same happened to {count} more {messages}. Select one in the window to see "
                 "its cause."},
    [DIAGNOSIS_SAME_STATUS] = {.one = "1 more instance has the same status.",
                               .many = "{count} more instances have the same status."},
};
