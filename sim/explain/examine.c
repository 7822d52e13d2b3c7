#include "explain/examine.h"

#include "base/number.h"

/* Once or twice is an accident; more is a loop. */
enum {
    LOOP_RETURNS = 3
};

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

bool check_looping(const Exam *exam, Message message, bool redelivered) {
    const MessageView view = world_message(exam->world, message.id);
    const uint64_t rejections =
        content_deaths(content_get(world_contents(exam->world), message.content), DEATH_REJECTED);
    /* The requeues are those of all its copies, and this one may have had no part in them. */
    const bool requeued = redelivered && view.requeues >= LOOP_RETURNS;
    Subject subject = exam->subject;
    subject.message = message.id;
    if (requeued && (view.fate == FATE_DELAYED || view.reason == REASON_RETRY_DUE)) {
        say(exam->text, &subject, "{Message} has been retried %s times, with a delay.",
            count_describe(view.requeues).text);
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    if (requeued) {
        say(exam->text, &subject, "{Message} has been requeued %s times.",
            count_describe(view.requeues).text);
        return conclude(exam, "requeue loop", TONE_HARM);
    }
    if (rejections >= LOOP_RETURNS) {
        say(exam->text, &subject, "{Message} has been rejected %s times, and goes round again.",
            count_describe(rejections).text);
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    if (view.published > LOOP_RETURNS) {
        say(exam->text, &subject, "{Message} has been published %s times, each time as new.",
            count_describe(view.published).text);
        return conclude(exam, "retry loop", TONE_WARNING);
    }
    return false;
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
           frame_is_coming(world, client, TO_BROKER) || frame_is_coming(world, client, TO_CLIENT);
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
