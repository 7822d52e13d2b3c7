#include "broker/outbox.h"

Frame *outbox_draft(Broker *broker, const Channel *channel) {
    array_reserve(&broker->outbox.frames, broker->outbox.frames.count + 1);
    Frame *frame = &broker->outbox.frames.items[broker->outbox.frames.count];
    broker->outbox.frames.count += connection_at(broker, channel->connection)->open;
    frame->channel = channel->id;
    return frame;
}

void outbox_send(Broker *broker, const Frame *frame) {
    *outbox_draft(broker, channel_at(broker, frame->channel)) = *frame;
}

Notice *outbox_note(Broker *broker, NoticeKind kind, QueueId queue, ChannelId channel) {
    array_reserve(&broker->outbox.notices, broker->outbox.notices.count + 1);
    Notice *notice = &broker->outbox.notices.items[broker->outbox.notices.count++];
    *notice = (Notice){.kind = kind, .message.id = {NO_INDEX}, .queue = queue, .channel = channel};
    return notice;
}

Notice *outbox_note_copy(Broker *broker, NoticeKind kind, const Queue *queue, const Taken *taken,
                         Reason reason) {
    broker->copies -= kind >= NOTICE_ACKED && kind <= NOTICE_DROPPED;
    Notice *notice = outbox_note(broker, kind, queue->id, taken->channel);
    notice->reason = reason;
    notice->message = taken->entry.message;
    notice->delivery_tag = taken->delivery_tag;
    notice->from = taken->from;
    notice->redelivered = taken->entry.redelivered;
    return notice;
}

void outbox_note_refusal(Broker *broker, const Frame *publish, Reason reason) {
    Notice *notice = outbox_note(broker, NOTICE_REFUSED, NO_ID(QueueId), publish->channel);
    notice->reason = reason;
    notice->message = publish->publish.message;
    notice->ends_publish = true;
}
