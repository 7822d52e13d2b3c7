/* What a learner types after "Run until": "30s", or "queues.orders.ready = 0 and events > 40". */
#pragma once

#include "scenario/read.h"

typedef struct {
    Condition condition; /* empty for a time */
    Micros at_us;
} Until;

/* The condition belongs to the arena. Returns false after appending the reason to `complaint`. */
bool until_read(Arena *arena, const Scenario *scenario, const char *text, Until *out,
                Text *complaint);
