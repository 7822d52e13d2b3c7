/* The services in the outside world that effects go to, and their outages. */
#pragma once

#include "world/view.h"

/* Applies the effect of the step for this message, whether or not there is an outage. */
NOINLINE StepOutcome effect_apply(World *world, const Step *step, Message message);

OutageKind effect_outage(const World *world, EffectId effect);

void effect_begin_outage(World *world, const Fault *fault);
