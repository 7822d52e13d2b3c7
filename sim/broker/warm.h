/* Bringing what a frame will need into the processor's cache, before it comes. Each call reads only
 * what those above it have brought, and none changes anything. */
#pragma once

#include "broker/broker.h"

void broker_warm_channel(const Broker *broker, ChannelId channel);

/* For an ack on a channel that has been sent that delivery. */
void broker_warm_consumer(const Broker *broker, ChannelId channel);
void broker_warm_tag(const Broker *broker, ChannelId channel, uint64_t delivery_tag);

/* For a publish. */
void broker_warm_route(const Broker *broker, ContentId content);

/* A queue that such a publish will reach, or none. It is only a guess. */
QueueId broker_likely_target(const Broker *broker, ContentId content);

/* For either. */
void broker_warm_queue(const Broker *broker, QueueId queue);
void broker_warm_line(const Broker *broker, QueueId queue);
void broker_warm_backlog(const Broker *broker, QueueId queue);
