/* Holds a scenario while it is being read, and declares what the files of the reader share. The
 * field tables fill in the draft. Then each `resolve` function below looks up names, and checks
 * fields against each other. They continue after an error, so a name that could not be read is
 * NULL. */
#pragma once

#include "scenario/name_index.h"
#include "scenario/reader/policy.h"
#include "scenario/reader/read.h"
#include "scenario/size_limits.h"

typedef struct {
    Scenario scenario;
    Policies policies;
    SLICE(const char *) idle_effects;
    const Json *faults;
    const Json *words;
    const Json *recording;

    const Json *json;
    NameIndex names;
} ScenarioDraft;

/* Returns the JSON of an entry in one of the scenario's lists. */
static inline const Json *draft_entry(const ScenarioDraft *draft, const char *list,
                                      uint32_t index) {
    return json_item(json_get(draft->json, list), index);
}

/* These fill a Table, and accept any key. Their fields serve the schema and "did you mean". */
extern const JsonType QUEUE_ARGUMENTS_TYPE, POLICY_DEFINITION_TYPE;

/* For FIELDS_AT. The member must start as CLIENT_DEFAULTS, or as NO_PROPERTIES. */
extern const JsonType CLIENT_TYPE, PROPERTIES_TYPE;
#define CLIENT_DEFAULTS                                                                            \
    { .reconnect_after_us = NEVER, .restart_after_us = NEVER, .heartbeat_us = 60 * SECOND }
#define NO_PROPERTIES                                                                              \
    { .priority = PRIORITY_UNSET }

/* This field is checked, but its value is not kept. */
#define VHOST_FIELD                                                                                \
    { "vhost", IN_PLACE(&VHOST_TYPE), "The virtual host. A scenario has only one." }

extern const JsonType VHOST_TYPE, TIME_DISTRIBUTION_TYPE;
extern const JsonType EXCHANGE_TYPE, QUEUE_TYPE, BINDING_TYPE, PUBLISHER_TYPE, CONSUMER_TYPE,
    WORDS_TYPE;

void profiles_resolve(const JsonReader *reader, ScenarioDraft *draft);
void topology_resolve(const JsonReader *reader, ScenarioDraft *draft);
void publishers_resolve(const JsonReader *reader, ScenarioDraft *draft);
void consumers_resolve(const JsonReader *reader, ScenarioDraft *draft);
void words_resolve(const JsonReader *reader, ScenarioDraft *draft);
void policies_resolve(const JsonReader *reader, ScenarioDraft *draft);

/* Reports each declaration that the version refuses. It checks bindings only if `valid` is true. */
void topology_check_on_broker(const JsonReader *reader, const ScenarioDraft *draft, bool valid);

/* Calls all of the functions above. Returns true if there was no error. */
bool draft_read(const JsonReader *reader, const Json *json, ScenarioDraft *draft);

/* For a draft without errors. It warns the reader about keys that are not modelled, and adds
 * warnings about likely typos and about settings that do nothing to `advice`. */
void draft_add_warnings(const JsonReader *reader, const ScenarioDraft *draft, Problems *advice);

/* Returns the type of a built-in "amq." exchange, or NULL for any other name. */
const char *built_in_exchange_type(const char *name);

/* Returns the id of a message name such as "shop-2", or NO_ID after reporting an error. */
MessageId message_require(const JsonReader *reader, const Scenario *scenario, const char *name,
                          const Json *at);

/* If a basic.consume names no queue, gives it the consumer's queue. `consumer` may be NULL. */
void consume_complete(const JsonReader *reader, const ConsumerSpec *consumer, WireStep *step,
                      const Json *at);

/* Puts the steps of the consumer's `client` into its handler and its `on_error`. */
void consumer_add_client_steps(const JsonReader *reader, ConsumerSpec *consumer, const Json *json);

/* Calls `visit` with each step and its JSON, including the steps in branches. */
typedef void StepVisit(const Step *step, const Json *json, void *context);
void steps_each(Steps steps, const Json *json, StepVisit *visit, void *context);

/* Fills in the `next` of each step. The last step leads to `after`. The steps are inside `retry`,
 * unless that is NULL. */
void steps_link(Steps steps, const Step *after, const Step *retry);
