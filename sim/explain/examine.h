/* What the diagnoses of queues and of clients have in common. A check looks for one condition; if
 * it finds it, it writes the diagnosis and returns true. No check reads more than the first few
 * messages of a queue or a buffer. */
#pragma once

#include "explain/diagnosis.h"
#include "explain/phrase.h"

enum {
    SAMPLE_SIZE = 8,
    CASUALTY_SAMPLE = 256,
};

typedef struct {
    Diagnosis *out;
    Text *text;
    Subject subject;
    const World *world;
    const Broker *broker;
    Micros now_us;
} Exam;

Exam exam_begin(Diagnosis *out, const World *world, Micros now_us);

/* Every diagnosis ends with this. */
void exam_end(const Exam *exam);

/* Appends what is going to happen, which an open prediction must not show. */
void foretell(const Exam *exam, const char *format, ...) PRINTF_LIKE(2);

/* These return true. */
bool conclude(const Exam *exam, const char *status, Tone tone);
bool advise(const Exam *exam, const char *status, Tone tone, AdviceId advice);

/* Rounded, so that a running clock stays readable: "5.3 s", "29 min 4 s". */
TimeText time_roughly(Micros span_us);
TimeText time_until(const Exam *exam, Micros at_us);

/* Finds a message that keeps coming back to that queue. `redelivered` is of the copy in hand. */
bool check_looping(const Exam *exam, QueueId queue, Message message, bool redelivered);

/* Tells of messages that went from the client's own hands to no queue and no handler. */
bool check_losses(const Exam *exam, ClientId client);

uint64_t measure_count(const Exam *exam, MetricField field, uint32_t index);

/* False for a publisher. */
bool client_as_consumer(const Scenario *scenario, ClientId client, ConsumerId *consumer);

/* Whether it has hung handlers, and `handler_timeout` will make them throw. */
bool hang_will_end(const World *world, ConsumerId consumer);

/* Whether the consumer will settle something by itself: a handler is under way or due, or a frame
 * is on its way. */
bool consumer_is_moving(const World *world, ConsumerId consumer);
