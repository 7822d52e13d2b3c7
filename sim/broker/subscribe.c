/* The methods by which a channel asks for messages, and stops asking. */
#include "broker/classic.h"
#include "broker/close.h"
#include "broker/consumer.h"
#include "broker/methods.h"
#include "broker/outbox.h"
#include "broker/queue.h"

/* A channel has one kind of prefetch at a time: setting a consumer's removes the global window. */
void on_basic_qos(Broker *broker, Channel *channel, const Request *request) {
    if (request->prefetch_size != 0) {
        channel_fail(broker, channel, NOT_IMPLEMENTED, "prefetch_size!=0 (%u)",
                     request->prefetch_size);
        return;
    }
    if (request->global && broker->traits->global_qos) {
        if (channel->window == 0) {
            channel->window_used = series_count(&channel->tags);
        }
        channel->window = request->prefetch_count;
    } else {
        channel->prefetch = request->prefetch_count;
        channel->window = 0;
    }
    classic_reopen_window(broker, channel);
}

static Consumer *find_subscription(const Broker *broker, const Channel *channel, const char *tag) {
    const List *namesakes = consumers_named(channel, tag);
    CONSUMERS_EACH (consumer, broker, namesakes, of_namesakes) {
        if (consumer_live(consumer)) {
            return consumer;
        }
    }
    return NULL;
}

void on_basic_consume(Broker *broker, Channel *channel, const Request *request) {
    if (find_subscription(broker, channel, request->consumer_tag)) {
        channel_fail(broker, channel, NOT_ALLOWED, "attempt to reuse consumer tag '%s'",
                     request->consumer_tag);
        return;
    }
    Queue *queue = queue_for_method(broker, channel, request->queue);
    if (!queue) {
        return;
    }
    Text why = {0};
    if (consumer_keys_valid(broker->config.version, queue->type, queue->name, request->arguments,
                            &why)) {
        Request meant = *request;
        if (*meant.consumer_tag == '\0') {
            meant.consumer_tag = make_up_name(broker, "amq.ctag");
        }
        queue->kind->subscribe(broker, queue, channel, &meant);
    } else {
        channel_fail(broker, channel, PRECONDITION_FAILED, "%s", text_string(&why));
    }
    array_free(&why);
}

void on_basic_get(Broker *broker, Channel *channel, const Request *request) {
    Queue *queue = queue_for_method(broker, channel, request->queue);
    if (queue) {
        queue->kind->get(broker, queue, channel, request->no_ack);
    }
}

/* Nothing is requeued, and an unknown tag is no error. A client's cancel-ok cancels too. */
void on_basic_cancel(Broker *broker, Channel *channel, const Frame *frame) {
    if (frame->method == METHOD_BASIC_CANCEL) {
        outbox_send(broker, &(Frame){METHOD_BASIC_CANCEL_OK, channel->id,
                                     .consumer_tag = frame->consumer_tag});
    }
    Consumer *consumer = find_subscription(broker, channel, frame->consumer_tag);
    if (consumer) {
        Queue *queue = queue_at(broker, consumer->queue);
        queue->kind->cancel(broker, queue, consumer);
    }
}
