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
APART bool step_test(World *world, Run run);
Micros step_work_us(const World *world, Run run);

/* The draw for the `work` step that a handler comes to after `turn` others. */
Luck step_luck(const World *world, const Delivery *delivery, uint32_t turn);

/* Whether a `work` among them takes a random time. */
bool steps_draw_work(Steps steps);
