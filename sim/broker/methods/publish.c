/* basic.publish, with its returns and confirms. */
#include "broker/channel/channel.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/dead_letter.h"
#include "broker/routing/route_cache.h"

static void fail_expiration(Broker *broker, Channel *channel, const char *expiration) {
    char *end = NULL;
    const long long ms = strtoll(expiration, &end, 10);
    Text detail = {0};
    if (end == expiration) {
        text_add(&detail, "no_integer");
    } else if (*end != '\0') {
        text_format(&detail, "{leftover_string,\"%s\"}", end);
    } else {
        text_format(&detail, "{%s,%s}", ms < 0 ? "value_negative" : "value_too_large", expiration);
    }
    channel_fail(broker, channel, PRECONDITION_FAILED, "invalid expiration '%s': %s", expiration,
                 text_string(&detail));
    array_free(&detail);
}

void on_confirm_select(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (channel->transactional) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "cannot switch from tx to confirm mode");
        return;
    }
    channel->confirming = true;
    output_send_ok(broker, channel, request, METHOD_CONFIRM_SELECT_OK, (OkReply){0});
}

static void fail_publish(Broker *broker, Channel *channel, const Frame *frame) {
    const Content *content = content_get(broker->config.contents, frame->publish.message.content);
    const Exchange *exchange = router_find(&broker->router, content->exchange);
    broker->reading = METHOD_BASIC_PUBLISH;
    output_add_refusal_notice(broker, frame, exchange ? REASON_CHANNEL_CLOSED : REASON_NO_EXCHANGE);
    if (!exchange) {
        channel_fail(broker, channel, NOT_FOUND, "no " EXCHANGE_NAME_FORMAT, content->exchange);
    } else if (exchange->internal) {
        channel_fail(broker, channel, ACCESS_REFUSED,
                     "cannot publish to internal " EXCHANGE_NAME_FORMAT, content->exchange);
    } else if (has_false_user_id(content)) {
        channel_fail(broker, channel, PRECONDITION_FAILED,
                     "user_id property set to '%s' but authenticated user was '" GUEST_USER "'",
                     content_property(content, PROPERTY_USER_ID));
    } else if (asks_for_direct_reply(content)) {
        channel_fail(broker, channel, PRECONDITION_FAILED, "fast reply consumer does not exist");
    } else {
        fail_expiration(broker, channel, content->expiration);
    }
}

const Route *publish_check(Broker *broker, Channel *channel, Frame *frame) {
    ContentId *id = &frame->publish.message.content;
    Content content = *content_get(broker->config.contents, *id);
    if (asks_for_direct_reply(&content) && direct_reply_queue(broker, channel)) {
        ContentProperties properties = *content.properties;
        properties.text[PROPERTY_REPLY_TO] = bytes_of(channel->reply_queue);
        content.properties = &properties;
        *id = content_intern(broker->config.contents, &content);
    }
    const Route *route = route_cache_find(broker, *id);
    if (!route->publishable) {
        fail_publish(broker, channel, frame);
    }
    return channel->state == CHANNEL_OPEN ? route : NULL;
}

static void send_confirm(Broker *broker, const Channel *channel, Method method, uint64_t number) {
    /* A lone nack goes out as `multiple` when no earlier publish is still unconfirmed. */
    const bool multiple = method == METHOD_BASIC_NACK && channel->confirms_pending == 0;
    if (channel->state == CHANNEL_OPEN) {
        output_send(broker, &(Frame){method, channel->id, .settlement = {number, multiple, false}});
    }
}

static void set_confirm_timer(Broker *broker) {
    broker_timer_set(broker, &broker->confirm_timer,
                     broker->confirms.count > 0 ? ring_front(&broker->confirms)->due_us : NEVER);
}

void send_confirms_for_written(Broker *broker) {
    while (broker->confirms.count > 0 && ring_front(&broker->confirms)->due_us <= broker->now_us) {
        const PendingConfirm confirm = *ring_front(&broker->confirms);
        ring_drop_front(&broker->confirms);
        Channel *channel = channel_at(broker, confirm.channel);
        INVARIANT(channel->confirms_pending > 0);
        channel->confirms_pending--;
        if (confirm.number == 0) {
            output_send_ok(broker, channel, NULL, METHOD_TX_COMMIT_OK, (OkReply){0});
        } else {
            send_confirm(broker, channel, METHOD_BASIC_ACK, confirm.number);
        }
    }
    set_confirm_timer(broker);
}

/* Returns whether the queue's next message takes time to become safe. A quorum queue writes every
 * message, and a durable classic queue the persistent ones. */
NOINLINE static bool begin_write(Broker *broker, const Queue *queue, ContentId content) {
    if (!(queue->type == QUEUE_QUORUM ||
          (queue->durable && content_get(broker->config.contents, content)->persistent))) {
        return false;
    }
    while (broker->writes.count > 0 && ring_front(&broker->writes)->done_us <= broker->now_us) {
        ring_drop_front(&broker->writes);
    }
    ring_push(&broker->writes, (DiskWrite){broker->now_us + broker->config.disk_latency_us,
                                           queue->id, queue->arrivals});
    return true;
}

static PublishResult enqueue_copies(Broker *broker, Channel *channel, const Route *route,
                                    Message message) {
    PublishResult result = {0};
    for (uint32_t i = 0; i < route->count; i++) {
        Queue *queue = route_target(broker, route, i);
        if (!queue_accepts(broker, queue, channel, message.content)) {
            dead_letter_refused(broker, queue, channel->id, message, &route->history);
            result.refused = true;
            continue;
        }
        if (broker->config.disk_latency_us > 0) {
            result.writing |= begin_write(broker, queue, message.content);
        }
        queue_receive(broker, queue, channel->id, message, &route->history, !result.enqueued);
        result.enqueued = true;
    }
    return result;
}

NOINLINE static void return_unroutable(Broker *broker, const Frame *frame) {
    output_add_notice(broker, NOTICE_UNROUTABLE, NO_ID(QueueId), frame->channel)->message =
        frame->publish.message;
    if (frame->publish.mandatory) {
        output_send(broker,
                    &(Frame){METHOD_BASIC_RETURN, frame->channel, .publish = frame->publish});
    }
}

/* If a publish makes no copy, its last refusal is the notice that ends it. If the refused message
 * is dead-lettered, the notices for that come later, from a deferred action. */
NOINLINE static void end_without_copy(Broker *broker, const Frame *frame, PublishResult result) {
    if (!result.refused) {
        return_unroutable(broker, frame);
    }
    array_last(&broker->output.notices)->ends_publish = true;
}

void confirm_when_written(Broker *broker, Channel *channel, uint64_t number) {
    channel->confirms_pending++;
    ring_push(&broker->confirms, (PendingConfirm){broker->now_us + broker->config.disk_latency_us,
                                                  channel->id, number});
    set_confirm_timer(broker);
}

/* If any queue refuses the message, the publish is nacked, but the other queues keep their copies.
 * An unroutable message is acked. */
NOINLINE static void confirm(Broker *broker, Channel *channel, PublishResult result) {
    const uint64_t number = ++channel->last_publish;
    if (result.refused || !result.writing) {
        send_confirm(broker, channel, result.refused ? METHOD_BASIC_NACK : METHOD_BASIC_ACK,
                     number);
    } else {
        confirm_when_written(broker, channel, number);
    }
}

/* Whether a mandatory direct reply is returned does not depend on whether its client is there. */
PublishResult publish_along(Broker *broker, Channel *channel, const Frame *frame,
                            const Route *route) {
    Frame sent = *frame;
    if (is_direct_reply(content_get(broker->config.contents, frame->publish.message.content))) {
        sent.publish.mandatory = false;
        if (frame->publish.mandatory && !broker->traits->replies_use_queue) {
            output_send(broker,
                        &(Frame){METHOD_BASIC_RETURN, channel->id, .publish = frame->publish});
        }
    }
    const PublishResult result = enqueue_copies(broker, channel, route, sent.publish.message);
    if (!result.enqueued) {
        end_without_copy(broker, &sent, result);
    }
    return result;
}

COLD static void publish_after_check(Broker *broker, Channel *channel, const Frame *frame) {
    Frame checked = *frame;
    const Route *route = publish_check(broker, channel, &checked);
    if (!route) {
        return;
    }
    const PublishResult result = publish_along(broker, channel, &checked, route);
    if (channel->confirming) {
        confirm(broker, channel, result);
    }
}

FLATTEN NOINLINE void on_basic_publish(Broker *broker, Channel *channel, const Frame *frame) {
    const Message message = frame->publish.message;
    const Route *route = route_cache_find(broker, message.content);
    if (!route->ordinary) {
        publish_after_check(broker, channel, frame);
        return;
    }
    const PublishResult result = enqueue_copies(broker, channel, route, message);
    if (!result.enqueued) {
        end_without_copy(broker, frame, result);
    }
    if (channel->confirming) {
        confirm(broker, channel, result);
    }
}
