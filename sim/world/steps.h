/* What the steps of a handler do to the world outside it. In a batch a step acts on every delivery,
 * and a test holds if it holds for any. */
#pragma once

#include "world/handler.h"

/* Records a step once, under the handler's first delivery. */
void step_record(World *world, RecordKind kind, const Handler *handler, Outcome outcome);

/* Runs the handler's `step`: an ack, nack, reject, effect, record or publish. */
void step_act(World *world, const Handler *handler);

/* These make the draws of the handler's `step`, an `if` or a `work`. */
bool step_test(World *world, Handler *handler);
Micros step_work_us(const World *world, Handler *handler);
