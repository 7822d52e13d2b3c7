/* A scenario while it is being read. The field tables fill it in; then each part, in the order
 * below, resolves its names and checks what no single field shows. They go on after an error, so
 * a name that could not be read is NULL. */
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

    const Json *json;
    NameIndex names;
} ScenarioDraft;

/* What the file wrote for an entry of one of the scenario's lists. */
static inline const Json *draft_entry(const ScenarioDraft *draft, const char *list,
                                      uint32_t index) {
    return json_item(json_get(draft->json, list), index);
}

extern const JsonType EXCHANGE_TYPE, QUEUE_TYPE, BINDING_TYPE, PUBLISHER_TYPE, CONSUMER_TYPE,
    WORDS_TYPE;

void topology_resolve(const JsonReader *reader, ScenarioDraft *draft);
void publishers_resolve(const JsonReader *reader, ScenarioDraft *draft);
void consumers_resolve(const JsonReader *reader, ScenarioDraft *draft);
void words_resolve(const JsonReader *reader, ScenarioDraft *draft);
void policies_resolve(const JsonReader *reader, ScenarioDraft *draft);

/* Reports each declaration that the chosen version refuses; bindings only in a `sound` draft. */
void topology_check_on_broker(const JsonReader *reader, const ScenarioDraft *draft, bool sound);

/* All of the above. Returns whether there was no error. */
bool draft_read(const JsonReader *reader, const Json *json, ScenarioDraft *draft);

/* For a draft with no error: warns the reader of keys that are not modelled, and `advice` of
 * settings that do nothing and of likely slips. */
void draft_add_warnings(const JsonReader *reader, const ScenarioDraft *draft, Problems *advice);
