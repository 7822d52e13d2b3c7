/* The methods by which a channel asks for messages, and stops asking. */
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/methods/methods.h"
#include "broker/output.h"
#include "broker/queue/queue.h"

/* A channel has one kind of prefetch at a time. A per-consumer one removes the global limit. */
void on_basic_qos(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (request->prefetch_size != 0) {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "prefetch_size!=0 (%u)",
                     request->prefetch_size);
        return;
    }
    output_send_ok(broker, channel, request, METHOD_BASIC_QOS_OK, (OkReply){0});
    if (request->global && broker->traits->global_qos) {
        if (channel->global_prefetch_limit == 0) {
            channel->global_prefetch_used = sequence_map_count(&channel->tags);
        }
        channel->global_prefetch_limit = request->prefetch_count;
    } else {
        channel->prefetch = request->prefetch_count;
        channel->global_prefetch_limit = 0;
    }
    classic_resume_global_prefetch(broker, channel);
}

const Queue *direct_reply_queue(const Broker *broker, const Channel *channel) {
    return channel->reply_queue ? queue_find(broker, channel->reply_queue) : NULL;
}

/* RabbitMQ passes a direct reply straight to the channel. A queue that has one auto-ack consumer,
 * and goes away with it, does the same. Returns that queue, or NULL after closing the channel. */
static Queue *make_reply_queue(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (!request->no_ack || direct_reply_queue(broker, channel)) {
        channel_fail(broker, channel, PRECONDITION_FAILED,
                     request->no_ack ? "reply consumer already set"
                                     : "reply consumer cannot acknowledge");
        return NULL;
    }
    channel->reply_queue = generate_name(broker, DIRECT_REPLY_TO ".channel");
    queue_create(broker, &(MethodArguments){.queue = channel->reply_queue, .auto_delete = true},
                 QUEUE_CLASSIC, NO_ID(ConnectionId));
    return queue_find(broker, channel->reply_queue);
}

void on_basic_consume(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (consumer_find(broker, channel, request->consumer_tag, NULL)) {
        channel_fail(broker, channel, NOT_ALLOWED, "attempt to reuse consumer tag '%s'",
                     request->consumer_tag);
        return;
    }
    const bool direct_reply = strcmp(request->queue, DIRECT_REPLY_TO) == 0;
    Queue *queue = direct_reply ? make_reply_queue(broker, channel, request)
                                : queue_for_method(broker, channel, request->queue);
    if (!queue) {
        return;
    }
    if (!direct_reply && is_reply_address(queue->name)) {
        channel_fail(broker, channel, PRECONDITION_FAILED,
                     "only creator channel may consume from " QUEUE_NAME_FORMAT, queue->name);
        return;
    }
    MethodArguments resolved = *request;
    if (direct_reply) {
        resolved.exclusive = true;
        resolved.arguments = (Table){0};
    }
    Text why = {0};
    if (consumer_arguments_valid(broker->config.version, queue->type, queue->name,
                                 resolved.arguments, &why)) {
        if (*resolved.consumer_tag == '\0') {
            resolved.consumer_tag = generate_name(broker, "amq.ctag");
        }
        queue->operations->subscribe(broker, queue, channel, &resolved);
    } else {
        channel_fail(broker, channel, PRECONDITION_FAILED, "%s", text_string(&why));
    }
    array_free(&why);
}

void on_basic_get(Broker *broker, Channel *channel, const MethodArguments *request) {
    Queue *queue = queue_for_method(broker, channel, request->queue);
    if (!queue) {
        return;
    }
    if (is_reply_address(queue->name)) {
        channel_fail(broker, channel, NOT_IMPLEMENTED,
                     "basic.get not supported by volatile " QUEUE_NAME_FORMAT, queue->name);
        return;
    }
    const uint32_t position = broker->output.frames.count;
    const uint32_t ready = queue->backlog.count;
    queue->operations->get(broker, queue, channel, request->no_ack);
    if (channel->gets_replies && position < broker->output.frames.count &&
        broker->output.frames.items[position].method == METHOD_BASIC_GET_OK) {
        broker->output.frames.items[position].delivery.message_count = ready - 1;
    }
}

/* Nothing is requeued, and an unknown tag is no error. A client's cancel-ok cancels too. */
void on_basic_cancel(Broker *broker, Channel *channel, const Frame *frame) {
    if (frame->method == METHOD_BASIC_CANCEL && !frame->cancel_no_wait) {
        output_send(broker, &(Frame){METHOD_BASIC_CANCEL_OK, channel->id,
                                     .consumer_tag = frame->consumer_tag});
    }
    BrokerConsumer *consumer = consumer_find(broker, channel, frame->consumer_tag, NULL);
    if (consumer) {
        Queue *queue = queue_at(broker, consumer->queue);
        queue->operations->cancel(broker, queue, consumer);
    }
}
