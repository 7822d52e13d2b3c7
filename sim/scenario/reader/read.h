/* Reads a scenario, and the values that refer to one. The results are in the reader's arena, and
 * borrow from the JSON. A function that returns NULL or false has reported the reason. */
#pragma once

#include "scenario/scenario.h"
#include "wire/amqp_field_types.h"

/* For DEFERRED_AT fields, whose values are then given to the functions below. */
extern const JsonType SCENARIO_TYPE, CONDITION_TYPE, FAULT_TYPE, FAULTS_TYPE, STEP_TYPE, STEPS_TYPE,
    SETTINGS_TYPE;

/* These can be read without a scenario. They fill a FaultKind and a StepKind. */
extern const JsonType FAULT_KIND_TYPE, STEP_KIND_TYPE;

/* `json` is the value of a lesson's "scenario" key. */
const Scenario *scenario_read(const JsonReader *reader, const Json *json);

/* Reads as much as possible, and gives no advice. It never returns NULL, so that references to the
 * scenario can be checked in the same pass. After an error, the scenario must not be run. */
const Scenario *scenario_read_partly(const JsonReader *reader, const Json *json);

/* Reads the metric at `path`. `at` is only the place that an error points at. */
bool metric_read(const JsonReader *reader, const Scenario *scenario, const char *path,
                 const Json *at, Metric *out);

/* A condition has the format of `expect`. A NULL `json` gives an empty condition, or no faults. */
bool condition_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                    Condition *out);
bool faults_read(const JsonReader *reader, const Scenario *scenario, const Json *json, Faults *out);
bool fault_read(const JsonReader *reader, const Scenario *scenario, const Json *json, Fault *out);

/* Turns a fault back into JSON, without its trigger. */
Json fault_json(Arena *arena, const Scenario *scenario, const Fault *fault);

/* Returns the id of a message name such as "shop-2", or none. `extras` is how many messages each
 * client may have sent beyond its `count`. */
MessageId message_find(const Scenario *scenario, const char *name, uint32_t extras);

/* Reads a string that names a publisher, a consumer or one of its instances. */
bool target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                 ClientTarget *out);

/* Reads a string such as "effects.charge". */
bool effect_target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                        EffectId *out);

/* Returns the target's name, with "publishers." or "consumers." before it if that is needed. */
Json target_json(Arena *arena, const Scenario *scenario, ClientTarget target);

/* Returns the JSON text of an example step, or NULL if the step is written as only its name. */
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

/* Adds the effects of `steps` that the scenario does not have to its "effects" list. */
const Json *scenario_keep_effects(Arena *arena, const Json *scenario, const Json *steps);

/* Applies each member of `settings` in order. `settings` may be NULL. */
const Json *scenario_set_all(const JsonReader *reader, const Json *scenario, const Json *settings);

/* Returns the value at a setting's path, or NULL if the file has none. */
const Json *scenario_get(const Json *scenario, const char *path);
