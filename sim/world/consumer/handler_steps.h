/* What the steps of a handler do to the world outside it. In a batch a step acts on every delivery,
 * and a test holds if it holds for any. */
#pragma once

#include "world/consumer/handler.h"

/* Records the handler's `step`, for one of its deliveries. */
void step_record(World *world, RecordKind kind, const Handler *handler,
                 const ClientDelivery *client_delivery, StepOutcome outcome);

/* These run the handler's `step`: an ack, nack or reject; an effect, record or publish. */
void step_settle(World *world, RunningHandler run);
void step_run_action(World *world, RunningHandler run);

/* These make the draws of the handler's `step`, an `if` or a `work`. */
NOINLINE bool step_evaluate_branch(World *world, RunningHandler run);
Micros step_work_us(const World *world, RunningHandler run);

/* Makes the exponential draw of a delivery's first `work` as it arrives, so that the processor need
 * not wait for it later. */
uint32_t step_draw_ahead(const World *world, const Delivery *delivery, uint32_t attempt);
