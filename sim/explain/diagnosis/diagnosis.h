/* Why nothing is moving, or what is going wrong: computed from the state alone. */
#pragma once

#include "explain/advice.h"
#include "explain/events/event_text.h"

typedef struct {
    const char *status; /* a word or two, for a badge: "prefetch full", "working" */
    Tone tone;
    /* A few short sentences that stand under the name: "Its prefetch of 10 is full, and it has
     * never acked." It is empty when all is well. The caller owns it, and may use it again. */
    Text text;
    uint32_t present_bytes; /* how much of it is about the present; the rest is a forecast */
    AdviceId advice;
    bool changes_nothing; /* the client is down, but no message needs it */
} Diagnosis;

/* `now_us` is from the world's clock up to its next event. */
void diagnose_queue(Diagnosis *out, const World *world, QueueId queue, Micros now_us);
void diagnose_client(Diagnosis *out, const World *world, ClientId client, Micros now_us);

/* Shortens the text to what would not answer a prediction. */
void diagnosis_drop_forecast(Diagnosis *diagnosis);
