/* Defines a step of a wire script: a method that a client sends, a wait or a lost connection. A
 * scenario uses the same steps for a consumer's `setup` and for the `send` fault. */
#pragma once

#include "broker/amqp/frame.h"

typedef enum {
    WIRE_METHOD,
    WIRE_WAIT,
    WIRE_CONNECTION_DROP,
} WireOp;

/* Its strings and tables belong to the arena that it was read into. */
typedef struct {
    WireOp op;
    Method method;
    const char *ch; /* NULL in a scenario, where the client is known */
    MethodArguments request;
    Settlement settlement;
    Content content; /* of a basic.publish */
    bool mandatory;
    Micros wait_us;
} WireStep;

typedef SLICE(WireStep) WireSteps;

/* Returns the frame of a WIRE_METHOD step, which borrows from it. A publish gets no message id. */
Frame wire_step_frame(const WireStep *step, ChannelId channel, ContentStore *contents);
