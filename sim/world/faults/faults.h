/* What faults do. When they strike is in triggers.h. */
#pragma once

#include "world/world.h"

/* Returns false if the fault found nothing to act on. */
bool fault_apply(World *world, const Fault *fault, ClientTarget target);

/* The ends of `restart_broker` and `memory_alarm`. */
void fault_end_outage(World *world);
void fault_end_alarm(World *world);
