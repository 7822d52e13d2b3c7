/* One run of a scenario: the clock, the broker, its clients and the ledger of effects.
 *
 * A run is a pure function of the scenario, its inputs and the faults added to it, and a world can
 * be copied between any two events. It has no globals, wall clock or I/O. */
#pragma once

#include "world/event.h"

typedef struct World World;
typedef struct Client Client; /* defined in clients/client.h */

/* The caller owns what world_new and world_copy return, and releases it with world_free. Both
 * arguments are borrowed, and outlive the world and its copies. */
World *world_new(const Scenario *scenario, ContentStore *contents);
World *world_copy(const World *world);
size_t world_size_bytes(const World *world);
void world_free(World *world);

const Scenario *world_scenario(const World *world);
const ContentStore *world_contents(const World *world);
const Broker *world_broker(const World *world);

/* Adds a fault after the scenario's own. If its event or time has passed, it is applied at once, at
 * the time of the latest event. `fault` is borrowed. */
void world_add_fault(World *world, const Fault *fault);

/* How many events have run, and the clock. */
EventNumber world_events(const World *world);
Micros world_now_us(const World *world);

/* When the next event is due, or NEVER if there is none or the run has reached a limit. The world
 * does not stop at the scenario's duration; the caller must do that. */
Micros world_next_us(const World *world);

/* Runs the next event, and appends its records to `sink` unless that is NULL. Watching a run never
 * changes it. Returns false if there is no next event. */
bool world_step(World *world, EventRecords *sink);

/* Runs every event up to and at `until_us`, without records, and leaves the clock there. */
void world_run_until(World *world, Micros until_us);

/* Why the run cannot go on, as a sentence that names the limit; NULL while it can. */
const char *world_limit_reached(const World *world);

double world_metric(const World *world, const Metric *metric);
bool world_meets(const World *world, const Expectation *expectation);
bool world_holds(const World *world, Condition condition);
