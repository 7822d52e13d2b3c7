#include "broker/warm.h"

#include "broker/routes.h"

void broker_warm_channel(const Broker *broker, ChannelId channel) {
    cache_warm(channel_at(broker, channel), sizeof(Channel));
}

void broker_warm_consumer(const Broker *broker, ChannelId channel) {
    const Channel *owner = channel_at(broker, channel);
    series_warm_ends(&owner->tags, sizeof(Unacked));
    cache_warm(consumer_at(broker, owner->last_consumer), sizeof(Consumer));
}

void broker_warm_tag(const Broker *broker, ChannelId channel, uint64_t delivery_tag) {
    series_warm(&channel_at(broker, channel)->tags, (uint32_t)delivery_tag, sizeof(Unacked));
}

void broker_warm_route(const Broker *broker, ContentId content) {
    const Route *route = routes_peek(broker, content);
    if (route) {
        cache_warm(route, sizeof *route);
    }
}

QueueId broker_likely_target(const Broker *broker, ContentId content) {
    const Route *route = routes_peek(broker, content);
    return route && route->count > 0 ? route->target : NO_ID(QueueId);
}

void broker_warm_queue(const Broker *broker, QueueId queue) {
    cache_warm(queue_at(broker, queue), sizeof(Queue));
}

void broker_warm_line(const Broker *broker, QueueId queue) {
    const Queue *at = queue_at(broker, queue);
    if (line_any(&at->line)) {
        cache_warm(consumer_at(broker, line_front(&at->line)), sizeof(Consumer));
    }
    if (at->backlog.levels.count > 0) {
        cache_warm(at->backlog.levels.items, sizeof(Lane));
    }
}

void broker_warm_backlog(const Broker *broker, QueueId queue) {
    const Backlog *backlog = &queue_at(broker, queue)->backlog;
    if (backlog->levels.count > 0 && backlog->levels.items->count > 0) {
        cache_warm(ring_front(backlog->levels.items), sizeof(Entry));
        cache_warm(ring_back(backlog->levels.items), sizeof(Entry));
    }
}
