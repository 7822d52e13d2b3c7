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

/* The caller owns the texts, and may use one Sentence again and again. */
typedef struct {
    Text what; /* "worker-b acks message 11 (delivery tag 6)" */
    Text why;  /* "It stays Unacked until the ack reaches the broker." May be empty. */
    Tone tone;
    bool general; /* `why` is only a rule, which says nothing new the second time */
} EventText;

/* Tells one event from its `count` records. `world` is any moment of the same run from that event
 * on, and only supplies names. */
void event_text_build(EventText *sentence, const World *world, const EventRecord *records,
                      uint32_t count);
void event_text_free(EventText *sentence);

/* Whether `why` is worth giving in a running account, which states each general rule once. This
 * notes the rule in `stated`, which begins zeroed. */
bool event_text_has_new_reason(const EventText *sentence, HashIndex *stated);

/* Whether a learner can see the event. Stepping and the log pass over the rest, such as a qos frame
 * arriving. */
bool event_visible(const EventRecord *records, uint32_t count);
bool method_is_setup(Method method);

bool event_involves(MessageId message, const EventRecord *records, uint32_t count);
