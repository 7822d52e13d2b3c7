/* What the files that tell an event have in common. */
#pragma once

#include "explain/events/event_text.h"
#include "explain/wording.h"

typedef struct {
    Text *what;
    Text *why;
    Tone *tone;
    uint32_t *general_bytes; /* how much of `why` is a general rule */
    const World *world;
    SLICE(EventRecord) records;
    const EventRecord *lead; /* the first: what happened */
    TextSubject subject;     /* of the lead */
} EventWriter;

/* Keeps the graver of the two. */
static inline void raise_tone(const EventWriter *writer, Tone tone) {
    *writer->tone = tone > *writer->tone ? tone : *writer->tone;
}

/* Appends the rule to `why`, and notes that all of it so far holds for every such event. */
static inline void add_general_rule(const EventWriter *writer, const char *rule) {
    text_add(writer->why, rule);
    *writer->general_bytes = writer->why->count;
}

TextSubject text_subject_of_record(const World *world, const EventRecord *record);

/* The event's first record of that kind, or NULL. */
const EventRecord *find_record(const EventWriter *writer, RecordKind kind);
const EventRecord *find_frame(const EventWriter *writer, RecordKind kind, Method method);
const EventRecord *find_notice(const EventWriter *writer, NoticeKind kind);

uint32_t count_records(const EventWriter *writer, RecordKind kind);

/* Appends the record's frame, or `count` like it, as a noun: "confirm of message 3". */
void add_frame(Text *out, const World *world, const EventRecord *record, uint32_t count);

/* In describe_broker.c. */
void describe_broker_received(const EventWriter *writer);
void describe_broker_notice(const EventWriter *writer);
void describe_broker_lost_client(const EventWriter *writer);

/* In describe_queue_changes.c. */

/* The event's notices of one kind. */
typedef struct {
    const Notice *notice; /* the first; NULL if there is none */
    TextSubject subject;  /* of the first, and counting them all */
    bool one_client;
    bool one_message; /* they are about copies of one */
} NoticeGroup;

NoticeGroup find_notice_group(const EventWriter *writer, NoticeKind kind);

/* These add to `why` where the broker moved messages. The first two begin `what` if it is empty. */
void describe_acks(const EventWriter *writer);
void describe_removals(const EventWriter *writer);   /* back to Ready, held back, or away */
void describe_deliveries(const EventWriter *writer); /* and the alarm */
void describe_alarm(const EventWriter *writer);
void describe_queue_changes(const EventWriter *writer); /* removals, then deliveries */

/* In describe_client.c. */
void describe_client(const EventWriter *writer);
void describe_publish_sent(const EventWriter *writer, const EventRecord *sent);
void describe_client_crashed(const EventWriter *writer);

/* In describe_fault.c. */
void describe_fault_event(const EventWriter *writer);
void describe_fault_ended(const EventWriter *writer);
void describe_lost_frames(const EventWriter *writer);

/* In describe_step.c. */
void describe_step(const EventWriter *writer);
void describe_work_done(const EventWriter *writer);

/* Adds to `why` if a handler ended in this event without settling its delivery. */
void describe_unsettled(const EventWriter *writer);
