#include "broker/consistency.h"

#include "base/memory.h"
#include "broker/consumer/consumer.h"
#include "broker/queue/queue.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return "the broker breaks the rule `" #condition "`";                                  \
        }                                                                                          \
    } while (0)

static bool is_queued(const Broker *broker, const BrokerTimer *timer) {
    return timers_due_us(&broker->timers, timer->id) == timer->due_us;
}

static uint32_t count_tags(const Broker *broker, const BrokerConsumer *consumer, bool orphaned) {
    const DeliveryTags *tags = &channel_at(broker, consumer->channel)->tags;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tags->length; i++) {
        const Unacked *unacked = sequence_map_at(tags, i, sizeof *unacked);
        count += !unacked->tag.gone && unacked->consumer == consumer_index(broker, consumer) &&
                 unacked->orphaned == orphaned;
    }
    return count;
}

static const char *check_consumer(const Broker *broker, const BrokerConsumer *consumer) {
    const Channel *channel = channel_at(broker, consumer->channel);
    CHECK(consumer->held == count_tags(broker, consumer, false));
    CHECK(consumer->orphaned == count_tags(broker, consumer, true));
    CHECK(consumer->credit >= 0);
    CHECK(consumer->status != CONSUMER_GONE || consumer->held == 0);
    CHECK(channel->state != CHANNEL_CLOSED || consumer->status == CONSUMER_GONE);
    CHECK(is_queued(broker, &consumer->deadline));
    CHECK(consumer->held > 0 || consumer->deadline.due_us == NEVER);
    return NULL;
}

static uint32_t count_in_service_queue(const ServiceQueue *service_queue) {
    uint32_t count = service_queue->top.members.count;
    ARRAY_EACH (const PriorityGroup, group, &service_queue->lower) {
        count += group->members.count;
    }
    return count;
}

static const char *check_consumers_of(const Broker *broker, const Queue *queue) {
    uint32_t by_status[CONSUMER_STATUS_COUNT] = {0};
    uint32_t unacked = 0;
    uint32_t holders = 0;
    uint32_t in_service_queue = 0;
    CONSUMERS_EACH (consumer, broker, &queue->consumers, queue_link) {
        const char *broken = check_consumer(broker, consumer);
        if (broken) {
            return broken;
        }
        CHECK(id_equal(consumer->queue, queue->id));
        by_status[consumer->status]++;
        unacked += consumer->held;
        holders += consumer->held > 0;
        in_service_queue += consumer->position == POSITION_IN_SERVICE_QUEUE;
    }
    for (ConsumerStatus status = 0; status < CONSUMER_STATUS_COUNT; status++) {
        CHECK(queue->by_status[status] == by_status[status]);
    }
    CHECK(queue->unacked == unacked);
    CHECK(queue->holders.count == holders);
    CHECK(count_in_service_queue(&queue->service_queue) == in_service_queue);
    return NULL;
}

static uint32_t count_ready(const Backlog *backlog) {
    uint32_t count = backlog->returns.count + backlog->reinserted.order.count;
    ARRAY_EACH (const EntryRing, ring, &backlog->levels) {
        count += ring->count;
    }
    return count;
}

static const char *check_queue(const Broker *broker, const Queue *queue) {
    const BrokerConsumer *sole = consumer_or_null(broker, queue->only_consumer);
    CHECK(queue->backlog.count == count_ready(&queue->backlog));
    CHECK(queue->exists || queue_length(queue) + queue->unacked == 0);
    CHECK(queue->waiting_bytes >= 0 && (queue_length(queue) > 0 || queue->waiting_bytes == 0));
    CHECK(!sole || (id_equal(sole->queue, queue->id) && consumer_live(sole)));
    CHECK(is_queued(broker, &queue->head_timer));
    CHECK(is_queued(broker, &queue->dead_letter_timer));
    CHECK(is_queued(broker, &queue->unused_timer));
    CHECK(queue->held_dead_letters.count == 0 || queue->dead_letter_timer.due_us != NEVER);
    return check_consumers_of(broker, queue);
}

static const char *check_channel(const Broker *broker, const Channel *channel) {
    uint32_t tags = 0;
    uint32_t blocked = 0;
    CONSUMERS_EACH (consumer, broker, &channel->subscriptions, channel_link) {
        tags += consumer->held + consumer->orphaned;
        blocked += consumer->position == POSITION_BLOCKED;
    }
    CONSUMERS_EACH (consumer, broker, &channel->gets, channel_link) {
        tags += consumer->held + consumer->orphaned;
    }
    CHECK(sequence_map_count(&channel->tags) == tags);
    CHECK(channel->blocked.count == blocked);
    CHECK(channel->state != CHANNEL_CLOSED || tags == 0);
    CHECK(channel->state == CHANNEL_CLOSED || connection_at(broker, channel->connection)->open);
    CHECK(is_queued(broker, &channel->tick));
    CHECK((channel->tick.due_us != NEVER) ==
          (tags > 0 && channel->state == CHANNEL_OPEN && broker->traits->tick_timeouts));
    return NULL;
}

static const char *check_totals(const Broker *broker) {
    uint64_t copies = 0;
    uint32_t consumers = 0;
    ARRAY_EACH (const Queue, queue, &broker->queues) {
        copies += (uint64_t)queue_length(queue) + queue->unacked;
        consumers += queue->consumers.count;
    }
    uint64_t unread_publishes = 0;
    ARRAY_EACH (const Connection, connection, &broker->connections) {
        CHECK(connection->blocked ? broker->alarm_on : connection->unread.count == 0);
        for (uint32_t i = 0; i < connection->unread.count; i++) {
            unread_publishes += ring_at(&connection->unread, i)->method == METHOD_BASIC_PUBLISH;
        }
    }
    CHECK(broker->copies == copies);
    CHECK(broker->unread_publishes == unread_publishes);
    CHECK(pool_used_count(&broker->consumers) == consumers);
    CHECK(broker->deferred_actions.count == 0);
    CHECK(is_queued(broker, &broker->confirm_timer));
    return NULL;
}

const char *broker_inconsistency(const Broker *broker) {
    const char *broken = check_totals(broker);
    ARRAY_EACH (const Queue, queue, &broker->queues) {
        broken = broken ? broken : check_queue(broker, queue);
    }
    ARRAY_EACH (const Channel, channel, &broker->channels) {
        broken = broken ? broken : check_channel(broker, channel);
    }
    return broken;
}

void broker_each_copy(const Broker *broker, void (*visit)(const MessageCopy *copy, void *context),
                      void *context) {
    const uint32_t limit = (uint32_t)broker->copies + 1;
    MessageCopy *copies = memory_new(limit * sizeof *copies);
    ARRAY_EACH (const Queue, queue, &broker->queues) {
        for (CopyState state = COPY_READY; state < COPY_UNREAD; state++) {
            const uint32_t count = broker_queue_copies(broker, queue->id, state, copies, limit);
            for (uint32_t i = 0; i < count; i++) {
                visit(&copies[i], context);
            }
        }
    }
    free(copies);
    ARRAY_EACH (const Connection, connection, &broker->connections) {
        for (uint32_t i = 0; i < connection->unread.count; i++) {
            const Frame *frame = ring_at(&connection->unread, i);
            if (frame->method == METHOD_BASIC_PUBLISH) {
                const Message message = frame->publish.message;
                const MessageCopy copy = {message,
                                          COPY_UNREAD,
                                          .queue = NO_ID(QueueId),
                                          .channel = frame->channel,
                                          .since_us = message.timestamp_us,
                                          .due_us = NEVER};
                visit(&copy, context);
            }
        }
    }
}
