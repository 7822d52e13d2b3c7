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
    Micros instant_us; /* the simulated time at the last check */
    EventNumber instant_began;
    EventNumber measure_at;
    bool measured; /* the world was measured, and has not been trimmed since */
    size_t content_bytes;
    char reached[200]; /* says which limit the run has passed; empty if none */
} RunLimits;

/* Counts a content that the run has made. The store's own size cannot be used: a copy of the world
 * that has run further shares the store, and its contents must not stop a replay. */
void run_limits_count_content(World *world, ContentId content);

/* A run that has passed a limit stops when the current event ends. `temporary_bytes` is memory that
 * this event uses outside the world. */
COLD void run_limits_check(World *world, size_t temporary_bytes);

/* Stops a run that plays a recording, because a fault was added that the program never had. */
COLD void run_limits_end_recording(World *world);
