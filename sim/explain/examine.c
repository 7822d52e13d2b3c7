#include "explain/examine.h"

#include <string.h>

#include "base/number.h"

Exam exam_begin(Diagnosis *out, const World *world, Micros now_us) {
    text_clear(&out->text);
    out->present_bytes = UINT32_MAX;
    out->advice = ADVICE_NONE;
    out->changes_nothing = false;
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

bool advise(const Exam *exam, const char *status, Tone tone, AdviceId advice) {
    exam->out->advice = advice;
    return conclude(exam, status, tone);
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

void diagnosis_drop_forecast(Diagnosis *diagnosis) {
    diagnosis->text.count = diagnosis->present_bytes;
    text_add(&diagnosis->text, ""); /* moves the terminator */
}
