#include "explain/diagnosis/diagnose_publisher.h"

/* Adds the sentence, and returns true, if the metric is above 0. */
static bool add_publisher_count(const DiagnosisContext *context, PublisherId id, MetricField field,
                                DiagnosisSentence sentence) {
    const uint64_t count = metric_count(context, field, id.index);
    if (count > 0) {
        diagnosis_add_counted(context, sentence, count);
    }
    return count > 0;
}

/* `published` counts resends too, so it may reach `count` before the last message has gone. */
static bool has_more_to_publish(const DiagnosisContext *context, PublisherId id) {
    const PublisherSpec *spec = &world_scenario(context->world)->publishers.items[id.index];
    const MessageOverride *own = publisher_override(spec, spec->count);
    const MessageId last = own ? own->id : (MessageId){spec->first_id.index + spec->count - 1};
    return metric_count(context, METRIC_PUBLISHER_PUBLISHED, id.index) < spec->count ||
           (spec->count > 0 && world_message(context->world, last).fate == FATE_UNPUBLISHED);
}

static bool add_failed_publishes(const DiagnosisContext *context, PublisherId id) {
    const bool returned = metric_count(context, METRIC_PUBLISHER_RETURNED, id.index) >=
                          metric_count(context, METRIC_PUBLISHER_UNROUTABLE, id.index);
    const bool unroutable =
        add_publisher_count(context, id, METRIC_PUBLISHER_UNROUTABLE,
                            returned ? DIAGNOSIS_RETURNED : DIAGNOSIS_UNROUTABLE);
    return add_publisher_count(context, id, METRIC_PUBLISHER_NACKED, DIAGNOSIS_NACKED) ||
           unroutable;
}

static bool add_outbox_rows(const DiagnosisContext *context, PublisherId id) {
    const uint32_t rows = world_outbox_rows(context->world, id);
    if (rows > 0) {
        diagnosis_add_counted(context, DIAGNOSIS_OUTBOX_ROWS, rows);
    }
    return rows > 0;
}

void diagnose_publisher(const DiagnosisContext *context, PublisherId id) {
    if (add_failed_publishes(context, id)) {
        const bool unroutable = metric_count(context, METRIC_PUBLISHER_UNROUTABLE, id.index) > 0;
        diagnosis_set_advice(context, unroutable ? "unroutable" : "nacked",
                             unroutable ? TONE_HARM : TONE_WARNING,
                             unroutable ? ADVICE_UNROUTABLE : ADVICE_NONE);
    } else if (add_outbox_rows(context, id) || has_more_to_publish(context, id)) {
        diagnosis_set_status(context, "publishing", TONE_GOOD);
    } else if (add_publisher_count(context, id, METRIC_PUBLISHER_UNCONFIRMED,
                                   DIAGNOSIS_AWAITS_CONFIRMS)) {
        diagnosis_set_status(context, "unconfirmed", TONE_PLAIN);
    } else {
        diagnosis_set_status(context,
                             client_is_relay(context->subject.scenario, context->subject.client)
                                 ? "outbox empty"
                                 : "done",
                             TONE_PLAIN);
    }
}

void diagnosis_add_unsent_work(const DiagnosisContext *context, PublisherId id) {
    add_failed_publishes(context, id);
    add_outbox_rows(context, id);
    add_publisher_count(context, id, METRIC_PUBLISHER_UNCONFIRMED, DIAGNOSIS_UNCONFIRMED);
}

bool publisher_has_work(const DiagnosisContext *context, PublisherId id) {
    return has_more_to_publish(context, id) || world_outbox_rows(context->world, id) > 0 ||
           metric_count(context, METRIC_PUBLISHER_UNCONFIRMED, id.index) > 0;
}
