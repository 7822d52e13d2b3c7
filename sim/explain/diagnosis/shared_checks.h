/* What the diagnoses of queues and of clients have in common. A check looks for one condition; if
 * it finds it, it writes the diagnosis and returns true. No check reads more than the first few
 * messages of a queue or a buffer. */
#pragma once

#include "explain/diagnosis/diagnosis.h"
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

/* Appends what is going to happen, which an open prediction must not show. */
void diagnosis_add_forecast(const DiagnosisContext *context, const char *format, ...)
    PRINTF_LIKE(2);

/* These return true. */
bool diagnosis_set_status(const DiagnosisContext *context, const char *status, Tone tone);
bool diagnosis_set_advice(const DiagnosisContext *context, const char *status, Tone tone,
                          AdviceId advice);

/* Rounded, so that a running clock stays readable: "5.3 s", "29 min 4 s". */
TimeText time_describe_rounded(Micros span_us);
TimeText time_until(const DiagnosisContext *context, Micros at_us);

/* Finds a message that keeps coming back to that queue. `redelivered` is of the copy in hand. */
bool check_looping(const DiagnosisContext *context, QueueId queue, Message message,
                   bool redelivered);

/* Tells of messages that went from the client's own hands to no queue and no handler. */
bool check_losses(const DiagnosisContext *context, ClientId client);

uint64_t metric_count(const DiagnosisContext *context, MetricField field, uint32_t index);

/* False for a publisher. */
bool client_as_consumer(const Scenario *scenario, ClientId client, ConsumerId *consumer);

/* Whether it has hung handlers, and `handler_timeout` will make them throw. */
bool hang_will_end(const World *world, ConsumerId consumer);

/* Whether the consumer will settle something by itself: a handler is under way or due, or a frame
 * is on its way. */
bool consumer_is_making_progress(const World *world, ConsumerId consumer);
