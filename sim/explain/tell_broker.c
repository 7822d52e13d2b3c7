/* Events in the broker: a frame arrives, a timer fires, a connection is found dead. */
#include <inttypes.h>

#include "explain/telling.h"

/* A frame arrives */

static const Record *find_error(const Telling *t) {
    const Record *close = find_frame(t, RECORD_BROKER_SENT, METHOD_CHANNEL_CLOSE);
    return close ? close : find_frame(t, RECORD_BROKER_SENT, METHOD_CONNECTION_CLOSE);
}

static void tell_error(const Telling *t, const Record *close) {
    const Subject subject = subject_of(t->world, close);
    const Reply reply = close->frame.reply;
    raise_tone(t, TONE_HARM);
    say(t->what, &subject, "The broker closes {client}'s %s: %u, %s",
        close->frame.method == METHOD_CHANNEL_CLOSE ? "channel" : "connection", reply.reply_code,
        error_gist(reply));
}

static void tell_unroutable(const Telling *t) {
    raise_tone(t, TONE_HARM);
    say(t->what, &t->subject, "No queue matches {message}");
    if (find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_RETURN)) {
        say(t->why, &t->subject, "It is mandatory, so the broker returns it to {client}.");
    } else {
        text_add(t->why, "It is not mandatory, so the broker drops it without an error.");
    }
    if (find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_ACK)) {
        text_add(t->why, " It is confirmed all the same.");
    }
}

/* A refusal undoes nothing: other queues keep their copies, and so may a dead-letter queue. */
static void tell_copies_kept(const Telling *t) {
    Subject kept = subject_in(t->world);
    kept.count = 0;
    ARRAY_EACH (const Record, record, &t->records) {
        if (record_is_notice(record, NOTICE_ENQUEUED) &&
            id_equal(record->message, t->lead->message) && kept.count++ == 0) {
            kept.queue = record->notice.queue;
        }
    }
    if (kept.count > 0) {
        say_next(t->why, &kept, "A copy arrives in {queue}{| and elsewhere} all the same.");
    }
}

static void tell_refused(const Telling *t, const Moves *refused) {
    raise_tone(t, TONE_HARM);
    if (!id_valid(refused->subject.queue)) {
        say(t->what, &t->subject, "The broker discards {message}");
        say(t->why, &t->subject, "It has closed {client}'s channel.");
        return;
    }
    Subject subject = refused->subject;
    subject.count = 1;
    say(t->what, &subject, "{queue} is full, and refuses {message}");
    say(t->why, &t->subject,
        find_frame(t, RECORD_BROKER_SENT, METHOD_BASIC_NACK)
            ? "The broker tells {client} with a nack."
            : "Only a publisher confirm could tell {client}.");
    tell_copies_kept(t);
}

static void tell_enqueued(const Telling *t, Moves enqueued) {
    const Moves delivered = find_moves(t, NOTICE_DELIVERED);
    const bool auto_acked = find_notice(t, NOTICE_AUTO_ACKED);
    const bool alone = !find_notice(t, NOTICE_DROPPED) && !find_notice(t, NOTICE_DEAD_LETTERED);
    if (alone && enqueued.subject.count > 1) {
        say(t->what, &t->subject, "{Message} arrives in %" PRIu64 " queues",
            enqueued.subject.count);
        state_rule(t, "Each copy is delivered and acked on its own.");
        tell_alarm(t);
        return;
    }
    enqueued.subject.count = 1;
    say(t->what, &enqueued.subject, "{Message} arrives in {queue}");
    if (alone && delivered.notice && id_equal(delivered.subject.message, t->subject.message)) {
        say(t->what, &delivered.subject, ", which sends it to {client}");
        state_rule(t, "It is Unacked now: the queue keeps a copy until the ack.");
        tell_alarm(t);
        return;
    }
    if (alone && !delivered.notice && !auto_acked) {
        state_rule(t, "It waits as Ready: no consumer can take it now.");
    }
    tell_moves(t);
}

static void tell_unread(const Telling *t) {
    raise_tone(t, TONE_WARNING);
    text_add(t->what, "The broker leaves the ");
    add_frame(t->what, t->world, t->lead, 1);
    text_add(t->what, " unread");
    say(t->why, &t->subject, "The memory alarm blocks {client}'s whole connection.");
}

static void tell_publish(const Telling *t) {
    const Moves refused = find_moves(t, NOTICE_REFUSED);
    const Moves enqueued = find_moves(t, NOTICE_ENQUEUED);
    if (find_notice(t, NOTICE_UNROUTABLE)) {
        tell_unroutable(t);
    } else if (refused.notice) {
        tell_refused(t, &refused);
        tell_moves(t);
    } else {
        tell_enqueued(t, enqueued);
    }
}

static void tell_no_effect(const Telling *t) {
    raise_tone(t, TONE_WARNING);
    say(t->what, &t->subject, "{client}'s %s of tag %" PRIu64 " settles nothing",
        method_name(t->lead->frame.method), t->lead->frame.settlement.delivery_tag);
    text_add(t->why, "Either the broker has closed that channel, or the queue has taken the "
                     "message back or no longer has it.");
}

static void tell_ack(const Telling *t) {
    const Moves acked = find_moves(t, NOTICE_ACKED);
    if (!acked.notice) {
        tell_no_effect(t);
        return;
    }
    tell_acks(t);
    if (acked.subject.count == 1 && id_valid(t->subject.message) &&
        !id_equal(acked.subject.message, t->subject.message)) {
        raise_tone(t, TONE_HARM);
        say(t->why, &t->subject, "The ack was meant for {message}, but a tag is only a number.");
    } else if (t->why->count == 0) {
        state_rule(t, find_notice(t, NOTICE_DELIVERED)
                          ? ""
                          : "Only now does the broker let go of its copy.");
    }
    tell_moves(t);
}

static void tell_nack(const Telling *t) {
    tell_removals(t);
    if (t->what->count == 0) {
        tell_no_effect(t);
    }
    tell_deliveries(t);
}

static void tell_request(const Telling *t) {
    const Frame *frame = &t->lead->frame;
    const Subject *subject = &t->subject;
    switch (frame->method) {
    case METHOD_BASIC_CONSUME:
        say(t->what, subject, "{client} is now a consumer of %s", frame->request->queue);
        break;
    case METHOD_BASIC_QOS:
        say(t->what, subject, "{client}'s basic.qos reaches the broker: prefetch %u%s",
            frame->request->prefetch_count, frame->request->global ? ", global" : "");
        break;
    case METHOD_BASIC_CANCEL:
        say(t->what, subject, "The broker ends {client}'s subscription");
        text_add(t->why, "A cancel requeues nothing: what it holds can still be acked.");
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        say(t->what, subject, "The broker closes {client}'s %s, as asked",
            frame->method == METHOD_CHANNEL_CLOSE ? "channel" : "connection");
        break;
    case METHOD_QUEUE_DECLARE:
        say(t->what, subject, "{client}'s declaration of %s arrives", frame->request->queue);
        break;
    default:
        say(t->what, subject, "{client}'s %s reaches the broker", method_name(frame->method));
        break;
    }
    tell_moves(t);
}

/* On an open channel, these always lead to something. */
static bool is_ignored(const Telling *t, Method method) {
    return t->records.count == 1 &&
           (method == METHOD_BASIC_CONSUME || method == METHOD_BASIC_GET ||
            method == METHOD_BASIC_CANCEL || method == METHOD_CHANNEL_CLOSE);
}

void tell_broker_received(const Telling *t) {
    const Record *error = find_error(t);
    const Method method = t->lead->frame.method;
    if (error) {
        tell_error(t, error);
        text_format(t->why, "%s.", error->frame.reply.reply_text);
        tell_moves(t);
    } else if (find_notice(t, NOTICE_UNREAD)) {
        tell_unread(t);
    } else if (is_ignored(t, method)) {
        say(t->what, &t->subject, "The broker ignores {client}'s %s", method_name(method));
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

static void tell_timeout(const Telling *t, const Record *timed_out) {
    const Subject subject = subject_of(t->world, timed_out);
    const Record *error = find_error(t);
    if (error) {
        tell_error(t, error);
        say(t->why, &subject, "{Message} was unacked for too long, and the whole channel pays.");
    } else {
        raise_tone(t, TONE_HARM);
        say(t->what, &subject, "{client}'s ack of {message} is overdue");
        text_add(t->why, "The broker cancels the consumer, and leaves its channel open.");
    }
}

void tell_broker_notice(const Telling *t) {
    const Record *timed_out = find_notice(t, NOTICE_TIMED_OUT);
    const Record *checked = find_notice(t, NOTICE_TIMEOUT_CHECKED);
    const Record *deleted = find_notice(t, NOTICE_QUEUE_DELETED);
    if (timed_out) {
        tell_timeout(t, timed_out);
    } else if (checked) {
        say(t->what, &t->subject, "The broker checks {client}'s channel for overdue acks");
        state_rule(t, "Its oldest delivery is still within the timeout.");
    } else if (deleted) {
        const Subject subject = subject_of(t->world, deleted);
        raise_tone(t, TONE_WARNING);
        say(t->what, &subject, "{queue} has gone unused for too long, and is deleted");
    } else if (t->lead->kind == RECORD_BROKER_SENT && t->lead->frame.method == METHOD_BASIC_ACK) {
        say(t->what, &t->subject, "The broker sends {client} a confirm");
        text_add(t->why, "The write has reached the disk.");
    }
    tell_moves(t);
    if (t->what->count == 0) {
        text_add(t->what, "A timer fires in the broker");
    }
}

/* The record names only one of the clients on a shared connection. */
static void tell_sharing(const Telling *t) {
    const char *connection = client_connection(world_scenario(t->world), t->lead->client);
    if (connection) {
        text_format(t->why, "That ends every channel on the connection %s.", connection);
    }
}

void tell_broker_lost_client(const Telling *t) {
    raise_tone(t, TONE_WARNING);
    if (t->lead->loss == LOSS_HEARTBEAT) {
        raise_tone(t, TONE_HARM);
        say(t->what, &t->subject, "The broker drops {client}: its heartbeats have stopped");
    } else {
        say(t->what, &t->subject, "The broker sees {client}'s socket close");
    }
    tell_sharing(t);
    tell_lost_frames(t);
    tell_moves(t);
}
