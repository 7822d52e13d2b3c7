/* Where the broker moves messages in the course of an event. */
#include "base/memory.h"
#include "explain/events/event_writer.h"

enum {
    MAX_BUNDLES = 4 /* of one kind, in one event */
};

static void add_move(NoticeGroup *moves, const World *world, const EventRecord *record) {
    if (!moves->notice) {
        *moves = (NoticeGroup){&record->notice, text_subject_of_record(world, record), true, true};
        return;
    }
    moves->subject.count++;
    moves->one_client &= id_equal(record->client, moves->subject.client);
    moves->one_message &= id_equal(record->message, moves->subject.message);
}

NoticeGroup find_notice_group(const EventWriter *t, NoticeKind kind) {
    NoticeGroup moves = {0};
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record_is_notice(record, kind)) {
            add_move(&moves, t->world, record);
        }
    }
    return moves;
}

/* The queues that a dead letter reached: its enqueues come before the next dead letter. */
static TextSubject dead_letter_targets(const EventWriter *t, const EventRecord *death) {
    NoticeGroup targets = {.subject = text_subject_new(t->world)};
    const EventRecord *end = t->records.items + t->records.count;
    for (const EventRecord *record = death + 1;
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
    NoticeGroup moves;
    TextSubject targets; /* of dead letters: the first queue, and the count of queues */
} MoveGroup;

typedef struct {
    MoveGroup items[MAX_BUNDLES];
    uint32_t count;
    uint64_t left_out; /* moves that fit none of them */
} MoveGroups;

static bool belongs(const MoveGroup *bundle, const Notice *notice, const TextSubject *targets) {
    const Notice *first = bundle->moves.notice;
    return id_equal(first->queue, notice->queue) && first->dead_end == notice->dead_end &&
           (first->reason == notice->reason || notice->kind == NOTICE_REQUEUED) &&
           id_equal(bundle->targets.queue, targets->queue) &&
           bundle->targets.count == targets->count;
}

static void add_to_bundles(MoveGroups *bundles, const EventWriter *t, const EventRecord *record) {
    const TextSubject targets = record->notice.kind == NOTICE_DEAD_LETTERED
                                    ? dead_letter_targets(t, record)
                                    : text_subject_new(t->world);
    uint32_t i = 0;
    while (i < bundles->count && !belongs(&bundles->items[i], &record->notice, &targets)) {
        i++;
    }
    if (i == MAX_BUNDLES) {
        bundles->left_out++;
        return;
    }
    if (i == bundles->count) {
        bundles->items[bundles->count++] = (MoveGroup){.targets = targets};
    }
    add_move(&bundles->items[i].moves, t->world, record);
}

static const char *why_dropped(const Notice *notice) {
    if (notice->dead_lettered) {
        return dead_letter_failure_text(notice->dead_end);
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

static void tell_acked(Text *out, const MoveGroup *bundle) {
    text_add_sentence_about(out, &bundle->moves.subject,
                            "{queue} gets the ack and deletes {message}");
}

static void tell_dropped(Text *out, const MoveGroup *bundle) {
    text_add_sentence_about(out, &bundle->moves.subject, "{queue} drops {message}: %s",
                            reason_clause(bundle->moves.notice->reason));
}

static void tell_dead_lettered(Text *out, const MoveGroup *bundle) {
    const uint64_t more = bundle->targets.count - 1;
    text_add_sentence_about(out, &bundle->moves.subject, "{queue} dead-letters {message}");
    text_add_about(out, &bundle->targets, " to {queue}");
    if (more > 0) {
        text_format(out, " and %s more queue%s", count_describe(more).text, plural(more));
    }
    text_format(out, ": %s", reason_clause(bundle->moves.notice->reason));
}

static void tell_requeued(Text *out, const MoveGroup *bundle) {
    text_add_sentence_about(out, &bundle->moves.subject,
                            "{Message} {goes|go} back to Ready in {queue}");
}

static void tell_delayed(Text *out, const MoveGroup *bundle) {
    const TextSubject *subject = &bundle->moves.subject;
    const DelayKind hold = delay_kind(subject, bundle->moves.notice->reason);
    text_add_sentence_about(out, subject, "{queue} holds {message} back");
    if (hold != DELAY_FOR_EITHER) {
        text_add_about(out, subject,
                       hold == DELAY_FOR_RETRY ? " for a delayed retry"
                                               : " until a dead-letter queue takes {it|them}");
    }
}

typedef struct {
    NoticeKind kind;
    Tone tone;
    void (*tell)(Text *out, const MoveGroup *bundle);
} NoticeDescriber;

/* A restart drops messages from many queues, and its rule needs telling once. */
static void explain_drop(const EventWriter *t, const MoveGroups *bundles, uint32_t i) {
    const Notice *notice = bundles->items[i].moves.notice;
    const char *why = why_dropped(notice);
    if (i == 0 || notice->reason != REASON_RESTART) {
        text_add_sentence_about(t->why, &t->subject, "%s%s", why,
                                notice->dead_lettered ? " Nobody is told." : "");
    }
}

/* The first move makes the headline, unless there is one already. */
static void tell_kind(const EventWriter *t, const NoticeDescriber *describer) {
    MoveGroups bundles = {0};
    ARRAY_EACH (const EventRecord, record, &t->records) {
        if (record_is_notice(record, describer->kind)) {
            add_to_bundles(&bundles, t, record);
        }
    }
    for (uint32_t i = 0; i < bundles.count; i++) {
        Text *out = t->what->count ? t->why : t->what;
        raise_tone(t, describer->tone);
        describer->tell(out, &bundles.items[i]);
        text_add(out, out == t->why ? "." : "");
        if (describer->kind == NOTICE_DROPPED) {
            explain_drop(t, &bundles, i);
        }
    }
    if (bundles.left_out > 0) {
        text_add_sentence_about(t->why, &t->subject, "The like happens to %s more.",
                                count_describe(bundles.left_out).text);
    }
}

void describe_acks(const EventWriter *t) {
    tell_kind(t, &(NoticeDescriber){NOTICE_ACKED, TONE_GOOD, tell_acked});
}

/* In the order they began: a message may go back to Ready only to expire there. */
void describe_removals(const EventWriter *t) {
    static const NoticeDescriber TELLERS[] = {
        {NOTICE_DROPPED, TONE_HARM, tell_dropped},
        {NOTICE_DEAD_LETTERED, TONE_WARNING, tell_dead_lettered},
        {NOTICE_REQUEUED, TONE_WARNING, tell_requeued},
        {NOTICE_DELAYED, TONE_WARNING, tell_delayed},
    };
    bool told[COUNT_OF(TELLERS)] = {false};
    ARRAY_EACH (const EventRecord, record, &t->records) {
        for (size_t i = 0; i < COUNT_OF(TELLERS); i++) {
            if (!told[i] && record_is_notice(record, TELLERS[i].kind)) {
                told[i] = true;
                tell_kind(t, &TELLERS[i]);
            }
        }
    }
}

static void tell_sent_out(const EventWriter *t, NoticeKind kind) {
    const NoticeGroup moves = find_notice_group(t, kind);
    if (!moves.notice) {
        return;
    }
    if (moves.one_message && moves.subject.count > 1) {
        TextSubject one = moves.subject;
        one.count = 1;
        text_add_sentence_about(t->why, &one, "%s copies of {message} go out to ",
                                count_describe(moves.subject.count).text);
    } else {
        text_add_sentence_about(t->why, &moves.subject, "{Message} {goes|go} out to ");
    }
    text_add_about(t->why, &moves.subject, moves.one_client ? "{client}" : "several consumers");
    if (kind == NOTICE_AUTO_ACKED) {
        text_add(t->why, ", and the queue keeps no copy");
    } else if (moves.notice->redelivered && moves.subject.count == 1) {
        text_add(t->why, ", flagged redelivered");
    }
    text_add(t->why, ".");
}

/* What the broker reads once the alarm has cleared can set it off again. */
void describe_alarm(const EventWriter *t) {
    const EventRecord *on = find_notice(t, NOTICE_ALARM_ON);
    if (find_notice(t, NOTICE_ALARM_OFF)) {
        const bool reads = find_frame(t, RECORD_BROKER_SENT, METHOD_CONNECTION_UNBLOCKED);
        text_add_sentence_about(t->why, &t->subject, "The memory alarm clears%s.%s",
                                reads ? ", and the broker reads what was waiting" : "",
                                on ? " That sets it off again." : "");
    } else if (on) {
        raise_tone(t, TONE_WARNING);
        text_add_sentence_about(t->why, &t->subject,
                                "The memory alarm is on: whoever publishes is blocked.");
    }
}

void describe_deliveries(const EventWriter *t) {
    tell_sent_out(t, NOTICE_DELIVERED);
    tell_sent_out(t, NOTICE_AUTO_ACKED);
    describe_alarm(t);
}

void describe_queue_changes(const EventWriter *t) {
    describe_removals(t);
    describe_deliveries(t);
}
