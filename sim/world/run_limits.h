/* The limits that stop a runaway run within seconds, and well before memory runs out. */
#pragma once

#include "world/world.h"

enum {
    MAX_LIVE_MESSAGES = 3000000, /* in the broker; on the wires; and in the consumers */
    MAX_MESSAGE_IDS = 20000000,
    MAX_CHANNELS = 1000000, /* ever opened */
    MAX_EVENTS = 100000000,
    MAX_EVENTS_AT_ONCE = 50000000,
    MAX_FAULT_TESTS = 500000000,
    MAX_CONTENT_MEGABYTES = 128,
    MAX_WORLD_MEGABYTES = 600,
    EVENTS_BETWEEN_CHECKS = 1024,
};

typedef struct {
    Micros instant_us; /* the time at the last check, and the first check that found it */
    EventNumber instant_began;
    EventNumber measure_at;
    bool measured; /* and not trimmed since */
    size_t content_bytes;
    char
        reached[200]; /* the sentence for a limit that the run is past; empty while there is none */
} RunLimits;

/* The run has made that content. Its store is shared, and may hold more from a copy that has run
 * further; a replay must not be stopped for those. */
void run_limits_count_content(World *world, ContentId content);

/* Follows every few events. A run that is past a limit stops when the event ends. */
COLD void run_limits_check(World *world, size_t temporary_bytes);
