/* Losses that no queue counts, and that the client may never be told about. */
#include "base/memory.h"
#include "explain/diagnosis/shared_checks.h"
#include "scenario/recording/input_log.h"

typedef struct {
    Fate fate;
    AdviceId advice;
    const char *status;
    DiagnosisSentence sentence;
} LossKind;

static const LossKind KINDS[] = {
    {FATE_UNROUTABLE, ADVICE_UNROUTABLE, "unroutable", DIAGNOSIS_UNROUTABLE},
    {FATE_REFUSED, ADVICE_PUBLISH_CAN_FAIL, "refused", DIAGNOSIS_REFUSED},
    {FATE_LOST, ADVICE_PUBLISH_CAN_FAIL, "lost messages", DIAGNOSIS_LOST_ON_THE_WAY},
    {FATE_UNSENT, ADVICE_UNSENT, "lost messages", DIAGNOSIS_UNSENT},
    {FATE_AUTO_ACKED, ADVICE_AUTO_ACK, "lost messages", DIAGNOSIS_AUTO_ACK_LOST},
};

/* A publisher's unroutable and nacked messages are reported from its metrics. A message that it
 * sends again is not lost. */
static bool is_reported_elsewhere(const Scenario *scenario, ClientId client,
                                  const LostCopy *lost_copy) {
    const ClientTarget target = client_target(scenario, client);
    if (target.kind != CLIENT_PUBLISHER) {
        return false;
    }
    const PublisherSpec *spec = &scenario->publishers.items[target.first];
    return lost_copy->fate == FATE_UNROUTABLE || (spec->confirms && spec->resend) ||
           (spec->confirms && lost_copy->reason == REASON_MAXLEN);
}

/* A framework such as Celery also sends messages of its own, which often have no reader. */
static bool is_own_message_of_program(const Scenario *scenario, const LostCopy *lost_copy) {
    return scenario->inputs && !scenario->inputs->unannounced &&
           scenario_is_external(scenario, client_target(scenario, lost_copy->client)) &&
           scenario_message_sender(scenario, lost_copy->message) >= scenario->publishers.count;
}

/* `same_cause` says that every refusal had the queue and the reason of this one. */
static DiagnosisSentence loss_sentence(const LossKind *kind, const LostCopy *latest,
                                       bool same_cause) {
    if (kind->fate != FATE_REFUSED || !same_cause) {
        return kind->sentence;
    }
    return latest->reason == REASON_MAXLEN        ? DIAGNOSIS_REFUSED_AS_FULL
           : latest->reason == REASON_NO_EXCHANGE ? DIAGNOSIS_NO_EXCHANGE
                                                  : kind->sentence;
}

static bool publishes_without_confirm(const Step *step) {
    return step->kind == STEP_PUBLISH && !step->publish.confirm;
}

static bool publishes_with_confirm(const Step *step) {
    return step->kind == STEP_PUBLISH && step->publish.confirm;
}

static bool check_kind(const DiagnosisContext *context, const LossKind *kind, const LostCopy *own,
                       uint32_t count) {
    TextSubject subject = text_subject_with_count(context->subject, 0);
    const LostCopy *latest = NULL;
    bool same_cause = true;
    for (const LostCopy *copy = own; copy < own + count; copy++) {
        if (copy->fate == kind->fate) {
            latest = latest ? latest : copy;
            same_cause &= copy->reason == latest->reason && id_equal(copy->queue, latest->queue);
            subject.count++;
        }
    }
    if (!latest) {
        return false;
    }
    subject.queue = latest->queue;
    diagnosis_add_about(context, &subject, loss_sentence(kind, latest, same_cause), NULL);
    const ConsumerSpec *consumer = client_consumer(subject.scenario, latest->client);
    const bool forwards = consumer && kind->advice == ADVICE_PUBLISH_CAN_FAIL;
    if (forwards && consumer_any_step(consumer, publishes_with_confirm) &&
        !consumer_any_step(consumer, publishes_without_confirm)) {
        return true; /* its handler got an exception, so what it did next decides the status */
    }
    return diagnosis_set_advice(context, kind->status, TONE_HARM,
                                forwards ? ADVICE_CONFIRM_BEFORE_ACK : kind->advice);
}

bool check_losses(const DiagnosisContext *context, ClientId client) {
    LostCopy own[LOST_COPY_SAMPLE];
    const uint32_t sampled = world_lost_copies(context->world, own, LOST_COPY_SAMPLE);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sampled; i++) {
        if (id_equal(own[i].client, client) &&
            !is_reported_elsewhere(world_scenario(context->world), client, &own[i]) &&
            !is_own_message_of_program(world_scenario(context->world), &own[i])) {
            own[count++] = own[i];
        }
    }
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        found |= check_kind(context, &KINDS[i], own, count);
    }
    if (found && world_lost_copy_count(context->world) > LOST_COPY_SAMPLE) {
        diagnosis_add(context, DIAGNOSIS_MAY_BE_MORE, NULL);
    }
    return found;
}
