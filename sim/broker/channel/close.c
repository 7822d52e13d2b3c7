/* Closing channels and connections, with an error or without one. */

#include "broker/channel/channel.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/queue/quorum_checkout.h"

static void add_consumers(const Broker *broker, const IndexList *list, SortedConsumers *sorted) {
    CONSUMERS_EACH (consumer, broker, list, channel_link) {
        sorted_consumers_add(sorted, broker, consumer);
    }
}

/* Removes a closed channel's consumers from one queue, which dispatches after all have left. */
static void leave_queue(Broker *broker, const SortedConsumer *sorted, uint32_t count,
                        MoveReason reason) {
    Queue *queue = sorted->queue;
    bool known = false;
    for (uint32_t i = 0; i < count; i++) {
        BrokerConsumer *consumer = sorted[i].consumer;
        consumer_move(broker, consumer, POSITION_NONE);
        if (consumer->status != CONSUMER_GONE) {
            known = true;
            queue->operations->requeue_unacked(broker, queue, consumer, reason);
            consumer_set_status(broker, consumer, CONSUMER_GONE);
        }
        consumer_free_if_done(broker, consumer);
    }
    if (known) {
        queue->operations->resume(broker, queue);
    }
}

/* A closing channel itself notifies the classic queues that it subscribes to, one by one. Other
 * queues find out only when the channel has ended. Until a queue knows, it may still deliver to
 * this channel the dead letters of the queues that were notified before it. */
static void leave_queues(Broker *broker, Channel *channel, bool only_notified, MoveReason reason) {
    SortedConsumers sorted = {0};
    add_consumers(broker, &channel->subscriptions, &sorted);
    add_consumers(broker, &channel->gets, &sorted);
    /* The first quorum queue to find out writes to its log alone. The rest share the next write. */
    ARRAY_EACH (SortedConsumer, item, &sorted) {
        item->leads = item->queue->age == channel->first_quorum_queue_age;
    }
    sorted_consumers_sort(&sorted, checkout_order(broker));
    for (uint32_t first = 0, end = 0; first < sorted.count; first = end) {
        const Queue *queue = sorted.items[first].queue;
        bool notified = false;
        for (; end < sorted.count && sorted.items[end].queue == queue; end++) {
            notified |= queue->type == QUEUE_CLASSIC && consumer_live(sorted.items[end].consumer);
        }
        if (notified || !only_notified) {
            leave_queue(broker, &sorted.items[first], end - first, reason);
        }
        if (notified && only_notified) {
            deferred_actions_run(broker);
        }
    }
    array_free(&sorted);
}

static void begin_closing(Broker *broker, Channel *channel, MoveReason reason) {
    channel->state = CHANNEL_CLOSING;
    channel->reads_directly = false;
    channel->closed_for = reason;
    transaction_discard(broker, channel, reason);
    timeout_tick_stop(broker, channel);
    leave_queues(broker, channel, true, reason);
}

void channel_fail_with_reply(Broker *broker, Channel *channel, MoveReason reason,
                             CloseReply reply) {
    if (channel->state != CHANNEL_OPEN) {
        return;
    }
    if (reply.reply_code >= FRAME_ERROR) {
        connection_end(broker, channel->connection,
                       &(Frame){METHOD_CONNECTION_CLOSE, channel->id, .reply = reply}, reason);
    } else {
        output_send(broker, &(Frame){METHOD_CHANNEL_CLOSE, channel->id, .reply = reply});
        begin_closing(broker, channel, reason);
    }
}

void channel_fail_with_reason(Broker *broker, Channel *channel, MoveReason reason, ReplyCode code,
                              const char *format, ...) {
    const uint32_t method = reason == REASON_CONSUMER_TIMEOUT ? 0 : method_number(broker->reading);
    va_list arguments;
    va_start(arguments, format);
    const CloseReply reply = close_vreply(broker->config.contents, code, method, format, arguments);
    va_end(arguments);
    channel_fail_with_reply(broker, channel, reason, reply);
}

static void forget_tags(Broker *broker, Channel *channel) {
    for (Unacked *oldest = NULL; (oldest = delivery_tags_oldest(&channel->tags));) {
        BrokerConsumer *consumer = consumer_at(broker, oldest->consumer);
        INVARIANT(oldest->orphaned && consumer->orphaned > 0);
        delivery_tags_remove(&channel->tags, oldest);
        consumer->orphaned--;
        consumer_free_if_done(broker, consumer);
    }
    sequence_map_free(&channel->tags);
}

/* These queues have nothing to requeue, but they wake up and so expire their heads. */
static void wake_watching_queues(Broker *broker, Channel *channel) {
    ARRAY_EACH (const QueueId, id, &channel->watching_queues) {
        Queue *queue = queue_at(broker, *id);
        if (queue->exists && queue->type == QUEUE_CLASSIC) {
            queue->operations->resume(broker, queue);
        }
    }
    array_free(&channel->watching_queues);
}

void channel_end(Broker *broker, Channel *channel, MoveReason reason) {
    if (channel->state == CHANNEL_OPEN) {
        begin_closing(broker, channel, reason);
    }
    leave_queues(broker, channel, false, channel->closed_for);
    wake_watching_queues(broker, channel);
    forget_tags(broker, channel);
    array_free(&channel->throttled);
    array_free(&channel->enqueuers);
    hash_index_free(&channel->consumers_by_tag);
    channel->state = CHANNEL_CLOSED;

    Connection *connection = connection_at(broker, channel->connection);
    uint32_t position = 0;
    while (!id_equal(connection->channels.items[position], channel->id)) {
        position++;
    }
    array_remove(&connection->channels, position);
}

static void discard_unread(Broker *broker, Connection *connection, MoveReason reason) {
    for (uint32_t i = 0; i < connection->unread.count; i++) {
        const Frame *frame = ring_at(&connection->unread, i);
        if (frame->method == METHOD_BASIC_PUBLISH) {
            broker->unread_publishes--;
            output_add_refusal_notice(broker, frame, reason);
        }
    }
    ring_free(&connection->unread);
    connection->blocked = false;
}

void connection_end(Broker *broker, ConnectionId id, const Frame *last_frame, MoveReason reason) {
    Connection *connection = connection_at(broker, id);
    if (last_frame) {
        output_send(broker, last_frame);
    }
    connection->open = false;
    ARRAY_EACH (const ChannelId, channel, &connection->channels) {
        channel_at(broker, *channel)->connection_ended = true;
    }
    discard_unread(broker, connection, reason);
    while (connection->channels.count > 0) {
        channel_end(broker, channel_at(broker, connection->channels.items[0]), reason);
    }
    array_free(&connection->channels);
    for (uint32_t i = 0; connection->owns_queues && i < broker->queues.count; i++) {
        Queue *queue = &broker->queues.items[i];
        if (queue->exists && id_equal(queue->owner, id)) {
            queue_delete(broker, queue, REASON_QUEUE_DELETED);
        }
    }
}
