/* What faults do. triggers.h decides when they are applied. */
#pragma once

#include "world/timer_kinds.h"
#include "world/world.h"

/* A fault that lasts for some time: a partition, a stopped broker, a forced memory alarm or an
 * outage. */
typedef struct {
    const Fault *fault; /* the one that ends last; NULL if none is active */
    Micros since_us;
    Micros until_us;
    Timer timer;
} ActiveFault;

/* Returns false if such a fault was already active. The later of the two ends then counts. */
bool active_fault_begin(World *world, ActiveFault *active, const Fault *fault);
void active_fault_end(World *world, ActiveFault *active, ClientId client);

static inline bool active_fault_endless(const ActiveFault *active) {
    return active->fault && active->until_us == NEVER;
}

/* Returns false if the fault found nothing to act on. */
bool fault_apply(World *world, const Fault *fault, ClientTarget target);

/* The ends of `restart_broker` and `memory_alarm`. */
void fault_end_broker_stop(World *world);
void fault_end_alarm(World *world);
