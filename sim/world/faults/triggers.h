/* When faults strike. They wait here and not among the timers, so a fault that has not struck
 * leaves no trace on a run: the events before it are the same with it as without. */
#pragma once

#include "base/containers/heap.h"
#include "base/containers/ring.h"
#include "world/consumer/handler.h"

typedef struct {
    const Fault *fault;
    ClientTarget target; /* narrowed to one instance by a step of that instance */
    bool triggered;
    bool missed;
} ArmedFault;

typedef ARRAY(uint32_t) ArmedFaultList;

typedef struct {
    ARRAY(ArmedFault) faults;
    Heap timed;   /* by time */
    Heap counted; /* by event number, in place of time */
    ArmedFaultList on_steps;
    ArmedFaultList on_conditions;
    RING(uint32_t) due; /* to strike before anything else happens */
    HeapItem waiting;   /* the first condition that lacks only its `time_ms`; NEVER if none does */
    uint64_t tests;     /* how often one that waits for a step or a condition has been looked at */
    Micros next_us;     /* when the next fault strikes, as far as is known; or NEVER */
} Triggers;

void triggers_add(World *world, const Fault *fault);

/* The handler has run its `step` to the end. */
COLD void triggers_after_step(World *world, const Handler *handler);

/* Follows an event, or the adding or taking of a fault. Returns the next event that it must follow.
 */
EventNumber triggers_after_event(World *world);

/* Removes and returns a fault that is due, or else the first that waits for a time. */
ArmedFault *triggers_take(Triggers *triggers);

void triggers_visit_storage(Triggers *triggers, StorageVisitor *visitor);
