/* Reading frames from connections. The memory alarm stops the reading of those that publish. */
#include "broker/channel/channel.h"

#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/dead_letter.h"

/* Each dead letter that a step causes directly raises MAX_CHAINED_DEATHS by this much. */
enum {
    CHAINED_DEATHS_EACH = 8
};

typedef void RequestHandler(Broker *broker, Channel *channel, const MethodArguments *request);

static void on_channel_open(Broker *broker, Channel *channel, const MethodArguments *request) {
    channel->gets_replies = true;
    channel->number = request->channel_number;
    output_send_ok(broker, channel, request, METHOD_CHANNEL_OPEN_OK, (OkReply){0});
}

static void on_channel_flow(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (request->active) {
        output_send_ok(broker, channel, request, METHOD_CHANNEL_FLOW_OK, (OkReply){0});
    } else {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "active=false");
    }
}

/* This is left from AMQP 0-8, and always succeeds. */
static void on_access_request(Broker *broker, Channel *channel, const MethodArguments *request) {
    output_send_ok(broker, channel, request, METHOD_ACCESS_REQUEST_OK, (OkReply){0});
}

static RequestHandler *const REQUEST_HANDLERS[METHOD_COUNT] = {
    [METHOD_CHANNEL_OPEN] = on_channel_open,
    [METHOD_CHANNEL_FLOW] = on_channel_flow,
    [METHOD_ACCESS_REQUEST] = on_access_request,
    [METHOD_EXCHANGE_DECLARE] = on_exchange_declare,
    [METHOD_EXCHANGE_DELETE] = on_exchange_delete,
    [METHOD_EXCHANGE_BIND] = on_exchange_bind,
    [METHOD_EXCHANGE_UNBIND] = on_exchange_unbind,
    [METHOD_QUEUE_DECLARE] = on_queue_declare,
    [METHOD_QUEUE_BIND] = on_queue_bind,
    [METHOD_QUEUE_UNBIND] = on_queue_unbind,
    [METHOD_QUEUE_PURGE] = on_queue_purge,
    [METHOD_QUEUE_DELETE] = on_queue_delete,
    [METHOD_BASIC_QOS] = on_basic_qos,
    [METHOD_BASIC_CONSUME] = on_basic_consume,
    [METHOD_BASIC_GET] = on_basic_get,
    [METHOD_BASIC_RECOVER] = on_basic_recover,
    [METHOD_BASIC_RECOVER_ASYNC] = on_basic_recover,
    [METHOD_CONFIRM_SELECT] = on_confirm_select,
    [METHOD_TX_SELECT] = on_tx_select,
    [METHOD_TX_COMMIT] = on_tx_commit,
    [METHOD_TX_ROLLBACK] = on_tx_rollback,
};

static void close_connection(Broker *broker, const Channel *channel) {
    connection_end(broker, channel->connection,
                   &(Frame){.method = METHOD_CONNECTION_CLOSE_OK, .channel = channel->id},
                   REASON_CHANNEL_CLOSED);
}

NOINLINE static void read_other_method(Broker *broker, Channel *channel, const Frame *frame) {
    broker->reading = frame->method;
    switch (frame->method) {
    case METHOD_BASIC_NACK:
    case METHOD_BASIC_REJECT:
        on_basic_nack(broker, channel, frame);
        break;
    case METHOD_BASIC_CANCEL:
    case METHOD_BASIC_CANCEL_OK:
        on_basic_cancel(broker, channel, frame);
        break;
    case METHOD_CHANNEL_ERROR:
        channel_fail_with_reply(broker, channel, REASON_CHANNEL_CLOSED, frame->reply);
        break;
    case METHOD_CHANNEL_CLOSE:
        channel_end(broker, channel, REASON_CHANNEL_CLOSED);
        output_send(broker, &(Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = channel->id});
        break;
    case METHOD_CONNECTION_CLOSE:
        close_connection(broker, channel);
        break;
    default:
        if (REQUEST_HANDLERS[frame->method]) {
            REQUEST_HANDLERS[frame->method](broker, channel, frame->request);
        }
    }
}

/* A channel that was told to close ignores everything but close-ok, or the client's own close. */
static void read_after_close(Broker *broker, Channel *channel, const Frame *frame) {
    if (frame->method == METHOD_CONNECTION_CLOSE) {
        close_connection(broker, channel);
    } else if (frame->method == METHOD_BASIC_PUBLISH) {
        output_add_refusal_notice(broker, frame, REASON_CHANNEL_CLOSED);
    } else if (channel->state == CHANNEL_CLOSING && frame->method == METHOD_CHANNEL_CLOSE_OK) {
        channel_end(broker, channel, REASON_CHANNEL_CLOSED);
    } else if (channel->state == CHANNEL_CLOSING && frame->method == METHOD_CHANNEL_CLOSE) {
        output_send(broker, &(Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = channel->id});
    }
}

COLD static void read_indirectly(Broker *broker, Channel *channel, const Frame *frame) {
    if (channel->state != CHANNEL_OPEN) {
        read_after_close(broker, channel, frame);
        return;
    }
    timeout_tick_wake(broker, channel);
    broker->reading = frame->method;
    if (!transaction_takes(broker, channel, frame)) {
        read_other_method(broker, channel, frame);
    }
}

static void read_frame(Broker *broker, const Frame *frame) {
    Channel *channel = channel_at(broker, frame->channel);
    if (!channel->reads_directly) {
        read_indirectly(broker, channel, frame);
        return;
    }
    timeout_tick_wake(broker, channel);
    if (frame->method == METHOD_BASIC_PUBLISH) {
        on_basic_publish(broker, channel, frame);
    } else if (frame->method == METHOD_BASIC_ACK) {
        on_basic_ack(broker, channel, frame);
    } else {
        read_other_method(broker, channel, frame);
    }
}

/* During the memory alarm, a connection is read up to its next publish. After that nothing is read,
 * not even acks. Returns whether the connection is now blocked. */
static bool blocks(Broker *broker, Connection *connection, const Frame *frame) {
    if (broker->alarm_on && frame->method == METHOD_BASIC_PUBLISH && connection->open &&
        !connection->blocked) {
        connection->blocked = true;
        connection->control_channel = frame->channel;
        ring_push(&broker->blocked, channel_at(broker, frame->channel)->connection);
        output_send(broker, &(Frame){METHOD_CONNECTION_BLOCKED, frame->channel,
                                     .reply.reply_text = "low on memory"});
    }
    return connection->blocked;
}

COLD static bool leave_unread(Broker *broker, const Frame *frame) {
    Connection *connection = connection_at(broker, channel_at(broker, frame->channel)->connection);
    if (!blocks(broker, connection, frame)) {
        return false;
    }
    broker->unread_publishes += frame->method == METHOD_BASIC_PUBLISH;
    ring_push(&connection->unread, *frame);
    output_add_notice(broker, NOTICE_UNREAD, NO_ID(QueueId), frame->channel);
    return true;
}

/* Between calls, a connection is blocked only while the alarm is on. */
void reader_receive_frame(Broker *broker, const Frame *frame) {
    if (!broker->alarm_on || !leave_unread(broker, frame)) {
        read_frame(broker, frame);
    }
}

void deferred_actions_run(Broker *broker) {
    const uint64_t most =
        MAX_CHAINED_DEATHS + (uint64_t)CHAINED_DEATHS_EACH * broker->deferred_actions.count;
    for (uint64_t deaths = 0; broker->deferred_actions.count > 0;) {
        const DeferredAction deferred = *ring_front(&broker->deferred_actions);
        ring_drop_front(&broker->deferred_actions);
        if (deferred.kind == DEFERRED_DEAD_LETTER) {
            broker->hit_dead_letter_limit |= ++deaths > most;
            dead_letter_send(broker, &deferred);
        } else {
            quorum_auto_ack(broker, consumer_at(broker, deferred.subject), deferred.count);
        }
    }
}

/* Unread frames are still in the sockets, so they do not count toward the memory limit. */
static void finish_step(Broker *broker) {
    if (broker->deferred_actions.count > 0) {
        deferred_actions_run(broker);
    }
    const uint32_t limit = broker->config.memory_limit;
    const bool on = broker->alarm_forced || (limit > 0 && broker->copies > limit);
    if (on != broker->alarm_on) {
        broker->alarm_on = on;
        output_add_notice(broker, on ? NOTICE_ALARM_ON : NOTICE_ALARM_OFF, NO_ID(QueueId),
                          NO_ID(ChannelId));
    }
}

COLD static void resume_reading(Broker *broker, Connection *connection) {
    connection->blocked = false;
    output_send(broker, &(Frame){.method = METHOD_CONNECTION_UNBLOCKED,
                                 .channel = connection->control_channel});
    while (connection->unread.count > 0 &&
           !blocks(broker, connection, ring_front(&connection->unread))) {
        const Frame frame = *ring_front(&connection->unread);
        ring_drop_front(&connection->unread);
        broker->unread_publishes -= frame.method == METHOD_BASIC_PUBLISH;
        read_frame(broker, &frame);
        finish_step(broker);
    }
}

void reader_finish_pending_work(Broker *broker) {
    finish_step(broker);
    while (!broker->alarm_on && broker->blocked.count > 0) {
        Connection *connection = connection_at(broker, *ring_front(&broker->blocked));
        ring_drop_front(&broker->blocked);
        resume_reading(broker, connection);
    }
}
