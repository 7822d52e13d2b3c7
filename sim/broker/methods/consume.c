/* The methods by which a channel asks for messages, and stops asking. */
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/methods/methods.h"
#include "broker/outbox.h"
#include "broker/queue/queue.h"

/* A channel has one kind of prefetch at a time. A per-consumer one removes the global limit. */
void on_basic_qos(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (request->prefetch_size != 0) {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "prefetch_size!=0 (%u)",
                     request->prefetch_size);
        return;
    }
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

void on_basic_consume(Broker *broker, Channel *channel, const MethodArguments *request) {
    if (consumer_find(broker, channel, request->consumer_tag, NULL)) {
        channel_fail(broker, channel, NOT_ALLOWED, "attempt to reuse consumer tag '%s'",
                     request->consumer_tag);
        return;
    }
    Queue *queue = queue_for_method(broker, channel, request->queue);
    if (!queue) {
        return;
    }
    Text why = {0};
    if (consumer_arguments_valid(broker->config.version, queue->type, queue->name,
                                 request->arguments, &why)) {
        MethodArguments resolved = *request;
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
    if (queue) {
        queue->operations->get(broker, queue, channel, request->no_ack);
    }
}

/* Nothing is requeued, and an unknown tag is no error. A client's cancel-ok cancels too. */
void on_basic_cancel(Broker *broker, Channel *channel, const Frame *frame) {
    if (frame->method == METHOD_BASIC_CANCEL) {
        outbox_send(broker, &(Frame){METHOD_BASIC_CANCEL_OK, channel->id,
                                     .consumer_tag = frame->consumer_tag});
    }
    BrokerConsumer *consumer = consumer_find(broker, channel, frame->consumer_tag, NULL);
    if (consumer) {
        Queue *queue = queue_at(broker, consumer->queue);
        queue->operations->cancel(broker, queue, consumer);
    }
}
