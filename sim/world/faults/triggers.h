/* When faults are applied. They wait here and not among the timers, so that a waiting fault changes
 * nothing: the events before it are the same with it as without it. */
#pragma once

#include "base/containers/heap.h"
#include "base/containers/ring.h"
#include "world/consumer/handler.h"

typedef struct {
    const Fault *fault;
    ClientTarget target; /* after a step triggers it, only the instance that ran the step */
    bool triggered;
    bool acted;
    bool spent;          /* its condition has not been false since it was last triggered */
    Micros true_from_us; /* of its condition; NEVER while more than its `time_ms` is false */
} ArmedFault;

typedef ARRAY(uint32_t) ArmedFaultList;

typedef struct {
    ARRAY(ArmedFault) faults;
    Heap timed;   /* by time */
    Heap counted; /* by event number, in place of time */
    ArmedFaultList on_steps;
    ArmedFaultList on_conditions;
    RING(uint32_t) due; /* these are applied before any other event */
    HeapItem waiting;   /* the first condition that needs only time to pass; NEVER if none does */
    uint64_t tests;     /* counts the checks of step and condition triggers, for a limit */
    Micros next_us;     /* when the next fault is due, as far as is known; or NEVER */
} Triggers;

void triggers_add(World *world, const Fault *fault);

/* Call this when the handler has completed its `step`. */
COLD void triggers_after_step(World *world, const Handler *handler);

/* Call this after an event, and after a fault is added or taken. Returns the number of the next
 * event after which it must be called. */
EventNumber triggers_after_event(World *world);

/* Removes and returns a fault that is due, or else the first that waits for a time. */
ArmedFault *triggers_take(Triggers *triggers);

void triggers_visit_storage(Triggers *triggers, StorageVisitor *visitor);
