#include "explain/diagnosis/shared_checks.h"

#include <string.h>

#include "base/min_max.h"

DiagnosisContext diagnosis_begin(Diagnosis *out, const World *world, Micros now_us) {
    text_clear(&out->text);
    out->present_bytes = UINT32_MAX;
    out->advice = ADVICE_NONE;
    out->changes_nothing = false;
    return (DiagnosisContext){out,   &out->text,          text_subject_new(world),
                              world, world_broker(world), now_us};
}

void diagnosis_end(const DiagnosisContext *context) {
    context->out->present_bytes = MIN(context->out->present_bytes, context->text->count);
}

void diagnosis_add_about(const DiagnosisContext *context, const TextSubject *subject,
                         DiagnosisSentence sentence, const TextValues *values) {
    text_add_sentence(context->text, &DIAGNOSIS_SENTENCES[sentence], subject, values);
}

void diagnosis_add(const DiagnosisContext *context, DiagnosisSentence sentence,
                   const TextValues *values) {
    diagnosis_add_about(context, &context->subject, sentence, values);
}

void diagnosis_add_counted(const DiagnosisContext *context, DiagnosisSentence sentence,
                           uint64_t count) {
    const TextSubject subject = text_subject_with_count(context->subject, count);
    diagnosis_add_about(context, &subject, sentence, NULL);
}

void diagnosis_add_forecast(const DiagnosisContext *context, DiagnosisSentence sentence,
                            const TextValues *values) {
    diagnosis_end(context);
    diagnosis_add(context, sentence, values);
}

void diagnosis_add_countdown(const DiagnosisContext *context, DiagnosisSentence sentence,
                             Micros at_us) {
    const TimeText left = time_describe_rounded(MAX(at_us - context->now_us, 0));
    diagnosis_add_forecast(context, sentence, &(TextValues){.time = left.text});
}

bool diagnosis_set_status(const DiagnosisContext *context, const char *status, Tone tone) {
    context->out->status = status;
    context->out->tone = tone;
    return true;
}

bool diagnosis_set_advice(const DiagnosisContext *context, const char *status, Tone tone,
                          AdviceId advice) {
    context->out->advice = advice;
    return diagnosis_set_status(context, status, tone);
}

TimeText time_describe_rounded(Micros span_us) {
    const Micros grain_us = span_us >= SECOND        ? SECOND / 10
                            : span_us >= MILLISECOND ? MILLISECOND
                                                     : 1;
    return time_describe((span_us + grain_us / 2) / grain_us * grain_us);
}

uint64_t metric_count(const DiagnosisContext *context, MetricField field, uint32_t index) {
    return (uint64_t)world_metric(context->world,
                                  &(Metric){.field = field, .first = index, .count = 1});
}

bool client_as_consumer(const Scenario *scenario, ClientId client, ConsumerId *consumer) {
    const ClientTarget target = client_target(scenario, client);
    *consumer = (ConsumerId){target.first};
    return target.kind == CLIENT_CONSUMER;
}

bool hang_will_end(const World *world, ConsumerId consumer) {
    if (world_consumer(world, consumer).hung == 0 ||
        world_scenario(world)->instances.items[consumer.index].spec->handler_timeout_us == NEVER) {
        return false;
    }
    DeliveryView held[SAMPLE_SIZE];
    const uint32_t count = world_client_deliveries(world, consumer, held, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        if (held[i].state == DELIVERY_HUNG && held[i].threw) {
            return false; /* `on_error` has no timeout */
        }
    }
    return true;
}

static bool frame_is_coming(const World *world, ClientId client, Direction direction) {
    InFlight first;
    return world_in_flight(world, client, direction, &first, 1) == 1 && first.arrives_us != NEVER;
}

bool consumer_is_making_progress(const World *world, ConsumerId consumer) {
    const Scenario *scenario = world_scenario(world);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    const ClientId client = client_of_consumer(scenario, consumer);
    const ConsumerView view = world_consumer(world, consumer);
    const bool about_to_start = view.hung == 0 && view.buffered >= spec->batch_size;
    return view.running > view.hung || about_to_start || view.flush_us != NEVER ||
           hang_will_end(world, consumer) || frame_is_coming(world, client, TO_BROKER) ||
           frame_is_coming(world, client, TO_CLIENT);
}

void diagnosis_drop_forecast(Diagnosis *diagnosis) {
    diagnosis->text.count = diagnosis->present_bytes;
    text_add(&diagnosis->text, ""); /* moves the terminator */
}

bool is_stopped_for_ready(const Scenario *scenario, ClientId client) {
    ARRAY_EACH (const Fault, fault, &scenario->faults) {
        const Condition when = fault->trigger.when;
        if ((fault->kind == FAULT_CRASH || fault->kind == FAULT_DRAIN) && fault->trigger.repeat &&
            when.count == 1 && when.items->metric.field == METRIC_QUEUE_READY &&
            when.items->max == 0 &&
            client.index - client_of_target(scenario, fault->target).index < fault->target.count) {
            return true;
        }
    }
    return false;
}
