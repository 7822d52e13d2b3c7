#include "broker/output.h"

Frame *output_reserve_frame(Broker *broker, ChannelId channel, bool is_sent) {
    array_make_room(&broker->output.frames);
    Frame *frame = &broker->output.frames.items[broker->output.frames.count];
    broker->output.frames.count += is_sent;
    frame->channel = channel;
    return frame;
}

void output_send(Broker *broker, const Frame *frame) {
    const ConnectionId connection = channel_at(broker, frame->channel)->connection;
    *output_reserve_frame(broker, frame->channel, connection_at(broker, connection)->open) = *frame;
}

void output_send_ok(Broker *broker, const Channel *channel, const MethodArguments *request,
                    Method method, OkReply ok) {
    if (channel->gets_replies && channel->state == CHANNEL_OPEN && !(request && request->no_wait)) {
        output_send(broker, &(Frame){method, channel->id, .ok = ok});
    }
}

Notice *output_add_notice(Broker *broker, NoticeKind kind, QueueId queue, ChannelId channel) {
    Notice *notice = array_add(&broker->output.notices);
    notice->kind = kind;
    notice->reason = REASON_NONE;
    notice->message = (Message){.id = {NO_INDEX}};
    notice->delivery_tag = 0;
    notice->queue = queue;
    notice->channel = channel;
    notice->from = COPY_READY;
    notice->ends_publish = notice->redelivered = notice->dead_lettered = false;
    notice->dead_end = DEAD_LETTER_NO_ROUTE;
    return notice;
}

Notice *output_add_copy_notice(Broker *broker, NoticeKind kind, const Queue *queue,
                               const RemovedCopy *removed, MoveReason reason) {
    broker->copies -= kind >= NOTICE_ACKED && kind <= NOTICE_DROPPED;
    Notice *notice = output_add_notice(broker, kind, queue->id, removed->channel);
    notice->reason = reason;
    notice->message = removed->entry.message;
    notice->delivery_tag = removed->delivery_tag;
    notice->from = removed->from;
    notice->redelivered = removed->entry.redelivered;
    return notice;
}

void output_add_refusal_notice(Broker *broker, const Frame *publish, MoveReason reason) {
    Notice *notice = output_add_notice(broker, NOTICE_REFUSED, NO_ID(QueueId), publish->channel);
    notice->reason = reason;
    notice->message = publish->publish.message;
    notice->ends_publish = true;
}
