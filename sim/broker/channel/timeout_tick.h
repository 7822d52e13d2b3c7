/* The consumer timeout before 4.3: once a tick, a channel looks at its oldest outstanding delivery,
 * and closes if that has waited longer than its queue allows. */
#pragma once

#include "broker/state.h"

/* The first multiple of `period_us` after `since_us` that is later than `after_us`. */
Micros next_tick_us(Micros since_us, Micros period_us, Micros after_us);

/* Comes before anything that the channel does, since an idle channel has stopped ticking. */
void timeout_tick_wake(Broker *broker, Channel *channel);

/* A channel ticks while it is open and has a tag outstanding. Starting it again changes nothing. */
void timeout_tick_start(Broker *broker, Channel *channel);
void timeout_tick_stop(Broker *broker, Channel *channel);

void timeout_tick_fire(Broker *broker, Channel *channel);

/* When the channel's oldest delivery becomes overdue, and the tick that will find it so. The
 * channel has such a delivery. */
Micros timeout_tick_overdue_us(const Broker *broker, const Channel *channel);
Micros timeout_tick_timeout_us(const Broker *broker, const Channel *channel);

/* Closes the channel with RabbitMQ's words for an overdue ack. */
void timeout_tick_fail(Broker *broker, Channel *channel, int64_t timeout_ms);
