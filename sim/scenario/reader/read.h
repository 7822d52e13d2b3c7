/* Reading a scenario, and whatever refers to one. Everything goes into the reader's arena and
 * borrows from the JSON. A function that returns NULL or false has reported why. */
#pragma once

#include "scenario/scenario.h"
#include "wire/amqp_field_types.h"

/* For DEFERRED_AT fields, whose values are then given to the functions below. */
extern const JsonType SCENARIO_TYPE, CONDITION_TYPE, FAULT_TYPE, FAULTS_TYPE, STEP_TYPE, STEPS_TYPE,
    SETTINGS_TYPE;

/* These need no scenario, and are read as any type is: a FaultKind, a StepKind. */
extern const JsonType FAULT_KIND_TYPE, STEP_KIND_TYPE;

/* `json` is the value of a lesson's "scenario" key. */
const Scenario *scenario_read(const JsonReader *reader, const Json *json);

/* As much of it as can be read, with no advice on settings that do nothing. It is never NULL, so
 * that what refers to it can be checked in the same pass; after an error it must not be run. */
const Scenario *scenario_read_partly(const JsonReader *reader, const Json *json);

/* `path` need not be the text of `at`, which is only where a problem points. */
bool metric_read(const JsonReader *reader, const Scenario *scenario, const char *path,
                 const Json *at, Metric *out);

/* An object shaped like `expect`. NULL gives the empty condition, and no faults. */
bool condition_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                    Condition *out);
bool faults_read(const JsonReader *reader, const Scenario *scenario, const Json *json, Faults *out);
bool fault_read(const JsonReader *reader, const Scenario *scenario, const Json *json, Fault *out);

/* The way back, without the trigger. */
Json fault_json(Arena *arena, const Scenario *scenario, const Fault *fault);

/* A string that names a publisher, a consumer or one of its instances. */
bool target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                 ClientTarget *out);

/* A Target, read in that way. The reader's context is the scenario. */
extern const JsonType TARGET_TYPE;

/* The way back: its name, after "publishers." or "consumers." if it shares that with another. */
Json target_json(Arena *arena, const Scenario *scenario, ClientTarget target);

/* A step of that kind as a file writes it; NULL if its name alone is one. */
const char *step_example(StepKind kind);

/* A setting is a JSON member whose key is a path, such as `consumers.worker.prefetch`,
 * `queues.orders.arguments.x-message-ttl` or `faults.1.at`. An entry of a list goes by its name, or
 * by its number from 1. Null removes; an object under a new name adds an entry. An effect whose
 * step a setting removes is kept under `effects`, so that what is expected of it can still be
 * judged.
 *
 * These return the scenario's JSON with the change made, for scenario_read, which is what checks
 * the value. The original stays as it is. Given NULL for `scenario`, they return NULL. */
const Json *scenario_set(const JsonReader *reader, const Json *scenario, const Json *setting);

/* Each member of `settings` in turn; NULL changes nothing. */
const Json *scenario_set_all(const JsonReader *reader, const Json *scenario, const Json *settings);

/* What the file says at that path; NULL if it says nothing. */
const Json *scenario_get(const Json *scenario, const char *path);
