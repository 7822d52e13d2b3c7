/* What the files that describe an event have in common. */
#pragma once

#include "explain/events/event_text.h"
#include "explain/sentences/events.h"
#include "explain/wording.h"

typedef struct {
    EventText *text;
    uint32_t *general_bytes; /* how much of `why` is a general rule */
    const World *world;
    SLICE(EventRecord) records;
    const EventRecord *lead; /* the first record, which says what happened */
    TextSubject subject;     /* of the lead */
} EventWriter;

/* The first sentence of an event becomes `what`, and the later ones go to `why`. event_add uses the
 * writer's own subject. `values` may be NULL. */
void event_add_about(const EventWriter *writer, const TextSubject *subject, EventSentence sentence,
                     const TextValues *values);
void event_add_counted(const EventWriter *writer, EventSentence sentence, uint64_t count);

/* This must stay static, because libevent has a function with the same name. */
static inline void event_add(const EventWriter *writer, EventSentence sentence,
                             const TextValues *values) {
    event_add_about(writer, &writer->subject, sentence, values);
}

/* Adds a sentence that is true of every event of this kind. A trace prints it only once. */
void event_add_rule(const EventWriter *writer, EventSentence sentence, const TextValues *values);

/* Keeps the more serious of the two tones. */
static inline void raise_tone(const EventWriter *writer, Tone tone) {
    writer->text->tone = tone > writer->text->tone ? tone : writer->text->tone;
}

TextSubject text_subject_of_record(const World *world, const EventRecord *record);

/* The event's first record of that kind, or NULL. */
const EventRecord *find_record(const EventWriter *writer, RecordKind kind);
const EventRecord *find_frame(const EventWriter *writer, RecordKind kind, Method method);
const EventRecord *find_notice(const EventWriter *writer, NoticeKind kind);

uint32_t count_records(const EventWriter *writer, RecordKind kind);

/* What to call the record's frame: "delivery", "confirm", "basic.qos". */
const char *frame_noun(const World *world, const EventRecord *record);

/* In describe_broker.c. */
void describe_broker_received(const EventWriter *writer);
void describe_broker_notice(const EventWriter *writer);
void describe_broker_lost_client(const EventWriter *writer);

/* In describe_queue_changes.c. */

/* The event's notices of one kind. */
typedef struct {
    const Notice *notice; /* the first; NULL if there is none */
    TextSubject subject;  /* of the first, with the count of all */
    bool one_client;
    bool one_message; /* they are about copies of one message */
} NoticeGroup;

NoticeGroup find_notice_group(const EventWriter *writer, NoticeKind kind);

void describe_acks(const EventWriter *writer);
void describe_removals(const EventWriter *writer);   /* requeued, delayed, dead-lettered, dropped */
void describe_deliveries(const EventWriter *writer); /* and then the alarm */
void describe_alarm(const EventWriter *writer);
void describe_queue_changes(const EventWriter *writer); /* removals, then deliveries */

/* In describe_client.c. */
void describe_client(const EventWriter *writer);
void describe_publish_sent(const EventWriter *writer, const EventRecord *sent);
void describe_client_started(const EventWriter *writer); /* by a `start` fault */
void describe_client_crashed(const EventWriter *writer);

/* In describe_fault.c. */
void describe_fault_event(const EventWriter *writer);
void describe_send(const EventWriter *writer);
void describe_fault_ended(const EventWriter *writer);
void describe_lost_frames(const EventWriter *writer);
void describe_undelivered_frames(const EventWriter *writer);

/* In describe_step.c. */
void describe_step(const EventWriter *writer);
void describe_forced_exception(const EventWriter *writer); /* by a `kill_handler` fault */
void describe_work_done(const EventWriter *writer);

/* Adds a sentence if a handler ended in this event without settling its delivery. */
void describe_unsettled(const EventWriter *writer);

/* In describe_branch.c. */
void describe_branch(const EventWriter *writer, const StepRecord *record);

/* In describe_program.c. Returns false if the event is told like that of a scripted client. */
bool describe_program(const EventWriter *writer);
