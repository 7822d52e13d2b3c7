/* Losses that no queue counts, and of which the client itself may never hear. */
#include "base/memory.h"
#include "explain/diagnosis/shared_checks.h"

typedef struct {
    Fate fate;
    AdviceId advice;
    const char *status;
    const char *words; /* follow the count */
} LossKind;

static const LossKind KINDS[] = {
    {FATE_UNROUTABLE, ADVICE_UNROUTABLE, "unroutable", "matched no queue"},
    {FATE_REFUSED, ADVICE_PUBLISH_CAN_FAIL, "refused", "met a refusal"},
    {FATE_LOST, ADVICE_PUBLISH_CAN_FAIL, "lost messages", "never reached the broker"},
    {FATE_UNSENT, ADVICE_UNSENT, "lost messages", "never left the process"},
    {FATE_AUTO_ACKED, ADVICE_AUTO_ACK, "lost messages", "never got through its handler"},
};

/* A publisher's metrics tell of what is unroutable or nacked, and it may make good the rest. */
static bool is_told_otherwise(const Scenario *scenario, ClientId client,
                              const LostCopy *lost_copy) {
    const ClientTarget target = client_target(scenario, client);
    if (target.kind != CLIENT_PUBLISHER) {
        return false;
    }
    const PublisherSpec *spec = &scenario->publishers.items[target.first];
    return lost_copy->fate == FATE_UNROUTABLE || (spec->confirms && spec->resend) ||
           (spec->confirms && lost_copy->reason == REASON_MAXLEN);
}

static bool check_kind(const DiagnosisContext *context, const LossKind *kind, const LostCopy *own,
                       uint32_t count) {
    TextSubject subject = context->subject;
    const LostCopy *latest = NULL;
    subject.count = 0;
    for (const LostCopy *lost_copy = own; lost_copy < own + count; lost_copy++) {
        if (lost_copy->fate == kind->fate && subject.count++ == 0) {
            latest = lost_copy;
        }
    }
    if (!latest) {
        return false;
    }
    text_add_sentence_about(
        context->text, &subject,
        kind->fate == FATE_AUTO_ACKED ? "%s%s auto-acked {delivery|deliveries} %s"
                                      : "%s%s {publish|publishes} %s",
        world_lost_copy_count(context->world) > LOST_COPY_SAMPLE ? "At least " : "",
        count_describe(subject.count).text, kind->words);
    if (kind->fate == FATE_REFUSED) {
        subject.queue = latest->queue;
        text_add_about(context->text, &subject, "{ by|, the latest by} {queue}: %s",
                       reason_clause(latest->reason));
    }
    text_add(context->text, ".");
    const bool forwards = client_consumer(world_scenario(context->world), latest->client) &&
                          kind->advice == ADVICE_PUBLISH_CAN_FAIL;
    return diagnosis_set_advice(context, kind->status, TONE_HARM,
                                forwards ? ADVICE_CONFIRM_BEFORE_ACK : kind->advice);
}

bool check_losses(const DiagnosisContext *context, ClientId client) {
    LostCopy own[LOST_COPY_SAMPLE];
    const uint32_t sampled = world_lost_copies(context->world, own, LOST_COPY_SAMPLE);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sampled; i++) {
        if (id_equal(own[i].client, client) &&
            !is_told_otherwise(world_scenario(context->world), client, &own[i])) {
            own[count++] = own[i];
        }
    }
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        found |= check_kind(context, &KINDS[i], own, count);
    }
    return found;
}
