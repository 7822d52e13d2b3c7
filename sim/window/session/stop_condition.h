/* Reads what a user types after "Run until": "30s", or "queues.orders.ready = 0 and events > 40".
 */
#pragma once

#include "base/problems.h"
#include "scenario/scenario.h"

typedef struct {
    Condition condition; /* empty for a time */
    Micros at_us;
} StopCondition;

/* The condition belongs to the arena.  */
bool stop_condition_read(Arena *arena, const Scenario *scenario, const char *text,
                         StopCondition *out, Problems *problems);
