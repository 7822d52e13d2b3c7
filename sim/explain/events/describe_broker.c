/* Events in the broker: a frame arrives, a timer fires, a connection is found dead. */
#include <inttypes.h>

#include "explain/events/event_writer.h"

/* A frame arrives */

static const EventRecord *find_error(const EventWriter *t) {
    const EventRecord *close = find_frame(t, RECORD_BROKER_SENT, METHOD_CHANNEL_CLOSE);
    return close ? close : find_frame(t, RECORD_BROKER_SENT, METHOD_CONNECTION_CLOSE);
}

static void tell_error(const EventWriter *t, const EventRecord *close) {
    const TextSubject subject = text_subject_of_record(t->world, close);
    const CloseReply reply = close->frame.reply;
    raise_tone(t, TONE_HARM);
    text_add_about(t->what, &subject, "The broker closes {client}'s %s: %u, %s",
                   close->frame.method == METHOD_CHANNEL_CLOSE ? "channel" : "connection",
                   reply.reply_code, error_summary(reply));
}

static void tell_unroutable(const EventWriter *t) {
    raise_tone(t, TONE_HARM);
    text_add_about(t->what, &t->subject, "No queue matches {message}");
    if (find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_RETURN)) {
        text_add_about(t->why, &t->subject,
                       "It is mandatory, so the broker returns it to {client}.");
    } else {
        text_add(t->why, "It is not mandatory, so the broker drops it without an error.");
    }
    if (find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_ACK)) {
        text_add(t->why, " It is confirmed all the same.");
    }
}

/* A refusal undoes nothing: other queues keep their copies, and so may a dead-letter queue. */
static void tell_copies_kept(const EventWriter *t) {
    TextSubject kept = text_subject_new(t->world);
    kept.count = 0;
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record_is_notice(record, NOTICE_ENQUEUED) &&
            id_equal(record->message, t->lead->message) && kept.count++ == 0) {
            kept.queue = record->notice.queue;
        }
    }
    if (kept.count > 0) {
        text_add_sentence_about(t->why, &kept,
                                "A copy arrives in {queue}{| and elsewhere} all the same.");
    }
}

static void tell_refused(const EventWriter *t, const NoticeGroup *refused) {
    raise_tone(t, TONE_HARM);
    if (!id_valid(refused->subject.queue)) {
        text_add_about(t->what, &t->subject, "The broker discards {message}");
        text_add_about(t->why, &t->subject, "It has closed {client}'s channel.");
        return;
    }
    TextSubject subject = refused->subject;
    subject.count = 1;
    text_add_about(t->what, &subject, "{queue} is full, and refuses {message}");
    text_add_about(t->why, &t->subject,
                   find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_NACK)
                       ? "The broker tells {client} with a nack."
                       : "Only a publisher confirm could tell {client}.");
    tell_copies_kept(t);
}

static void tell_enqueued(const EventWriter *t, NoticeGroup enqueued) {
    const NoticeGroup delivered = find_notice_group(t, NOTICE_DELIVERED);
    const bool auto_acked = find_notice(t, NOTICE_AUTO_ACKED);
    const bool alone = !find_notice(t, NOTICE_DROPPED) && !find_notice(t, NOTICE_DEAD_LETTERED);
    if (alone && enqueued.subject.count > 1) {
        text_add_about(t->what, &t->subject, "{Message} arrives in %" PRIu64 " queues",
                       enqueued.subject.count);
        add_general_rule(t, "Each copy is delivered and acked on its own.");
        describe_alarm(t);
        return;
    }
    enqueued.subject.count = 1;
    text_add_about(t->what, &enqueued.subject, "{Message} arrives in {queue}");
    if (alone && delivered.notice && id_equal(delivered.subject.message, t->subject.message)) {
        text_add_about(t->what, &delivered.subject, ", which sends it to {client}");
        add_general_rule(t, "It is Unacked now: the queue keeps a copy until the ack.");
        describe_alarm(t);
        return;
    }
    if (alone && !delivered.notice && !auto_acked) {
        add_general_rule(t, "It waits as Ready: no consumer can take it now.");
    }
    describe_queue_changes(t);
}

static void tell_unread(const EventWriter *t) {
    raise_tone(t, TONE_WARNING);
    text_add(t->what, "The broker leaves the ");
    add_frame(t->what, t->world, t->lead, 1);
    text_add(t->what, " unread");
    text_add_about(t->why, &t->subject, "The memory alarm blocks {client}'s whole connection.");
}

static void tell_publish(const EventWriter *t) {
    const NoticeGroup refused = find_notice_group(t, NOTICE_REFUSED);
    const NoticeGroup enqueued = find_notice_group(t, NOTICE_ENQUEUED);
    if (find_notice(t, NOTICE_UNROUTABLE)) {
        tell_unroutable(t);
    } else if (refused.notice) {
        tell_refused(t, &refused);
        describe_queue_changes(t);
    } else {
        tell_enqueued(t, enqueued);
    }
}

static void tell_no_effect(const EventWriter *t) {
    raise_tone(t, TONE_WARNING);
    text_add_about(t->what, &t->subject, "{client}'s %s of tag %" PRIu64 " settles nothing",
                   method_name(t->lead->frame.method), t->lead->frame.settlement.delivery_tag);
    text_add(t->why, "Either the broker has closed that channel, or the queue has taken the "
                     "message back or no longer has it.");
}

static void tell_ack(const EventWriter *t) {
    const NoticeGroup acked = find_notice_group(t, NOTICE_ACKED);
    if (!acked.notice) {
        tell_no_effect(t);
        return;
    }
    describe_acks(t);
    if (acked.subject.count == 1 && id_valid(t->subject.message) &&
        !id_equal(acked.subject.message, t->subject.message)) {
        raise_tone(t, TONE_HARM);
        text_add_about(t->why, &t->subject,
                       "The ack was meant for {message}, but a tag is only a number.");
    } else if (t->why->count == 0) {
        add_general_rule(t, find_notice(t, NOTICE_DELIVERED)
                                ? ""
                                : "Only now does the broker let go of its copy.");
    }
    describe_queue_changes(t);
}

static void tell_nack(const EventWriter *t) {
    describe_removals(t);
    if (t->what->count == 0) {
        tell_no_effect(t);
    }
    describe_deliveries(t);
}

static void tell_request(const EventWriter *t) {
    const Frame *frame = &t->lead->frame;
    const TextSubject *subject = &t->subject;
    switch (frame->method) {
    case METHOD_BASIC_CONSUME:
        text_add_about(t->what, subject, "{client} is now a consumer of %s", frame->request->queue);
        break;
    case METHOD_BASIC_QOS:
        text_add_about(t->what, subject, "{client}'s basic.qos reaches the broker: prefetch %u%s",
                       frame->request->prefetch_count, frame->request->global ? ", global" : "");
        break;
    case METHOD_BASIC_CANCEL:
        text_add_about(t->what, subject, "The broker ends {client}'s subscription");
        text_add(t->why, "A cancel requeues nothing: what it holds can still be acked.");
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        text_add_about(t->what, subject, "The broker closes {client}'s %s, as asked",
                       frame->method == METHOD_CHANNEL_CLOSE ? "channel" : "connection");
        break;
    case METHOD_QUEUE_DECLARE:
        text_add_about(t->what, subject, "{client}'s declaration of %s arrives",
                       frame->request->queue);
        break;
    default:
        text_add_about(t->what, subject, "{client}'s %s reaches the broker",
                       method_name(frame->method));
        break;
    }
    describe_queue_changes(t);
}

/* On an open channel, these always lead to something. */
static bool is_ignored(const EventWriter *t, Method method) {
    return t->records.count == 1 &&
           (method == METHOD_BASIC_CONSUME || method == METHOD_BASIC_GET ||
            method == METHOD_BASIC_CANCEL || method == METHOD_CHANNEL_CLOSE);
}

void describe_broker_received(const EventWriter *t) {
    const EventRecord *error = find_error(t);
    const Method method = t->lead->frame.method;
    if (error) {
        tell_error(t, error);
        text_format(t->why, "%s.", error->frame.reply.reply_text);
        describe_queue_changes(t);
    } else if (find_notice(t, NOTICE_UNREAD)) {
        tell_unread(t);
    } else if (is_ignored(t, method)) {
        text_add_about(t->what, &t->subject, "The broker ignores {client}'s %s",
                       method_name(method));
        text_add(t->why, "It has already closed that channel.");
    } else if (method == METHOD_BASIC_PUBLISH) {
        tell_publish(t);
    } else if (method == METHOD_BASIC_ACK) {
        tell_ack(t);
    } else if (method == METHOD_BASIC_NACK || method == METHOD_BASIC_REJECT) {
        tell_nack(t);
    } else {
        tell_request(t);
    }
}

/* A timer fires */

static void tell_timeout(const EventWriter *t, const EventRecord *timed_out) {
    const TextSubject subject = text_subject_of_record(t->world, timed_out);
    const EventRecord *error = find_error(t);
    if (error) {
        tell_error(t, error);
        text_add_about(t->why, &subject,
                       "{Message} was unacked for too long, and the whole channel pays.");
    } else {
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, &subject, "{client}'s ack of {message} is overdue");
        text_add(t->why, "The broker cancels the consumer, and leaves its channel open.");
    }
}

void describe_broker_notice(const EventWriter *t) {
    const EventRecord *timed_out = find_notice(t, NOTICE_TIMED_OUT);
    const EventRecord *checked = find_notice(t, NOTICE_TIMEOUT_CHECKED);
    const EventRecord *deleted = find_notice(t, NOTICE_QUEUE_DELETED);
    if (timed_out) {
        tell_timeout(t, timed_out);
    } else if (checked) {
        text_add_about(t->what, &t->subject,
                       "The broker checks {client}'s channel for overdue acks");
        add_general_rule(t, "Its oldest delivery is still within the timeout.");
    } else if (deleted) {
        const TextSubject subject = text_subject_of_record(t->world, deleted);
        raise_tone(t, TONE_WARNING);
        text_add_about(t->what, &subject, "{queue} has gone unused for too long, and is deleted");
    } else if (t->lead->kind == RECORD_BROKER_SENT && t->lead->frame.method == METHOD_BASIC_ACK) {
        text_add_about(t->what, &t->subject, "The broker sends {client} a confirm");
        text_add(t->why, "The write has reached the disk.");
    }
    describe_queue_changes(t);
    if (t->what->count == 0) {
        text_add(t->what, "A timer fires in the broker");
    }
}

/* The record names only one of the clients on a shared connection. */
static void tell_sharing(const EventWriter *t) {
    const char *connection = client_connection(world_scenario(t->world), t->lead->client);
    if (connection) {
        text_format(t->why, "That ends every channel on the connection %s.", connection);
    }
}

void describe_broker_lost_client(const EventWriter *t) {
    raise_tone(t, TONE_WARNING);
    if (t->lead->loss == DISCONNECT_HEARTBEAT) {
        raise_tone(t, TONE_HARM);
        text_add_about(t->what, &t->subject,
                       "The broker drops {client}: its heartbeats have stopped");
    } else {
        text_add_about(t->what, &t->subject, "The broker sees {client}'s socket close");
    }
    tell_sharing(t);
    describe_lost_frames(t);
    describe_queue_changes(t);
}
