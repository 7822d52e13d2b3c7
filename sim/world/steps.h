/* What the steps of a handler do to the world outside it. In a batch a step acts on every delivery,
 * and a test holds if it holds for any. */
#pragma once

#include "world/handler.h"

/* Records the handler's `step`, for one of its deliveries. */
void step_record(World *world, RecordKind kind, const Handler *handler, const Holding *holding,
                 Outcome outcome);

/* These run the handler's `step`: an ack, nack or reject; an effect, record or publish. */
void step_settle(World *world, Run run);
void step_act(World *world, Run run);

/* These make the draws of the handler's `step`, an `if` or a `work`. */
NOINLINE bool step_test(World *world, Run run);
Micros step_work_us(const World *world, Run run);

/* Makes the exponential draw of a delivery's first `work` as it arrives, so that the processor need
 * not wait for it later. */
uint32_t step_draw_ahead(const World *world, const Delivery *delivery, uint32_t attempt);
