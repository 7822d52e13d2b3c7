/* Events in the broker: a frame arrives, a timer fires, a connection is found dead. */
#include <inttypes.h>

#include "explain/telling.h"

/* The event's notices of one kind. */
typedef struct {
    const Notice *notice; /* the first; NULL if there is none */
    Subject subject;      /* of the first, and counting them all */
    bool one_client;
} Moves;

static Moves find_moves(const Telling *t, NoticeKind kind) {
    Moves moves = {.one_client = true};
    ARRAY_EACH (const Record, record, &t->records) {
        if (record->kind != RECORD_NOTICE || record->notice.kind != kind) {
            continue;
        }
        if (moves.notice) {
            moves.subject.count++;
            moves.one_client &= id_equal(record->client, moves.subject.client);
        } else {
            moves.notice = &record->notice;
            moves.subject = subject_of(t->world, record);
        }
    }
    return moves;
}

/* Where the first dead letter went: its enqueue is the next to be told. */
static Subject dead_letter_target(const Telling *t) {
    const Record *end = t->records.items + t->records.count;
    for (const Record *record = find_notice(t, NOTICE_DEAD_LETTERED); record < end; record++) {
        if (record->kind == RECORD_NOTICE && record->notice.kind == NOTICE_ENQUEUED) {
            return subject_of(t->world, record);
        }
    }
    return subject_in(t->world);
}

static const char *why_dropped(const Notice *notice) {
    if (notice->dead_lettered) {
        return dead_end_sentence(notice->dead_end);
    }
    if (reason_dead_letters(notice->reason)) {
        return "It has no dead-letter exchange.";
    }
    return notice->reason == REASON_RESTART
               ? "Only what has reached the disk survives: a classic queue must be durable, "
                 "and the message persistent."
               : "That never dead-letters.";
}

/* Each of these says nothing unless the event holds such a move. `out` is `what` if the move is the
 * event itself, and `why` if it only followed from it. */

static void end_clause(const Telling *t, Text *out) {
    if (out == t->why) {
        text_add(out, ".");
    }
}

static bool tell_dropped(const Telling *t, Text *out) {
    const Moves moves = find_moves(t, NOTICE_DROPPED);
    if (moves.notice) {
        raise_tone(t, TONE_HARM);
        say_next(out, &moves.subject, "{queue} drops {message}: %s",
                 reason_clause(moves.notice->reason));
        end_clause(t, out);
        say_next(t->why, &moves.subject, "%s%s", why_dropped(moves.notice),
                 moves.notice->dead_lettered ? " Nobody is told." : "");
    }
    return moves.notice;
}

static bool tell_dead_lettered(const Telling *t, Text *out) {
    const Moves moves = find_moves(t, NOTICE_DEAD_LETTERED);
    if (moves.notice) {
        const Subject target = dead_letter_target(t);
        raise_tone(t, TONE_WARNING);
        say_next(out, &moves.subject, "{queue} dead-letters {message}");
        say(out, &target, " to {queue}: %s", reason_clause(moves.notice->reason));
        end_clause(t, out);
    }
    return moves.notice;
}

static bool tell_requeued(const Telling *t, Text *out) {
    const Moves moves = find_moves(t, NOTICE_REQUEUED);
    if (moves.notice) {
        raise_tone(t, TONE_WARNING);
        say_next(out, &moves.subject, "{Message} {goes|go} back to Ready in {queue}");
        end_clause(t, out);
    }
    return moves.notice;
}

static bool tell_delayed(const Telling *t, Text *out) {
    const Moves moves = find_moves(t, NOTICE_DELAYED);
    if (moves.notice) {
        raise_tone(t, TONE_WARNING);
        say_next(out, &moves.subject, "{queue} holds {message} back for a delayed retry");
        end_clause(t, out);
    }
    return moves.notice;
}

static void tell_sent_out(const Telling *t, NoticeKind kind) {
    const Moves moves = find_moves(t, kind);
    if (!moves.notice) {
        return;
    }
    say_next(t->why, &moves.subject, "{Message} {goes|go} out to ");
    say(t->why, &moves.subject, moves.one_client ? "{client}" : "several consumers");
    if (kind == NOTICE_AUTO_ACKED) {
        text_add(t->why, ", and the queue keeps no copy");
    } else if (moves.notice->redelivered && moves.subject.count == 1) {
        text_add(t->why, ", flagged redelivered");
    }
    text_add(t->why, ".");
}

/* What the broker reads once the alarm has cleared can set it off again. */
static void tell_alarm(const Telling *t) {
    const Record *on = find_notice(t, NOTICE_ALARM_ON);
    if (find_notice(t, NOTICE_ALARM_OFF)) {
        const bool reads = find_frame(t, RECORD_BROKER_SENT, METHOD_CONNECTION_UNBLOCKED);
        say_next(t->why, &t->subject, "The memory alarm clears%s.%s",
                 reads ? ", and the broker reads what was waiting" : "",
                 on ? " That sets it off again." : "");
    } else if (on) {
        raise_tone(t, TONE_WARNING);
        say_next(t->why, &t->subject, "The memory alarm is on: whoever publishes is blocked.");
    }
}

static void tell_deliveries(const Telling *t) {
    tell_sent_out(t, NOTICE_DELIVERED);
    tell_sent_out(t, NOTICE_AUTO_ACKED);
    tell_alarm(t);
}

/* The first kind of move makes the headline, unless there is one already. */
static void tell_removals(const Telling *t) {
    static bool (*const TELLERS[])(const Telling *, Text *) = {
        tell_dropped, tell_dead_lettered, tell_requeued, tell_delayed, NULL,
    };
    for (size_t i = 0; TELLERS[i]; i++) {
        TELLERS[i](t, t->what->count ? t->why : t->what);
    }
}

void tell_moves(const Telling *t) {
    tell_removals(t);
    tell_deliveries(t);
}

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
    text_add(t->why, "The queue has already taken that message back, or no longer has it.");
}

static void tell_ack(const Telling *t) {
    const Moves acked = find_moves(t, NOTICE_ACKED);
    if (!acked.notice) {
        tell_no_effect(t);
        return;
    }
    raise_tone(t, TONE_GOOD);
    say(t->what, &acked.subject, "{queue} gets the ack and deletes {message}");
    if (acked.subject.count == 1 && id_valid(t->subject.message) &&
        !id_equal(acked.subject.message, t->subject.message)) {
        raise_tone(t, TONE_HARM);
        say(t->why, &t->subject, "The ack was meant for {message}, but a tag is only a number.");
    } else {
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
        say(t->what, subject, "The broker closes {client}'s channel, as asked");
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

void tell_broker_lost_client(const Telling *t) {
    raise_tone(t, TONE_WARNING);
    if (t->lead->loss == LOSS_HEARTBEAT) {
        raise_tone(t, TONE_HARM);
        say(t->what, &t->subject, "The broker drops {client}: its heartbeats have stopped");
    } else {
        say(t->what, &t->subject, "The broker sees {client}'s socket close");
    }
    tell_moves(t);
}
