/* Events in the broker: a frame arrives, a timer fires, or a connection ends. */
#include "explain/events/event_writer.h"

/* A frame arrives */

static const EventRecord *find_error(const EventWriter *writer) {
    const EventRecord *close = find_frame(writer, RECORD_BROKER_SENT, METHOD_CHANNEL_CLOSE);
    return close ? close : find_frame(writer, RECORD_BROKER_SENT, METHOD_CONNECTION_CLOSE);
}

static void describe_error(const EventWriter *writer, const EventRecord *close) {
    const TextSubject subject = text_subject_of_record(writer->world, close);
    const CloseReply reply = close->frame.reply;
    raise_tone(writer, TONE_HARM);
    event_add_about(
        writer, &subject,
        close->frame.method == METHOD_CHANNEL_CLOSE ? EVENT_CLOSES_CHANNEL
                                                    : EVENT_CLOSES_CONNECTION,
        &(TextValues){.code = digits_of(reply.reply_code).text, .error = error_summary(reply)});
}

static void describe_unroutable(const EventWriter *writer) {
    const bool returned = find_frame(writer, RECORD_BROKER_SENT, METHOD_BASIC_RETURN);
    raise_tone(writer, TONE_HARM);
    event_add(writer, EVENT_UNROUTABLE, NULL);
    event_add(writer, returned ? EVENT_IS_RETURNED : EVENT_IS_NOT_RETURNED, NULL);
    if (find_frame(writer, RECORD_BROKER_SENT, METHOD_BASIC_ACK)) {
        event_add(writer, EVENT_STILL_CONFIRMED, NULL);
    }
}

/* When one queue refuses a message, other queues and a dead-letter queue can still get a copy. */
static void describe_kept_copies(const EventWriter *writer) {
    TextSubject kept = text_subject_with_count(writer->subject, 0);
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record_is_notice(record, NOTICE_ENQUEUED) &&
            id_equal(record->message, writer->lead->message) && kept.count++ == 0) {
            kept.queue = record->notice.queue;
        }
    }
    if (kept.count > 0) {
        event_add_about(writer, &kept, EVENT_COPY_STILL_ARRIVES, NULL);
    }
}

static void describe_refused(const EventWriter *writer, const NoticeGroup *refused) {
    raise_tone(writer, TONE_HARM);
    if (!id_valid(refused->subject.queue)) {
        event_add(writer, EVENT_DISCARDS, NULL);
        event_add(writer, EVENT_CHANNEL_ALREADY_CLOSED, NULL);
        return;
    }
    const bool nacked = find_frame(writer, RECORD_BROKER_SENT, METHOD_BASIC_NACK);
    event_add_about(writer, &refused->subject, EVENT_REFUSES, NULL);
    event_add(writer, nacked ? EVENT_SENDS_NACK : EVENT_SENDS_NO_NACK, NULL);
    describe_kept_copies(writer);
}

static void describe_enqueued(const EventWriter *writer) {
    NoticeGroup enqueued = find_notice_group(writer, NOTICE_ENQUEUED);
    const NoticeGroup delivered = find_notice_group(writer, NOTICE_DELIVERED);
    const bool removes_none =
        !find_notice(writer, NOTICE_DROPPED) && !find_notice(writer, NOTICE_DEAD_LETTERED);
    if (removes_none && enqueued.subject.count > 1) {
        event_add_counted(writer, EVENT_ARRIVES, enqueued.subject.count);
        event_add_rule(writer, EVENT_COPIES_ARE_SEPARATE, NULL);
        describe_alarm(writer);
        return;
    }
    if (removes_none && delivered.notice &&
        id_equal(delivered.subject.message, writer->subject.message)) {
        event_add_about(writer, &delivered.subject, EVENT_ARRIVES_AND_IS_SENT, NULL);
        event_add_rule(writer, EVENT_MEANING_OF_UNACKED, NULL);
        describe_alarm(writer);
        return;
    }
    enqueued.subject.count = 1;
    event_add_about(writer, &enqueued.subject, EVENT_ARRIVES, NULL);
    if (removes_none && !delivered.notice && !find_notice(writer, NOTICE_AUTO_ACKED)) {
        event_add_rule(writer, EVENT_MEANING_OF_READY, NULL);
    }
    describe_queue_changes(writer);
}

static void describe_unread(const EventWriter *writer) {
    raise_tone(writer, TONE_WARNING);
    event_add(writer,
              id_valid(writer->lead->message) ? EVENT_LEAVES_UNREAD : EVENT_LEAVES_OTHER_UNREAD,
              &(TextValues){.frame = frame_noun(writer->world, writer->lead)});
    event_add(writer, EVENT_ALARM_BLOCKS_CONNECTION, NULL);
}

static void describe_publish(const EventWriter *writer) {
    const NoticeGroup refused = find_notice_group(writer, NOTICE_REFUSED);
    if (find_notice(writer, NOTICE_UNROUTABLE)) {
        describe_unroutable(writer);
    } else if (refused.notice) {
        describe_refused(writer, &refused);
        describe_queue_changes(writer);
    } else {
        describe_enqueued(writer);
    }
}

static void describe_no_effect(const EventWriter *writer) {
    raise_tone(writer, TONE_WARNING);
    event_add(writer, EVENT_SETTLE_HAS_NO_EFFECT,
              &(TextValues){.frame = frame_noun(writer->world, writer->lead),
                            .tag = digits_of(writer->lead->frame.settlement.delivery_tag).text});
    event_add(writer, EVENT_WHY_NO_EFFECT, NULL);
}

static void describe_ack(const EventWriter *writer) {
    const NoticeGroup acked = find_notice_group(writer, NOTICE_ACKED);
    if (!acked.notice) {
        describe_no_effect(writer);
        return;
    }
    describe_acks(writer);
    if (acked.subject.count == 1 && id_valid(writer->subject.message) &&
        !id_equal(acked.subject.message, writer->subject.message)) {
        raise_tone(writer, TONE_HARM);
        event_add(writer, EVENT_ACKED_WRONG_MESSAGE, NULL);
    } else if (writer->text->why.count == 0 && !find_notice(writer, NOTICE_DELIVERED)) {
        event_add_rule(writer, EVENT_COPY_KEPT_UNTIL_NOW, NULL);
    }
    describe_queue_changes(writer);
}

static void describe_nack(const EventWriter *writer) {
    describe_removals(writer);
    if (writer->text->what.count == 0) {
        describe_no_effect(writer);
    }
    describe_deliveries(writer);
}

static void describe_request(const EventWriter *writer) {
    const Frame *frame = &writer->lead->frame;
    switch (frame->method) {
    case METHOD_BASIC_CONSUME:
        event_add(writer, EVENT_SUBSCRIBED, &(TextValues){.queue_name = frame->request->queue});
        break;
    case METHOD_BASIC_QOS:
        event_add_counted(writer,
                          frame->request->global ? EVENT_GLOBAL_QOS_ARRIVES : EVENT_QOS_ARRIVES,
                          frame->request->prefetch_count);
        break;
    case METHOD_BASIC_CANCEL:
        event_add(writer, EVENT_UNSUBSCRIBED, NULL);
        event_add(writer, EVENT_MEANING_OF_CANCEL, NULL);
        break;
    case METHOD_CHANNEL_CLOSE:
        event_add(writer, EVENT_CLOSES_CHANNEL_ON_REQUEST, NULL);
        break;
    case METHOD_CONNECTION_CLOSE:
        event_add(writer, EVENT_CLOSES_CONNECTION_ON_REQUEST, NULL);
        break;
    case METHOD_QUEUE_DECLARE:
        event_add(writer, EVENT_DECLARE_ARRIVES,
                  &(TextValues){.queue_name = frame->request->queue});
        break;
    default:
        event_add(writer, EVENT_FRAME_ARRIVES, &(TextValues){.method = method_name(frame->method)});
        break;
    }
    describe_queue_changes(writer);
}

/* On an open channel, each of these methods causes at least one more record. */
static bool is_ignored(const EventWriter *writer, Method method) {
    return writer->records.count == 1 &&
           (method == METHOD_BASIC_CONSUME || method == METHOD_BASIC_GET ||
            method == METHOD_BASIC_CANCEL || method == METHOD_CHANNEL_CLOSE);
}

void describe_broker_received(const EventWriter *writer) {
    const EventRecord *error = find_error(writer);
    const Method method = writer->lead->frame.method;
    if (error) {
        describe_error(writer, error);
        event_add(writer, EVENT_FULL_ERROR, &(TextValues){.text = error->frame.reply.reply_text});
        describe_queue_changes(writer);
    } else if (find_notice(writer, NOTICE_UNREAD)) {
        describe_unread(writer);
    } else if (is_ignored(writer, method)) {
        event_add(writer, EVENT_IGNORES_FRAME, &(TextValues){.method = method_name(method)});
        event_add(writer, EVENT_CHANNEL_ALREADY_CLOSED, NULL);
    } else if (method == METHOD_BASIC_PUBLISH) {
        describe_publish(writer);
    } else if (method == METHOD_BASIC_ACK) {
        describe_ack(writer);
    } else if (method == METHOD_BASIC_NACK || method == METHOD_BASIC_REJECT) {
        describe_nack(writer);
    } else {
        describe_request(writer);
    }
}

/* A timer fires */

static void describe_timeout(const EventWriter *writer, const EventRecord *timed_out) {
    const TextSubject subject = text_subject_of_record(writer->world, timed_out);
    const EventRecord *error = find_error(writer);
    if (error) {
        describe_error(writer, error);
        event_add_about(writer, &subject, EVENT_UNACKED_TOO_LONG, NULL);
    } else {
        raise_tone(writer, TONE_HARM);
        event_add_about(writer, &subject, EVENT_ACK_TIMES_OUT, NULL);
        event_add(writer, EVENT_TIMEOUT_CANCELS_CONSUMER, NULL);
    }
}

void describe_broker_notice(const EventWriter *writer) {
    const EventRecord *lead = writer->lead;
    const EventRecord *timed_out = find_notice(writer, NOTICE_TIMED_OUT);
    const EventRecord *deleted = find_notice(writer, NOTICE_QUEUE_DELETED);
    if (timed_out) {
        describe_timeout(writer, timed_out);
    } else if (find_notice(writer, NOTICE_TIMEOUT_CHECKED)) {
        event_add(writer, EVENT_CHECKS_TIMEOUT, NULL);
        event_add_rule(writer, EVENT_WITHIN_TIMEOUT, NULL);
    } else if (deleted) {
        const TextSubject subject = text_subject_of_record(writer->world, deleted);
        raise_tone(writer, TONE_WARNING);
        event_add_about(writer, &subject, EVENT_DELETES_UNUSED_QUEUE, NULL);
    } else if (lead->kind == RECORD_BROKER_SENT && lead->frame.method == METHOD_BASIC_ACK) {
        event_add(writer, EVENT_SENDS_CONFIRM, NULL);
        event_add(writer, EVENT_WRITTEN_TO_DISK, NULL);
    }
    describe_acks(writer);
    describe_queue_changes(writer);
    if (writer->text->what.count == 0) {
        event_add(writer, EVENT_TIMER_FIRES, NULL);
    }
}

void describe_broker_lost_client(const EventWriter *writer) {
    const bool silent = writer->lead->loss == DISCONNECT_HEARTBEAT;
    raise_tone(writer, silent ? TONE_HARM : TONE_WARNING);
    event_add(writer, silent ? EVENT_MISSES_HEARTBEATS : EVENT_SEES_CONNECTION_END, NULL);
    /* The record names only one of the clients on a shared connection. */
    const char *connection = client_connection(writer->subject.scenario, writer->lead->client);
    if (connection) {
        event_add(writer, EVENT_ENDS_SHARED_CHANNELS, &(TextValues){.connection = connection});
    }
    describe_lost_frames(writer);
    describe_queue_changes(writer);
}
