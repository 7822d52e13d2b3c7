/* Where a fault is placed in the run of a real program. Such a run cannot be copied, and its events
 * can have other numbers the next time. So a point is named by what happens there: "the second time
 * that the worker sends an ack". */
#pragma once

#include "scenario/recording/input_log.h"
#include "world/view.h"

typedef enum {
    POINT_AFTER_EVENT,
    POINT_AFTER_REACTION, /* the program has received something, and now pauses or acts */
    POINT_BEFORE_FRAME,   /* the program is about to send the frame */
} PointTiming;

typedef struct {
    uint64_t signature;
    uint32_t occurrence; /* from 1 */
    PointTiming timing;
    Method method; /* if the point is at a frame that the program sends; else METHOD_COUNT */
} FaultPoint;

/* Whether a publisher has sent it. The others are a consumer's own, such as its heartbeats. */
bool message_is_work(const Scenario *scenario, MessageId message);

/* Returns the first of the records that is about such a message, or NULL. */
const EventRecord *records_find_work(const Scenario *scenario, const EventRecords *records);

bool client_is_external(const Scenario *scenario, ClientId client);

/* Returns the record of the frame if the event is that a real program sends one, or else NULL. */
const EventRecord *records_find_program_frame(const Scenario *scenario,
                                              const EventRecords *records);

/* Events that are alike have the same signature. The second gives that of the event which an
 * INPUT_FRAME is about to make. */
uint64_t event_signature(const Scenario *scenario, const EventRecords *records);
uint64_t input_signature(const Scenario *scenario, const Input *input);
