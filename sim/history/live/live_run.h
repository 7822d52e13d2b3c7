/* A run in which real programs take the place of some clients. The caller gives it what they do,
 * moves its clock, and carries out its outputs. It has no I/O of its own.
 *
 * It holds the one world that reaches each moment first, and only that world makes outputs. To look
 * back, make a History of live_run_scenario, and call history_follow after the run has gone on. */
#pragma once

#include "scenario/recording/input_log.h"
#include "world/external/output.h"
#include "world/view.h"

typedef struct LiveRun LiveRun;

typedef struct {
    ClientTarget clients; /* whose place the programs take */
    bool unannounced;     /* see InputLog */
    bool forgets;         /* it keeps no inputs, so it has no history and no recording */
} LiveRunOptions;

/* The scenario is borrowed. The caller owns the result. */
LiveRun *live_run_new(const Scenario *scenario, const LiveRunOptions *options);
void live_run_free(LiveRun *run);

/* The run owns these. The scenario is a copy that has the inputs, and so plays the run again. */
const Scenario *live_run_scenario(const LiveRun *run);
const World *live_run_world(const LiveRun *run);
ContentStore *live_run_contents(LiveRun *run);

/* The records of the latest event. */
const EventRecords *live_run_records(const LiveRun *run);

/* What the caller must still carry out, in order. It then sets the count to 0. */
Outputs *live_run_outputs(LiveRun *run);

/* The clock, and when the next event is due if no input comes first, which may be NEVER. */
Micros live_run_now_us(const LiveRun *run);
Micros live_run_next_us(const LiveRun *run);

/* Runs the next event, and moves the clock to it. Returns false if there is none. */
bool live_run_step(LiveRun *run);

/* Moves the clock on to that time, but not past the next event. */
void live_run_wait(LiveRun *run, Micros until_us);

/* Runs every event up to that time, and leaves the clock there. */
void live_run_advance(LiveRun *run, Micros until_us);

/* Makes the input the next event, at the present time, and runs that event. What the input points
 * to must last as long as the run. */
void live_run_add(LiveRun *run, Input input);

/* Like world_add_fault. The fault is not among the inputs, so a replay must add it too. */
void live_run_add_fault(LiveRun *run, const Fault *fault);

/* Returns the message that has this id in the scenario, or that a program has published with it. */
MessageId live_run_find_message(const LiveRun *run, const char *name);

/* The id for a message that the client publishes. `name` is its message_id property, or NULL. */
MessageId live_run_published_message(LiveRun *run, ClientId client, const char *name);

/* The number for Input.key. Each effect has its own keys, as separate services would. */
uint32_t live_run_key_number(LiveRun *run, EffectId effect, const char *key);

/* Chooses an unannounced client for a new connection: the first that has no connection, or else
 * the last. */
ClientId live_run_free_client(const LiveRun *run);
