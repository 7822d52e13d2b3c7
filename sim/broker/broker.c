#include "base/memory.h"
#include "base/number.h"
#include "broker/close.h"
#include "broker/consumer.h"
#include "broker/dead_letter.h"
#include "broker/methods.h"
#include "broker/queue.h"
#include "broker/quorum.h"
#include "broker/reader.h"
#include "broker/routes.h"
#include "broker/tick.h"

BrokerConfig broker_defaults(Version version, ContentStore *contents) {
    return (BrokerConfig){
        .version = version,
        .consumer_timeout_us = 30 * MINUTE,
        .channel_tick_us = MINUTE,
        .contents = contents,
    };
}

Broker *broker_new(const BrokerConfig *config) {
    static const Exchange BUILT_IN[] = {
        {"", .type = ROUTE_DIRECT, .durable = true},
        {"amq.direct", .type = ROUTE_DIRECT, .durable = true},
        {"amq.fanout", .type = ROUTE_FANOUT, .durable = true},
        {"amq.topic", .type = ROUTE_TOPIC, .durable = true},
        {"amq.headers", .type = ROUTE_HEADERS, .durable = true},
        {"amq.match", .type = ROUTE_HEADERS, .durable = true},
    };
    Broker *broker = memory_new(sizeof *broker);
    broker->config = *config;
    broker->traits = traits_of(config->version);
    broker->running = true;
    broker->timers = timers_new();
    broker->confirm_timer = timer_new(TIMER_DISK, 0);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        Exchange exchange = BUILT_IN[i];
        exchange.alternate = *exchange.name ? alternate_by_policy(config, exchange.name) : NULL;
        router_add(&broker->router, exchange);
    }
    return broker;
}

static void walk_clients(Broker *broker, Walk *walk) {
    walk_array(walk, &broker->connections);
    ARRAY_EACH (Connection, connection, &broker->connections) {
        walk_array(walk, &connection->channels);
        walk_ring(walk, &connection->unread);
    }
    walk_array(walk, &broker->channels);
    ARRAY_EACH (Channel, channel, &broker->channels) {
        series_walk(&channel->tags, walk, sizeof(Unacked));
        walk_array(walk, &channel->throttled);
        walk_array(walk, &channel->acquainted);
        walk_array(walk, &channel->enqueuers);
        walk_array(walk, &channel->consumer_tags);
        walk_array(walk, &channel->consumer_tags_by_name.cells);
    }
    walk_pool(walk, &broker->consumers);
    ARRAY_EACH (Consumer, consumer, &broker->consumers.slots) {
        walk_array(walk, &consumer->runs);
    }
}

static size_t walk_broker(Broker *broker, WalkAction action) {
    Walk walk = {.action = action};
    walk_array(&walk, &broker->outbox.frames);
    walk_array(&walk, &broker->outbox.notices);
    timers_walk(&broker->timers, &walk);
    walk_clients(broker, &walk);
    walk_array(&walk, &broker->queues);
    ARRAY_EACH (Queue, queue, &broker->queues) {
        queue_walk(queue, &walk);
    }
    walk_array(&walk, &broker->queues_by_name.cells);
    router_walk(&broker->router, &walk);
    routes_walk(&broker->routes, &walk);
    walk_ring(&walk, &broker->errands);
    walk_ring(&walk, &broker->confirms);
    walk_ring(&walk, &broker->writes);
    walk_ring(&walk, &broker->blocked);
    walk_array(&walk, &broker->settling);
    walk_array(&walk, &broker->settled);
    walk_array(&walk, &broker->batch);
    walk_array(&walk, &broker->handouts);
    walk_array(&walk, &broker->handed_entries);
    return walk_end(&walk);
}

Broker *broker_copy(const Broker *broker) {
    Broker *copy = memory_new(sizeof *copy);
    *copy = *broker;
    walk_broker(copy, WALK_DETACH);
    return copy;
}

size_t broker_size_bytes(const Broker *broker) {
    Broker measured = *broker;
    return sizeof measured + walk_broker(&measured, WALK_MEASURE);
}

void broker_trim(Broker *broker) {
    walk_broker(broker, WALK_TRIM);
}

void broker_free(Broker *broker) {
    if (broker) {
        walk_broker(broker, WALK_FREE);
        free(broker);
    }
}

Outbox *broker_outbox(Broker *broker) {
    return &broker->outbox;
}

ConnectionId broker_connect(Broker *broker, Micros now_us) {
    broker->now_us = now_us;
    array_push(&broker->connections,
               (Connection){.open = broker->running, .speaker = NO_ID(ChannelId)});
    return (ConnectionId){broker->connections.count - 1};
}

ChannelId broker_open_channel(Broker *broker, ConnectionId connection, Micros now_us) {
    broker->now_us = now_us;
    Connection *owner = connection_at(broker, connection);
    const ChannelId id = {broker->channels.count};
    array_push(&broker->channels, (Channel){
                                      .id = id,
                                      .connection = connection,
                                      .state = owner->open ? CHANNEL_OPEN : CHANNEL_CLOSED,
                                      .number = ++owner->channels_opened,
                                      .active_us = now_us,
                                      .ticking_since_us = now_us,
                                      .tick = timer_new(TIMER_CHANNEL_TICK, id.index),
                                  });
    if (owner->open) {
        array_push(&owner->channels, id);
    }
    owner->speaker = id;
    return id;
}

void broker_lose_connection(Broker *broker, ConnectionId connection, Micros now_us) {
    broker->now_us = now_us;
    connection_end(broker, connection, NULL, REASON_CONNECTION_LOST);
    reader_come_to_rest(broker);
}

FLATTEN void broker_receive(Broker *broker, const Frame *frame, Micros now_us) {
    assert(now_us >= broker->now_us && frame->channel.index < broker->channels.count);
    broker->now_us = now_us;
    reader_receive(broker, frame);
    if (broker->errands.count > 0 || broker->config.memory_limit > 0) {
        reader_come_to_rest(broker);
    }
}

/* What fell due while the broker was stopped is due as soon as it runs again. */
Micros broker_next_timer_us(const Broker *broker) {
    return broker->running ? MAX(broker->now_us, timers_next_us(&broker->timers)) : NEVER;
}

/* Consumers whose deadlines coincide are all suspended before any message is handed on. */
static void fire_deadlines(Broker *broker) {
    Picks due = {0};
    while (timers_next_us(&broker->timers) <= broker->now_us &&
           timers_first(&broker->timers).kind == TIMER_CONSUMER_DEADLINE) {
        Consumer *consumer = consumer_at(broker, timers_first(&broker->timers).subject);
        timer_set(broker, &consumer->deadline, NEVER);
        picks_add(&due, broker, consumer);
    }
    quorum_time_out(broker, &due);
    array_free(&due);
}

static void fire_queue_timer(Broker *broker, BrokerTimerKind kind, Queue *queue) {
    if (kind == TIMER_QUEUE_HEAD) {
        timer_set(broker, &queue->head_timer, NEVER);
        queue->kind->refresh(broker, queue);
    } else if (kind == TIMER_HELD_LETTERS) {
        dead_letter_retry(broker, queue);
    } else {
        queue_delete(broker, queue, REASON_QUEUE_EXPIRED);
    }
}

/* Each case cancels its timer, or sets it to a later time. */
void broker_fire_timer(Broker *broker) {
    INVARIANT(broker_next_timer_us(broker) != NEVER);
    const Timer first = timers_first(&broker->timers);
    broker->now_us = broker_next_timer_us(broker);
    if (first.kind == TIMER_DISK) {
        confirm_written(broker);
    } else if (first.kind == TIMER_CONSUMER_DEADLINE) {
        fire_deadlines(broker);
    } else if (first.kind == TIMER_CHANNEL_TICK) {
        tick_fire(broker, channel_at(broker, (ChannelId){first.subject}));
    } else {
        fire_queue_timer(broker, first.kind, queue_at(broker, (QueueId){first.subject}));
    }
    reader_come_to_rest(broker);
}

void broker_force_alarm(Broker *broker, bool on, Micros now_us) {
    broker->now_us = now_us;
    broker->alarm_forced = on;
    reader_come_to_rest(broker);
}

/* Once an interval the broker asks whether any byte has come since it last asked, and it gives up
 * on the second no in a row: between two and three intervals after the last byte. */
Micros heartbeat_deadline_us(Micros connected_us, Micros heartbeat_us, Micros last_heard_us) {
    if (heartbeat_us == 0 || last_heard_us == NEVER) {
        return NEVER;
    }
    return next_tick_us(connected_us, heartbeat_us, MAX(connected_us, last_heard_us)) +
           2 * heartbeat_us;
}
