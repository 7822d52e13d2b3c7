#include "world/state.h"

bool active_fault_begin(World *world, ActiveFault *active_fault, const Fault *fault) {
    const bool begins = !active_fault->fault;
    const Micros until_us = time_after(world->now_us, fault->for_us);
    if (begins) {
        active_fault->since_us = world->now_us;
    }
    if (begins || until_us > active_fault->until_us) {
        active_fault->fault = fault;
        active_fault->until_us = until_us;
        set_timer(world, active_fault->timer, until_us);
    }
    return begins;
}

void active_fault_end(World *world, ActiveFault *active_fault, ClientId client) {
    record_fault(world, RECORD_FAULT_ENDED, client, active_fault->fault);
    active_fault->fault = NULL;
}
