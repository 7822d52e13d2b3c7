#include "explain/cause/cause.h"

#include "explain/sentences/causes.h"
#include "explain/wording.h"

Cause cause_new(const MessageEvent *event) {
    return (Cause){.client = event ? event->client : NO_ID(ClientId),
                   .other_client = NO_ID(ClientId),
                   .forwarder = NO_ID(ClientId),
                   .queue = event ? event->queue : NO_ID(QueueId),
                   .other_queue = NO_ID(QueueId)};
}

void cause_add(Cause *cause, CauseFact fact, AdviceId advice) {
    size_t count = 0;
    while (count < MAX_CAUSE_FACTS - 1 && cause->facts[count] != FACT_NONE) {
        count++;
    }
    cause->facts[count] = fact;
    cause->advice = advice == ADVICE_NONE ? cause->advice : advice;
}

/* The situation in which the client's library or framework had a part in that fact. */
static ClientSituation situation_of(CauseFact fact) {
    switch (fact) {
    case FACT_WAS_AUTO_ACKED:
    case FACT_WAS_ACKED_FIRST:
        return SITUATION_ACK;
    case FACT_THREW_AND_REQUEUED:
    case FACT_THREW_WITHOUT_ACK:
    case FACT_THREW_AND_REJECTED:
    case FACT_THREW_BEFORE_ACTION:
        return SITUATION_EXCEPTION;
    case FACT_BLOCKED_HEARTBEATS:
        return SITUATION_LONG_JOB;
    case FACT_DISCONNECTED_BEFORE_ACK:
        return SITUATION_LOST_CONNECTION;
    case FACT_STOPPED_BEFORE_ACK:
    case FACT_STOPPED_BEFORE_ACTION:
        return SITUATION_SHUTDOWN;
    default:
        return SITUATION_NONE;
    }
}

void cause_describe(Text *out, const World *world, const Cause *cause, EffectId effect) {
    effect = cause->outbox_step ? cause->outbox_step->effect.id : effect;
    TextSubject subject = text_subject_new(world);
    subject.client = cause->client;
    subject.other_client = cause->other_client;
    subject.forwarder = cause->forwarder;
    subject.queue = cause->queue;
    subject.other_queue = cause->other_queue;
    subject.effect = cause->about_publish ? NO_ID(EffectId) : effect;
    subject.max_named_instances = MAX_INSTANCES_IN_HISTORY;
    Arena arena = {0};
    const Step step = {STEP_EFFECT, .effect.name = subject.scenario->effects.items[effect.index]};
    const TextValues values = {
        .step = cause->about_publish ? "its publish step" : step_noun(&arena, &step),
        .error =
            id_valid(cause->client) ? error_summary(world_client(world, cause->client).close) : "",
    };
    ClientSituation situation = SITUATION_NONE;
    for (size_t i = 0; i < MAX_CAUSE_FACTS && (i == 0 || cause->facts[i] != FACT_NONE); i++) {
        text_add_sentence(out, &CAUSE_SENTENCES[cause->facts[i]], &subject, &values);
        situation = situation ? situation : situation_of(cause->facts[i]);
    }
    text_add_client_fact(out, &subject, situation);
    arena_free(&arena);
}
