#include "explain/examine.h"

#include <string.h>

#include "base/number.h"

Exam exam_begin(Diagnosis *out, const World *world, Micros now_us) {
    text_clear(&out->text);
    out->present_bytes = UINT32_MAX;
    return (Exam){out, &out->text, subject_in(world), world, world_broker(world), now_us};
}

void exam_end(const Exam *exam) {
    exam->out->present_bytes = MIN(exam->out->present_bytes, exam->text->count);
}

void foretell(const Exam *exam, const char *format, ...) {
    exam_end(exam);
    text_add(exam->text, exam->text->count > 0 ? " " : "");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(exam->text, format, arguments);
    va_end(arguments);
}

bool conclude(const Exam *exam, const char *status, Tone tone) {
    exam->out->status = status;
    exam->out->tone = tone;
    return true;
}

TimeText time_roughly(Micros span_us) {
    const Micros grain_us = span_us >= SECOND        ? SECOND / 10
                            : span_us >= MILLISECOND ? MILLISECOND
                                                     : 1;
    return time_describe((span_us + grain_us / 2) / grain_us * grain_us);
}

TimeText time_until(const Exam *exam, Micros at_us) {
    return time_roughly(at_us > exam->now_us ? at_us - exam->now_us : 0);
}

uint64_t measure_count(const Exam *exam, MetricField field, uint32_t index) {
    return (uint64_t)world_metric(exam->world,
                                  &(Metric){.field = field, .first = index, .count = 1});
}

bool client_as_consumer(const Scenario *scenario, ClientId client, ConsumerId *consumer) {
    const Target target = client_target(scenario, client);
    *consumer = (ConsumerId){target.first};
    return target.kind == CLIENT_CONSUMER;
}

bool consumes_from(const Instance *instance, const char *queue) {
    ARRAY_EACH (const WireStep, step, &instance->setup) {
        const bool takes = step->op == WIRE_METHOD && (step->method == METHOD_BASIC_CONSUME ||
                                                       step->method == METHOD_BASIC_GET);
        if (takes && strcmp(step->request.queue, queue) == 0) {
            return true;
        }
    }
    return false;
}

bool hang_will_end(const World *world, ConsumerId consumer) {
    if (world_consumer(world, consumer).hung == 0 ||
        world_scenario(world)->instances.items[consumer.index].spec->handler_timeout_us == NEVER) {
        return false;
    }
    Held held[SAMPLE_SIZE];
    const uint32_t count = world_held(world, consumer, held, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        if (held[i].state == HELD_HUNG && held[i].threw) {
            return false; /* nothing times `on_error` out */
        }
    }
    return true;
}

static bool frame_is_coming(const World *world, ClientId client, Direction direction) {
    InFlight first;
    return world_in_flight(world, client, direction, &first, 1) == 1 && first.arrives_us != NEVER;
}

bool consumer_is_moving(const World *world, ConsumerId consumer) {
    const Scenario *scenario = world_scenario(world);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    const ClientId client = client_of_consumer(scenario, consumer);
    const ConsumerView view = world_consumer(world, consumer);
    const bool about_to_start = view.hung == 0 && view.buffered >= spec->batch_size;
    return view.running > view.hung || about_to_start || view.flush_us != NEVER ||
           hang_will_end(world, consumer) || frame_is_coming(world, client, TO_BROKER) ||
           frame_is_coming(world, client, TO_CLIENT);
}

void diagnose_effect(Diagnosis *out, const World *world, EffectId effect) {
    const Exam exam = exam_begin(out, world, world_now_us(world));
    const uint64_t repeats = measure_count(&exam, METRIC_EFFECT_DUPLICATED, effect.index);
    const uint64_t lost = measure_count(&exam, METRIC_EFFECT_LOST, effect.index);
    conclude(&exam, "once each", TONE_GOOD);
    if (repeats > 0) {
        text_format(exam.text, "Applied %s time%s too often.", count_describe(repeats).text,
                    plural(repeats));
        conclude(&exam, "duplicated", TONE_HARM);
    }
    if (lost > 0) {
        say_next(exam.text, &exam.subject,
                 "Never applied to %s message%s, of which no copy is left.",
                 count_describe(lost).text, plural(lost));
        conclude(&exam, "lost", TONE_HARM);
    }
    exam_end(&exam);
}

void diagnosis_drop_forecast(Diagnosis *diagnosis) {
    diagnosis->text.count = diagnosis->present_bytes;
    text_add(&diagnosis->text, ""); /* moves the terminator */
}
