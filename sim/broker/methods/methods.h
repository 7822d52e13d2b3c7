/* What the broker does with each method that arrives on an open channel. Any of these may close it
 * with an error instead. */
#pragma once

#include "broker/state.h"

/* declare.c */
void on_exchange_declare(Broker *broker, Channel *channel, const MethodArguments *request);
void on_exchange_bind(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_declare(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_bind(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_purge(Broker *broker, Channel *channel, const MethodArguments *request);
void on_queue_delete(Broker *broker, Channel *channel, const MethodArguments *request);

/* The queue that a method names, or NULL after closing the channel. */
Queue *queue_for_method(Broker *broker, Channel *channel, const char *name);

/* Generates a name for a queue or a consumer that the client has not named. */
const char *generate_name(Broker *broker, const char *prefix);

/* consume.c */
void on_basic_qos(Broker *broker, Channel *channel, const MethodArguments *request);
void on_basic_consume(Broker *broker, Channel *channel, const MethodArguments *request);
void on_basic_get(Broker *broker, Channel *channel, const MethodArguments *request);
COLD void on_basic_cancel(Broker *broker, Channel *channel, const Frame *frame); /* or cancel-ok */

/* ack_nack.c */
void on_basic_ack(Broker *broker, Channel *channel, const Frame *frame);
void on_basic_nack(Broker *broker, Channel *channel, const Frame *frame); /* or reject */
void on_basic_recover(Broker *broker, Channel *channel, const MethodArguments *request);

/* publish.c */
void on_basic_publish(Broker *broker, Channel *channel, const Frame *frame);

/* Sends the confirms whose messages have reached the disk. */
void send_confirms_for_written(Broker *broker);
