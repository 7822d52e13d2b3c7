#include "base/memory.h"
#include "base/min_max.h"
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/methods/methods.h"
#include "broker/queue/queue.h"
#include "broker/routing/dead_letter.h"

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
        {"", .type = EXCHANGE_DIRECT, .durable = true},
        {"amq.direct", .type = EXCHANGE_DIRECT, .durable = true},
        {"amq.fanout", .type = EXCHANGE_FANOUT, .durable = true},
        {"amq.topic", .type = EXCHANGE_TOPIC, .durable = true},
        {"amq.headers", .type = EXCHANGE_HEADERS, .durable = true},
        {"amq.match", .type = EXCHANGE_HEADERS, .durable = true},
        {"amq.rabbitmq.trace", .type = EXCHANGE_TOPIC, .durable = true, .internal = true},
    };
    Broker *broker = memory_new(sizeof *broker);
    broker->config = *config;
    broker->traits = version_traits(config->version);
    broker->running = true;
    broker->timers = timers_new();
    broker->confirm_timer = broker_timer_new(TIMER_DISK, 0);
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        Exchange exchange = BUILT_IN[i];
        exchange.alternate = *exchange.name ? alternate_by_policy(config, exchange.name) : NULL;
        router_add(&broker->router, exchange);
    }
    return broker;
}

static void visit_clients(Broker *broker, StorageVisitor *visitor) {
    visit_array(visitor, &broker->connections);
    ARRAY_EACH (Connection, connection, &broker->connections) {
        visit_array(visitor, &connection->channels);
        visit_ring(visitor, &connection->unread);
    }
    visit_array(visitor, &broker->channels);
    ARRAY_EACH (Channel, channel, &broker->channels) {
        sequence_map_visit_storage(&channel->tags, visitor, sizeof(Unacked));
        visit_array(visitor, &channel->throttled);
        visit_array(visitor, &channel->watching_queues);
        visit_array(visitor, &channel->enqueuers);
        visit_array(visitor, &channel->consumers_by_tag.cells);
        if (channel->transactional) {
            transaction_visit_storage(&channel->transaction, visitor);
        }
    }
    visit_array(visitor, &broker->free_connections);
    visit_array(visitor, &broker->free_channels);
    visit_pool(visitor, &broker->consumers);
    ARRAY_EACH (BrokerConsumer, consumer, &broker->consumers.slots) {
        visit_array(visitor, &consumer->runs);
    }
}

static size_t visit_broker(Broker *broker, StorageAction action) {
    StorageVisitor visitor = {.action = action};
    visit_array(&visitor, &broker->output.frames);
    visit_array(&visitor, &broker->output.notices);
    timers_visit_storage(&broker->timers, &visitor);
    visit_clients(broker, &visitor);
    visit_array(&visitor, &broker->queues);
    ARRAY_EACH (Queue, queue, &broker->queues) {
        queue_visit_storage(queue, &visitor);
    }
    visit_array(&visitor, &broker->queues_by_name.cells);
    visit_array(&visitor, &broker->free_queues);
    router_visit_storage(&broker->router, &visitor);
    visit_array(&visitor, &broker->routes.routes);
    visit_array(&visitor, &broker->routes.targets);
    visit_ring(&visitor, &broker->deferred_actions);
    visit_ring(&visitor, &broker->confirms);
    visit_ring(&visitor, &broker->writes);
    visit_ring(&visitor, &broker->blocked);
    visit_array(&visitor, &broker->settling);
    visit_array(&visitor, &broker->settled);
    visit_array(&visitor, &broker->batch);
    visit_array(&visitor, &broker->pending_deliveries);
    visit_array(&visitor, &broker->pending_entries);
    return storage_visitor_end(&visitor);
}

Broker *broker_copy(const Broker *broker) {
    Broker *copy = memory_new(sizeof *copy);
    *copy = *broker;
    visit_broker(copy, STORAGE_COPY);
    return copy;
}

size_t broker_size_bytes(const Broker *broker) {
    Broker measured = *broker;
    return sizeof measured + visit_broker(&measured, STORAGE_MEASURE);
}

void broker_trim(Broker *broker) {
    visit_broker(broker, STORAGE_TRIM);
}

void broker_free(Broker *broker) {
    if (broker) {
        visit_broker(broker, STORAGE_FREE);
        free(broker);
    }
}

BrokerOutput *broker_output(Broker *broker) {
    return &broker->output;
}

ConnectionId broker_connect(Broker *broker, Micros now_us) {
    broker->now_us = now_us;
    ConnectionId id = {broker->connections.count};
    if (broker->free_connections.count > 0) {
        id = broker->free_connections.items[--broker->free_connections.count];
    } else {
        array_resize(&broker->connections, id.index + 1);
    }
    *connection_at(broker, id) =
        (Connection){.open = broker->running, .control_channel = NO_ID(ChannelId)};
    return id;
}

ChannelId broker_open_channel(Broker *broker, ConnectionId connection, Micros now_us) {
    broker->now_us = now_us;
    Connection *owner = connection_at(broker, connection);
    ChannelId id = {broker->channels.count};
    if (broker->free_channels.count > 0) {
        id = broker->free_channels.items[--broker->free_channels.count];
    } else {
        array_resize(&broker->channels, id.index + 1);
    }
    *channel_at(broker, id) = (Channel){
        .id = id,
        .connection = connection,
        .state = owner->open ? CHANNEL_OPEN : CHANNEL_CLOSED,
        .number = ++owner->channels_opened,
        .reads_directly = owner->open,
        .active_us = now_us,
        .ticking_since_us = now_us,
        .tick = broker_timer_new(TIMER_CHANNEL_TICK, id.index),
    };
    if (owner->open) {
        array_push(&owner->channels, id);
    }
    owner->control_channel = id;
    return id;
}

void broker_lose_connection(Broker *broker, ConnectionId connection, Micros now_us) {
    broker->now_us = now_us;
    connection_end(broker, connection, NULL, REASON_CONNECTION_LOST);
    reader_finish_pending_work(broker);
}

FLATTEN void broker_receive(Broker *broker, const Frame *frame, Micros now_us) {
    assert(now_us >= broker->now_us && frame->channel.index < broker->channels.count);
    broker->now_us = now_us;
    reader_receive_frame(broker, frame);
    if (broker->deferred_actions.count > 0 || broker->config.memory_limit > 0) {
        reader_finish_pending_work(broker);
    }
}

/* A timer that became due while the broker was stopped fires as soon as it starts again. */
Micros broker_next_timer_us(const Broker *broker) {
    return broker->running ? MAX(broker->now_us, timers_next_us(&broker->timers)) : NEVER;
}

/* Consumers with the same deadline are all suspended before any message is delivered again. */
static void fire_deadlines(Broker *broker) {
    SortedConsumers due = {0};
    while (timers_next_us(&broker->timers) <= broker->now_us &&
           timers_first(&broker->timers).kind == TIMER_CONSUMER_DEADLINE) {
        BrokerConsumer *consumer = consumer_at(broker, timers_first(&broker->timers).subject);
        broker_timer_set(broker, &consumer->deadline, NEVER);
        sorted_consumers_add(&due, broker, consumer);
    }
    quorum_time_out(broker, &due);
    array_free(&due);
}

static void fire_queue_timer(Broker *broker, BrokerTimerKind kind, Queue *queue) {
    if (kind == TIMER_QUEUE_HEAD) {
        broker_timer_set(broker, &queue->head_timer, NEVER);
        queue->operations->refresh(broker, queue);
    } else if (kind == TIMER_HELD_DEAD_LETTERS) {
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
        send_confirms_for_written(broker);
    } else if (first.kind == TIMER_CONSUMER_DEADLINE) {
        fire_deadlines(broker);
    } else if (first.kind == TIMER_CHANNEL_TICK) {
        timeout_tick_fire(broker, channel_at(broker, (ChannelId){first.subject}));
    } else {
        fire_queue_timer(broker, first.kind, queue_at(broker, (QueueId){first.subject}));
    }
    reader_finish_pending_work(broker);
}

void broker_force_alarm(Broker *broker, bool on, Micros now_us) {
    broker->now_us = now_us;
    broker->alarm_forced = on;
    reader_finish_pending_work(broker);
}

/* Once in each interval, the broker checks whether a byte has arrived since the last check. It
 * drops the client after two failed checks in a row: two to three intervals after the last byte. */
Micros heartbeat_deadline_us(Micros connected_us, Micros heartbeat_us, Micros last_heard_us) {
    if (heartbeat_us == 0 || last_heard_us == NEVER) {
        return NEVER;
    }
    return next_tick_us(connected_us, heartbeat_us, MAX(connected_us, last_heard_us)) +
           2 * heartbeat_us;
}
