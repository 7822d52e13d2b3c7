/* What the broker does with each method that arrives on an open channel. Any of these may close it
 * with an error instead. */
#pragma once

#include "broker/state.h"

/* bind.c */
void on_exchange_bind(Broker *broker, Channel *channel, const MethodArguments *request);
void on_exchange_unbind(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_bind(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_unbind(Broker *broker, Channel *channel, const MethodArguments *request);

/* declare.c */
void on_exchange_declare(Broker *broker, Channel *channel, const MethodArguments *request);
void on_exchange_delete(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_declare(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_purge(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_delete(Broker *broker, Channel *channel, const MethodArguments *request);

/* Returns false after closing the channel, if the name is that of the default exchange. */
bool not_default_exchange(Broker *broker, Channel *channel, const char *name);

/* The exchange that a method names, or NULL after closing the channel. */
Exchange *exchange_for_method(Broker *broker, Channel *channel, const char *name);

/* An empty name stands for the queue that the channel declared last. If there is none, this closes
 * the channel and returns NULL. */
const char *queue_name_for_method(Broker *broker, Channel *channel, const char *name);

/* The queue that a method names, or NULL after closing the channel. */
Queue *queue_for_method(Broker *broker, Channel *channel, const char *name);

/* Generates a name for a queue or a consumer that the client has not named. */
const char *generate_name(Broker *broker, const char *prefix);

/* consume.c */

/* The queue behind the channel's direct reply-to consumer, or NULL if it has none. */
const Queue *direct_reply_queue(const Broker *broker, const Channel *channel);

void on_basic_qos(Broker *broker, Channel *channel, const MethodArguments *request);
void on_basic_consume(Broker *broker, Channel *channel, const MethodArguments *request);
void on_basic_get(Broker *broker, Channel *channel, const MethodArguments *request);
COLD void on_basic_cancel(Broker *broker, Channel *channel, const Frame *frame); /* or cancel-ok */

/* ack_nack.c */
void on_basic_ack(Broker *broker, Channel *channel, const Frame *frame);
void on_basic_nack(Broker *broker, Channel *channel, const Frame *frame); /* or reject */
void on_basic_recover(Broker *broker, Channel *channel, const MethodArguments *request);

/* Settles outstanding tags together. They must be in rising order. */
void settle_tags(Broker *broker, Channel *channel, const TransactionSettlement *tags,
                 uint32_t count);
COLD void fail_unknown_tag(Broker *broker, Channel *channel, uint64_t delivery_tag);

/* How a basic.nack or a basic.reject settles its tags. */
static inline TransactionSettlement nack_settlement(const Frame *frame) {
    return (TransactionSettlement){0, frame->settlement.requeue ? SETTLE_REQUEUE : SETTLE_DISCARD,
                                   frame->method == METHOD_BASIC_REJECT ? REASON_REJECT
                                                                        : REASON_NACK};
}

/* publish.c */
void on_confirm_select(Broker *broker, Channel *channel, const MethodArguments *request);
void on_basic_publish(Broker *broker, Channel *channel, const Frame *frame);

typedef struct {
    bool enqueued;
    bool refused;
    bool writing;
} PublishResult;

/* Returns the route of a publish, or NULL after closing the channel. For direct reply-to, it first
 * gives the message another content. */
COLD const Route *publish_check(Broker *broker, Channel *channel, Frame *frame);

/* Gives the message to the queues of the route, or returns it. */
COLD PublishResult publish_along(Broker *broker, Channel *channel, const Frame *frame,
                                 const Route *route);

/* Sends that confirm once the disk has what was just published. Number 0 is a tx.commit-ok. */
void confirm_when_written(Broker *broker, Channel *channel, uint64_t number);

/* Sends the confirms whose messages have reached the disk. */
void send_confirms_for_written(Broker *broker);

/* transaction.c */
void on_tx_select(Broker *broker, Channel *channel, const MethodArguments *request);
void on_tx_commit(Broker *broker, Channel *channel, const MethodArguments *request);
void on_tx_rollback(Broker *broker, Channel *channel, const MethodArguments *request);

/* Returns whether the frame is one that waits for the commit. The channel is transactional. */
bool transaction_takes(Broker *broker, Channel *channel, const Frame *frame);

/* Requeues the outstanding tags that the transaction has not settled. */
void transaction_recover(Broker *broker, Channel *channel);

/* Forgets the transaction. Its publishes are refused for `reason`. */
void transaction_discard(Broker *broker, Channel *channel, MoveReason reason);

void transaction_visit_storage(Transaction *transaction, StorageVisitor *visitor);
