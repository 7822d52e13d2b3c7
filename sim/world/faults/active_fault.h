/* A fault that lasts: a partition, a broker that is down, or a forced memory alarm. */
#pragma once

#include "world/timer_kinds.h"
#include "world/world.h"

typedef struct {
    const Fault *fault; /* the one that ends last; NULL while none lasts */
    Micros since_us;
    Micros until_us;
    Timer timer;
} ActiveFault;

/* Returns false if it had already begun, in which case the later end counts. */
bool active_fault_begin(World *world, ActiveFault *active_fault, const Fault *fault);
void active_fault_end(World *world, ActiveFault *active_fault, ClientId client);

static inline bool active_fault_endless(const ActiveFault *active_fault) {
    return active_fault->fault && active_fault->until_us == NEVER;
}
