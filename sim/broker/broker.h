/* RabbitMQ as a state machine: a frame or a timer goes in, frames and notices come out.
 *
 * After any call that changes the broker, take what is in its output and clear it. Time never goes
 * backward: before a call at some time, fire every timer that is due earlier. The broker has no
 * globals, clock or I/O, and can be copied between any two calls. */
#pragma once

#include "broker/notice.h"
#include "broker/version.h"

typedef struct Broker Broker;

/* The one policy that matches a queue or an exchange. */
typedef struct {
    const char *name;
    const char *target;
    bool for_exchange;
    Table definition;
} AppliedPolicy;

/* The caller sorts these with array_sort and applied_policy_compare. */
typedef SLICE(AppliedPolicy) AppliedPolicies;

int applied_policy_compare(const void *a, const void *b);

/* Everything that it points to is borrowed, and must outlive the broker and its copies. */
typedef struct {
    Version version;
    Micros consumer_timeout_us;
    Micros channel_tick_us; /* how often a channel looks for an overdue ack */
    Micros disk_latency_us;
    uint32_t memory_limit; /* in messages held; 0 for none */
    int64_t start_time_s;  /* the date at time 0, for `x-death`; with 0, deaths have no `time` */
    AppliedPolicies policies;
    ContentStore *contents;
} BrokerConfig;

/* RabbitMQ's defaults. */
BrokerConfig broker_defaults(Version version, ContentStore *contents);

/* The caller owns what broker_new and broker_copy return, and releases it with broker_free. */
Broker *broker_new(const BrokerConfig *config);
Broker *broker_copy(const Broker *broker);
size_t broker_size_bytes(const Broker *broker);
void broker_free(Broker *broker);

/* Frees the unused capacity of the broker's containers. */
void broker_trim(Broker *broker);

/* For a broker that runs without end. It removes from the content store all that the broker no
 * longer uses, and lets later connections, channels and queues have the ids of those that are gone.
 * The output must be empty. Nothing else may use the store, and the broker may have no copy. */
void broker_compact(Broker *broker);

typedef struct {
    ARRAY(Frame) frames;
    ARRAY(Notice) notices;
} BrokerOutput;

/* The output belongs to the broker, and its address never changes. */
BrokerOutput *broker_output(Broker *broker);

/* Opening takes no time. Ids count up from 0 and are not used again (but see broker_compact), so a
 * late frame for a dead channel is harmless. Every client announces `consumer_cancel_notify`. */
ConnectionId broker_connect(Broker *broker, Micros now_us);
ChannelId broker_open_channel(Broker *broker, ConnectionId connection, Micros now_us);

/* The socket has closed, or the broker has dropped it because of missed heartbeats. */
void broker_lose_connection(Broker *broker, ConnectionId connection, Micros now_us);

void broker_receive(Broker *broker, const Frame *frame, Micros now_us);

/* When the earliest timer is due, or NEVER if none is set or the broker is stopped. */
Micros broker_next_timer_us(const Broker *broker);
void broker_fire_timer(Broker *broker);

/* Stopping ends every connection. A clean stop first sends connection.close. */
void broker_stop(Broker *broker, bool clean, Micros now_us);
void broker_start(Broker *broker, Micros now_us);

/* While `on` is true, the memory alarm is on however few messages the broker has. */
void broker_force_alarm(Broker *broker, bool on, Micros now_us);

/* When the broker drops a client whose last byte arrived at `last_heard_us`; NEVER if heartbeats
 * are off. Heartbeat frames are not simulated one by one, so idle time costs nothing. */
Micros heartbeat_deadline_us(Micros connected_us, Micros heartbeat_us, Micros last_heard_us);
