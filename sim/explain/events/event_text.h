/* Records in plain words, for the event log, the trace and the story of a failing run. */
#pragma once

#include "base/containers/hash_index.h"
#include "world/view.h"

typedef enum {
    TONE_PLAIN,
    TONE_GOOD,
    TONE_WARNING,
    TONE_HARM,
} Tone;

/* The caller owns the texts, and may use the same EventText for many events. */
typedef struct {
    Text what; /* with no full stop: "The worker acks delivery tag 6 (message 11)" */
    Text why;  /* "An ack has no effect until it reaches RabbitMQ." It may be empty. */
    Tone tone;
    bool general; /* `why` is only a general rule */
} EventText;

/* Describes one event from its `count` records. `world` is any moment of the same run from that
 * event on, and only supplies names. */
void event_text_build(EventText *sentence, const World *world, const EventRecord *records,
                      uint32_t count);
void event_text_free(EventText *sentence);

/* Whether a trace should print `why`. A trace prints each general rule only once, and `stated`,
 * which begins zeroed, remembers the rules so far. */
bool event_text_has_new_reason(const EventText *sentence, HashIndex *stated);

/* Whether a learner can see the event. Stepping and the log skip the others, such as a qos frame
 * arriving. */
bool event_visible(const EventRecord *records, uint32_t count);
bool method_is_setup(Method method);

bool event_involves(MessageId message, const EventRecord *records, uint32_t count);
