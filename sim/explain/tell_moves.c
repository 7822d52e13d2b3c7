/* Where the broker moves messages in the course of an event. */
#include "base/memory.h"
#include "explain/telling.h"

enum {
    MOST_BUNDLES = 4 /* of one kind, in one event */
};

static void add_move(Moves *moves, const World *world, const Record *record) {
    if (!moves->notice) {
        *moves = (Moves){&record->notice, subject_of(world, record), true, true};
        return;
    }
    moves->subject.count++;
    moves->one_client &= id_equal(record->client, moves->subject.client);
    moves->one_message &= id_equal(record->message, moves->subject.message);
}

Moves find_moves(const Telling *t, NoticeKind kind) {
    Moves moves = {0};
    ARRAY_EACH (const Record, record, &t->records) {
        if (record_is_notice(record, kind)) {
            add_move(&moves, t->world, record);
        }
    }
    return moves;
}

/* The queues that a dead letter reached: its enqueues come before the next dead letter. */
static Subject dead_letter_targets(const Telling *t, const Record *death) {
    Moves targets = {.subject = subject_in(t->world)};
    const Record *end = t->records.items + t->records.count;
    for (const Record *record = death + 1;
         record < end && !(record->kind == RECORD_NOTICE && record->notice.dead_lettered &&
                           record->notice.kind != NOTICE_REFUSED);
         record++) {
        if (record_is_notice(record, NOTICE_ENQUEUED) && !id_valid(record->client) &&
            id_equal(record->message, death->message)) {
            add_move(&targets, t->world, record);
        }
    }
    return targets.subject;
}

/* Moves that one sentence can tell truly: out of one queue, for one reason, to one place. */
typedef struct {
    Moves moves;
    Subject targets; /* of dead letters: the first queue, and the count of queues */
} Bundle;

typedef struct {
    Bundle items[MOST_BUNDLES];
    uint32_t count;
    uint64_t left_out; /* moves that fit none of them */
} Bundles;

static bool belongs(const Bundle *bundle, const Notice *notice, const Subject *targets) {
    const Notice *first = bundle->moves.notice;
    return id_equal(first->queue, notice->queue) && first->dead_end == notice->dead_end &&
           (first->reason == notice->reason || notice->kind == NOTICE_REQUEUED) &&
           id_equal(bundle->targets.queue, targets->queue) &&
           bundle->targets.count == targets->count;
}

static void add_to_bundles(Bundles *bundles, const Telling *t, const Record *record) {
    const Subject targets = record->notice.kind == NOTICE_DEAD_LETTERED
                                ? dead_letter_targets(t, record)
                                : subject_in(t->world);
    uint32_t i = 0;
    while (i < bundles->count && !belongs(&bundles->items[i], &record->notice, &targets)) {
        i++;
    }
    if (i == MOST_BUNDLES) {
        bundles->left_out++;
        return;
    }
    if (i == bundles->count) {
        bundles->items[bundles->count++] = (Bundle){.targets = targets};
    }
    add_move(&bundles->items[i].moves, t->world, record);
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

/* Each of these writes one clause. `out` is `what` if the move is the event itself, and `why` if it
 * only followed from it. */

static void tell_acked(Text *out, const Bundle *bundle) {
    say_next(out, &bundle->moves.subject, "{queue} gets the ack and deletes {message}");
}

static void tell_dropped(Text *out, const Bundle *bundle) {
    say_next(out, &bundle->moves.subject, "{queue} drops {message}: %s",
             reason_clause(bundle->moves.notice->reason));
}

static void tell_dead_lettered(Text *out, const Bundle *bundle) {
    const uint64_t more = bundle->targets.count - 1;
    say_next(out, &bundle->moves.subject, "{queue} dead-letters {message}");
    say(out, &bundle->targets, " to {queue}");
    if (more > 0) {
        text_format(out, " and %s more queue%s", count_describe(more).text, plural(more));
    }
    text_format(out, ": %s", reason_clause(bundle->moves.notice->reason));
}

static void tell_requeued(Text *out, const Bundle *bundle) {
    say_next(out, &bundle->moves.subject, "{Message} {goes|go} back to Ready in {queue}");
}

static void tell_delayed(Text *out, const Bundle *bundle) {
    const Subject *subject = &bundle->moves.subject;
    const Hold hold = why_held(subject, bundle->moves.notice->reason);
    say_next(out, subject, "{queue} holds {message} back");
    if (hold != HOLD_EITHER) {
        say(out, subject,
            hold == HOLD_RETRY ? " for a delayed retry"
                               : " until a dead-letter queue takes {it|them}");
    }
}

typedef struct {
    NoticeKind kind;
    Tone tone;
    void (*tell)(Text *out, const Bundle *bundle);
} Teller;

/* A restart drops messages from many queues, and its rule needs telling once. */
static void explain_drop(const Telling *t, const Bundles *bundles, uint32_t i) {
    const Notice *notice = bundles->items[i].moves.notice;
    const char *why = why_dropped(notice);
    if (i == 0 || notice->reason != REASON_RESTART) {
        say_next(t->why, &t->subject, "%s%s", why, notice->dead_lettered ? " Nobody is told." : "");
    }
}

/* The first move makes the headline, unless there is one already. */
static void tell_kind(const Telling *t, const Teller *teller) {
    Bundles bundles = {0};
    ARRAY_EACH (const Record, record, &t->records) {
        if (record_is_notice(record, teller->kind)) {
            add_to_bundles(&bundles, t, record);
        }
    }
    for (uint32_t i = 0; i < bundles.count; i++) {
        Text *out = t->what->count ? t->why : t->what;
        raise_tone(t, teller->tone);
        teller->tell(out, &bundles.items[i]);
        text_add(out, out == t->why ? "." : "");
        if (teller->kind == NOTICE_DROPPED) {
            explain_drop(t, &bundles, i);
        }
    }
    if (bundles.left_out > 0) {
        say_next(t->why, &t->subject, "The like happens to %s more.",
                 count_describe(bundles.left_out).text);
    }
}

void tell_acks(const Telling *t) {
    tell_kind(t, &(Teller){NOTICE_ACKED, TONE_GOOD, tell_acked});
}

/* In the order they began: a message may go back to Ready only to expire there. */
void tell_removals(const Telling *t) {
    static const Teller TELLERS[] = {
        {NOTICE_DROPPED, TONE_HARM, tell_dropped},
        {NOTICE_DEAD_LETTERED, TONE_WARNING, tell_dead_lettered},
        {NOTICE_REQUEUED, TONE_WARNING, tell_requeued},
        {NOTICE_DELAYED, TONE_WARNING, tell_delayed},
    };
    bool told[COUNT_OF(TELLERS)] = {false};
    ARRAY_EACH (const Record, record, &t->records) {
        for (size_t i = 0; i < COUNT_OF(TELLERS); i++) {
            if (!told[i] && record_is_notice(record, TELLERS[i].kind)) {
                told[i] = true;
                tell_kind(t, &TELLERS[i]);
            }
        }
    }
}

static void tell_sent_out(const Telling *t, NoticeKind kind) {
    const Moves moves = find_moves(t, kind);
    if (!moves.notice) {
        return;
    }
    if (moves.one_message && moves.subject.count > 1) {
        Subject one = moves.subject;
        one.count = 1;
        say_next(t->why, &one, "%s copies of {message} go out to ",
                 count_describe(moves.subject.count).text);
    } else {
        say_next(t->why, &moves.subject, "{Message} {goes|go} out to ");
    }
    say(t->why, &moves.subject, moves.one_client ? "{client}" : "several consumers");
    if (kind == NOTICE_AUTO_ACKED) {
        text_add(t->why, ", and the queue keeps no copy");
    } else if (moves.notice->redelivered && moves.subject.count == 1) {
        text_add(t->why, ", flagged redelivered");
    }
    text_add(t->why, ".");
}

/* What the broker reads once the alarm has cleared can set it off again. */
void tell_alarm(const Telling *t) {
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

void tell_deliveries(const Telling *t) {
    tell_sent_out(t, NOTICE_DELIVERED);
    tell_sent_out(t, NOTICE_AUTO_ACKED);
    tell_alarm(t);
}

void tell_moves(const Telling *t) {
    tell_removals(t);
    tell_deliveries(t);
}
