#include "broker/outbox.h"

void outbox_send(Broker *broker, const Frame *frame) {
    const ConnectionId connection = channel_at(broker, frame->channel)->connection;
    if (connection_at(broker, connection)->open) {
        array_push(&broker->outbox.frames, *frame);
    }
}

Notice *outbox_note(Broker *broker, NoticeKind kind, QueueId queue, ChannelId channel) {
    array_push(
        &broker->outbox.notices,
        (Notice){.kind = kind, .message.id = {NO_INDEX}, .queue = queue, .channel = channel});
    return array_last(&broker->outbox.notices);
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
