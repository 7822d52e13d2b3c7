/* What the files that tell an event have in common. */
#pragma once

#include "explain/phrase.h"
#include "explain/sentence.h"

typedef struct {
    Text *what;
    Text *why;
    Tone *tone;
    uint32_t *general_bytes; /* how much of `why` is a general rule */
    const World *world;
    SLICE(Record) records;
    const Record *lead; /* the first: what happened */
    Subject subject;    /* of the lead */
} Telling;

/* Keeps the graver of the two. */
static inline void raise_tone(const Telling *telling, Tone tone) {
    *telling->tone = tone > *telling->tone ? tone : *telling->tone;
}

/* Appends the rule to `why`, and notes that all of it so far holds for every such event. */
static inline void state_rule(const Telling *telling, const char *rule) {
    text_add(telling->why, rule);
    *telling->general_bytes = telling->why->count;
}

Subject subject_of(const World *world, const Record *record);

/* The event's first record of that kind, or NULL. */
const Record *find_record(const Telling *telling, RecordKind kind);
const Record *find_frame(const Telling *telling, RecordKind kind, Method method);
const Record *find_notice(const Telling *telling, NoticeKind kind);

uint32_t count_records(const Telling *telling, RecordKind kind);

/* Appends the record's frame, or `count` like it, as a noun: "confirm of message 3". */
void add_frame(Text *out, const World *world, const Record *record, uint32_t count);

/* In tell_broker.c. */
void tell_broker_received(const Telling *telling);
void tell_broker_notice(const Telling *telling);
void tell_broker_lost_client(const Telling *telling);

/* In tell_moves.c. */

/* The event's notices of one kind. */
typedef struct {
    const Notice *notice; /* the first; NULL if there is none */
    Subject subject;      /* of the first, and counting them all */
    bool one_client;
    bool one_message; /* they are about copies of one */
} Moves;

Moves find_moves(const Telling *telling, NoticeKind kind);

/* These add to `why` where the broker moved messages. The first two begin `what` if it is empty. */
void tell_acks(const Telling *telling);
void tell_removals(const Telling *telling);   /* back to Ready, held back, or away */
void tell_deliveries(const Telling *telling); /* and the alarm */
void tell_alarm(const Telling *telling);
void tell_moves(const Telling *telling); /* removals, then deliveries */

/* In tell_client.c. */
void tell_client(const Telling *telling);
void tell_publish_sent(const Telling *telling, const Record *sent);
void tell_client_crashed(const Telling *telling);

/* In tell_fault.c. */
void tell_fault(const Telling *telling);
void tell_fault_ended(const Telling *telling);
void tell_lost_frames(const Telling *telling);

/* In tell_step.c. */
void tell_step(const Telling *telling);
void tell_work_done(const Telling *telling);

/* Adds to `why` if a handler ended in this event without settling its delivery. */
void tell_unsettled(const Telling *telling);
