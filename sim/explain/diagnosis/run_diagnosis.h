/* The diagnosis of a whole run: why effects were lost or repeated, and what is stuck. The causes
 * come first, and a client that has no part in the trouble is left out. */
#pragma once

#include "explain/advice.h"
#include "explain/events/event_text.h"

typedef struct {
    const char *name;   /* of the effect, the queue or the client */
    const char *status; /* "duplicated", "lost", or as in a Diagnosis */
    Tone tone;
    const char *text;
    const Advice *advice; /* NULL if there is none, or if an earlier line has the same */
    MessageId message;    /* the one that the text is about; none for a queue or a client */
    bool of_effect;
    ClientId client; /* the one that has `name`; none for a queue or an effect */
} DiagnosisLine;

/* The caller owns it and its texts, and releases it with run_diagnosis_free. */
typedef struct {
    ARRAY(DiagnosisLine) lines;
    Arena arena;
} RunDiagnosis;

#define ALL_MESSAGES UINT32_MAX

/* It looks for the causes of no more than `most_messages` lost or repeated messages of an effect.
 */
RunDiagnosis diagnose_run(const World *world, uint32_t most_messages);

/* The same, and it also explains work that was done out of order, if the goal measures that. In
 * most systems the order does not matter. */
RunDiagnosis diagnose_run_with_goal(const World *world, uint32_t most_messages, Condition goal);

/* Only the lines about effects: of all messages, or of one. */
RunDiagnosis diagnose_effects(const World *world, uint32_t most_messages);
RunDiagnosis diagnose_message(const World *world, MessageId message);

void run_diagnosis_free(RunDiagnosis *diagnosis);
