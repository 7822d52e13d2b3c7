/* What the diagnoses of queues and of clients have in common. A check looks for one condition; if
 * it finds it, it writes the diagnosis and returns true. No check reads more than the first few
 * messages of a queue or a buffer. */
#pragma once

#include "explain/diagnosis/diagnosis.h"
#include "explain/sentences/diagnoses.h"
#include "explain/wording.h"

enum {
    SAMPLE_SIZE = 8,
    LOST_COPY_SAMPLE = 256,
};

typedef struct {
    Diagnosis *out;
    Text *text;
    TextSubject subject;
    const World *world;
    const Broker *broker;
    Micros now_us;
} DiagnosisContext;

DiagnosisContext diagnosis_begin(Diagnosis *out, const World *world, Micros now_us);

/* Every diagnosis ends with this. */
void diagnosis_end(const DiagnosisContext *context);

/* These append a sentence. diagnosis_add uses the context's own subject. `values` may be NULL. */
void diagnosis_add(const DiagnosisContext *context, DiagnosisSentence sentence,
                   const TextValues *values);
void diagnosis_add_about(const DiagnosisContext *context, const TextSubject *subject,
                         DiagnosisSentence sentence, const TextValues *values);
void diagnosis_add_counted(const DiagnosisContext *context, DiagnosisSentence sentence,
                           uint64_t count);

/* These append a sentence about the future, which is hidden while the learner makes a prediction.
 * In a countdown, {time} is the time that is left until `at_us`. */
void diagnosis_add_forecast(const DiagnosisContext *context, DiagnosisSentence sentence,
                            const TextValues *values);
void diagnosis_add_countdown(const DiagnosisContext *context, DiagnosisSentence sentence,
                             Micros at_us);

/* These return true. */
bool diagnosis_set_status(const DiagnosisContext *context, const char *status, Tone tone);
bool diagnosis_set_advice(const DiagnosisContext *context, const char *status, Tone tone,
                          AdviceId advice);

/* Rounded, so that a running clock stays readable: "5.3 s", "29 min 4 s". */
TimeText time_describe_rounded(Micros span_us);

/* Finds a message that keeps coming back to that queue. `redelivered` is the flag of this copy. */
bool check_looping(const DiagnosisContext *context, QueueId queue, Message message,
                   bool redelivered);

/* Finds the client's publishes that reached no queue, and its auto-acked deliveries that no
 * handler finished. */
bool check_losses(const DiagnosisContext *context, ClientId client);

uint64_t metric_count(const DiagnosisContext *context, MetricField field, uint32_t index);

/* False for a publisher. */
bool client_as_consumer(const Scenario *scenario, ClientId client, ConsumerId *consumer);

/* Whether a repeating rule of the scenario ends this client when a queue has nothing Ready. */
bool is_stopped_for_ready(const Scenario *scenario, ClientId client);

/* Whether it has hung handlers, and `handler_timeout` will make them throw. */
bool hang_will_end(const World *world, ConsumerId consumer);

/* Whether the consumer will settle something by itself: a handler is under way or due, or a frame
 * is on its way. */
bool consumer_is_making_progress(const World *world, ConsumerId consumer);
