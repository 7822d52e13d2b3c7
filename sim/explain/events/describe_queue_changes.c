/* Where the broker moves messages in the course of an event. */
#include "base/memory.h"
#include "explain/events/event_writer.h"

enum {
    MAX_MOVE_GROUPS = 4 /* of one kind, in one event */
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

NoticeGroup find_notice_group(const EventWriter *writer, NoticeKind kind) {
    NoticeGroup moves = {0};
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record_is_notice(record, kind)) {
            add_move(&moves, writer->world, record);
        }
    }
    return moves;
}

/* The queues that a dead letter reached: its enqueues come before the next dead letter. */
static TextSubject dead_letter_targets(const EventWriter *writer, const EventRecord *death) {
    NoticeGroup targets = {.subject = text_subject_new(writer->world)};
    const EventRecord *end = writer->records.items + writer->records.count;
    for (const EventRecord *record = death + 1;
         record < end && !(record->kind == RECORD_NOTICE && record->notice.dead_lettered &&
                           record->notice.kind != NOTICE_REFUSED);
         record++) {
        if (record_is_notice(record, NOTICE_ENQUEUED) && !id_valid(record->client) &&
            id_equal(record->message, death->message)) {
            add_move(&targets, writer->world, record);
        }
    }
    return targets.subject;
}

/* Moves that fit in one sentence: out of one queue, for one reason, to one place. */
typedef struct {
    NoticeGroup moves;
    TextSubject targets; /* of dead letters: the first queue, and the count of queues */
} MoveGroup;

typedef struct {
    MoveGroup items[MAX_MOVE_GROUPS];
    uint32_t count;
    uint64_t left_out; /* moves that fit none of them */
} MoveGroups;

static bool belongs_to_group(const MoveGroup *group, const Notice *notice,
                             const TextSubject *targets) {
    const Notice *first = group->moves.notice;
    return id_equal(first->queue, notice->queue) && first->dead_end == notice->dead_end &&
           (first->reason == notice->reason || notice->kind == NOTICE_REQUEUED) &&
           id_equal(group->targets.queue, targets->queue) && group->targets.count == targets->count;
}

static void add_to_groups(MoveGroups *groups, const EventWriter *writer,
                          const EventRecord *record) {
    const TextSubject targets = record->notice.kind == NOTICE_DEAD_LETTERED
                                    ? dead_letter_targets(writer, record)
                                    : text_subject_new(writer->world);
    uint32_t i = 0;
    while (i < groups->count && !belongs_to_group(&groups->items[i], &record->notice, &targets)) {
        i++;
    }
    if (i == MAX_MOVE_GROUPS) {
        groups->left_out++;
        return;
    }
    if (i == groups->count) {
        groups->items[groups->count++] = (MoveGroup){.targets = targets};
    }
    add_move(&groups->items[i].moves, writer->world, record);
}

static void describe_acked(const EventWriter *writer, const MoveGroup *group) {
    event_add_about(writer, &group->moves.subject, EVENT_DELETES_ACKED, NULL);
}

static void describe_dropped(const EventWriter *writer, const MoveGroup *group) {
    const TextSubject *subject = &group->moves.subject;
    const Notice *notice = group->moves.notice;
    event_add_about(writer, subject, EVENT_DROPS, NULL);
    /* A restart drops messages from many queues, and one explanation is enough. */
    if (notice->reason == REASON_RESTART &&
        notice != &find_notice(writer, NOTICE_DROPPED)->notice) {
        return;
    }
    text_add_reason(&writer->text->why, subject, notice->reason);
    if (notice->dead_lettered) {
        text_add_dead_letter_failure(&writer->text->why, subject, notice->dead_end);
    }
    event_add(writer,
              notice->dead_lettered                 ? EVENT_NO_CLIENT_IS_TOLD
              : reason_dead_letters(notice->reason) ? EVENT_NO_DEAD_LETTER_EXCHANGE
              : notice->reason == REASON_RESTART    ? EVENT_WHAT_SURVIVES_RESTART
                                                    : EVENT_NEVER_DEAD_LETTERED,
              NULL);
}

static void describe_dead_lettered(const EventWriter *writer, const MoveGroup *group) {
    TextSubject subject = group->moves.subject;
    subject.other_queue = group->targets.queue;
    event_add_about(writer, &subject,
                    group->targets.count > 1 ? EVENT_DEAD_LETTERS_TO_SEVERAL : EVENT_DEAD_LETTERS,
                    &(TextValues){.number = count_describe(group->targets.count).text});
    text_add_reason(&writer->text->why, &subject, group->moves.notice->reason);
}

static void describe_requeued(const EventWriter *writer, const MoveGroup *group) {
    event_add_about(writer, &group->moves.subject, EVENT_REQUEUES, NULL);
}

static void describe_delayed(const EventWriter *writer, const MoveGroup *group) {
    static const EventSentence SENTENCES[] = {
        [DELAY_FOR_RETRY] = EVENT_DELAYS_FOR_RETRY,
        [DELAY_FOR_DEAD_LETTER] = EVENT_DELAYS_DEAD_LETTER,
        [DELAY_FOR_EITHER] = EVENT_DELAYS,
    };
    const TextSubject *subject = &group->moves.subject;
    event_add_about(writer, subject, SENTENCES[delay_kind(subject, group->moves.notice->reason)],
                    NULL);
}

typedef struct {
    NoticeKind kind;
    Tone tone;
    void (*describe)(const EventWriter *writer, const MoveGroup *group);
} NoticeDescriber;

static void describe_notices(const EventWriter *writer, const NoticeDescriber *describer) {
    MoveGroups groups = {0};
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        if (record_is_notice(record, describer->kind)) {
            add_to_groups(&groups, writer, record);
        }
    }
    for (uint32_t i = 0; i < groups.count; i++) {
        raise_tone(writer, describer->tone);
        describer->describe(writer, &groups.items[i]);
    }
    if (groups.left_out > 0) {
        event_add_counted(writer, EVENT_MORE_MOVES, groups.left_out);
    }
}

void describe_acks(const EventWriter *writer) {
    describe_notices(writer, &(NoticeDescriber){NOTICE_ACKED, TONE_GOOD, describe_acked});
}

/* The kinds come in the order of their first records, because a message can go back to Ready and
 * then expire in the same event. */
void describe_removals(const EventWriter *writer) {
    static const NoticeDescriber DESCRIBERS[] = {
        {NOTICE_DROPPED, TONE_HARM, describe_dropped},
        {NOTICE_DEAD_LETTERED, TONE_WARNING, describe_dead_lettered},
        {NOTICE_REQUEUED, TONE_WARNING, describe_requeued},
        {NOTICE_DELAYED, TONE_WARNING, describe_delayed},
    };
    bool described[COUNT_OF(DESCRIBERS)] = {false};
    ARRAY_EACH (const EventRecord, record, &writer->records) {
        for (size_t i = 0; i < COUNT_OF(DESCRIBERS); i++) {
            if (!described[i] && record_is_notice(record, DESCRIBERS[i].kind)) {
                described[i] = true;
                describe_notices(writer, &DESCRIBERS[i]);
            }
        }
    }
}

static EventSentence delivery_sentence(const NoticeGroup *sent) {
    if (sent->subject.count == 1) {
        return sent->notice->redelivered ? EVENT_REDELIVERS : EVENT_DELIVERS;
    }
    if (sent->one_message) {
        return sent->one_client ? EVENT_DELIVERS_COPIES : EVENT_DELIVERS_COPIES_TO_SEVERAL;
    }
    return sent->one_client ? EVENT_DELIVERS : EVENT_DELIVERS_TO_SEVERAL;
}

/* Returns whether there was any. */
static bool describe_sent(const EventWriter *writer, NoticeKind kind) {
    const NoticeGroup sent = find_notice_group(writer, kind);
    if (sent.notice) {
        event_add_about(writer, &sent.subject, delivery_sentence(&sent), NULL);
    }
    return sent.notice != NULL;
}

/* The publishes that the broker reads after an alarm can start the alarm again. */
void describe_alarm(const EventWriter *writer) {
    const bool starts = find_notice(writer, NOTICE_ALARM_ON);
    if (find_notice(writer, NOTICE_ALARM_OFF)) {
        const bool reads = find_frame(writer, RECORD_BROKER_SENT, METHOD_CONNECTION_UNBLOCKED);
        event_add(writer, reads ? EVENT_ALARM_ENDS_AND_READS : EVENT_ALARM_ENDS, NULL);
        if (starts) {
            event_add(writer, EVENT_ALARM_STARTS_AGAIN, NULL);
        }
    } else if (starts) {
        raise_tone(writer, TONE_WARNING);
        event_add(writer, EVENT_ALARM_STARTS, NULL);
    }
}

void describe_deliveries(const EventWriter *writer) {
    describe_sent(writer, NOTICE_DELIVERED);
    if (describe_sent(writer, NOTICE_AUTO_ACKED)) {
        event_add(writer, EVENT_KEEPS_NO_COPY, NULL);
    }
    describe_alarm(writer);
}

void describe_queue_changes(const EventWriter *writer) {
    describe_removals(writer);
    describe_deliveries(writer);
}
