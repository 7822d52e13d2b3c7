/* A scenario while it is being read. The field tables fill it in; then each part, in the order
 * below, resolves its names and checks what no single field shows. They go on after an error, so
 * a name that could not be read is NULL. */
#pragma once

#include "scenario/capacity.h"
#include "scenario/names.h"
#include "scenario/policy.h"
#include "scenario/read.h"

typedef struct {
    Scenario scenario;
    Policies policies;
    SLICE(const char *) idle_effects;
    const Json *faults;

    const Json *json;
    Names names;
} Draft;

/* What the file wrote for an entry of one of the scenario's lists. */
static inline const Json *draft_entry(const Draft *draft, const char *list, uint32_t index) {
    return json_item(json_get(draft->json, list), index);
}

extern const Type EXCHANGE_TYPE, QUEUE_TYPE, BINDING_TYPE, PUBLISHER_TYPE, CONSUMER_TYPE;

void topology_resolve(const Reader *reader, Draft *draft);
void publishers_resolve(const Reader *reader, Draft *draft);
void consumers_resolve(const Reader *reader, Draft *draft);
void policies_resolve(const Reader *reader, Draft *draft);

/* Reports each declaration that the chosen version refuses; bindings only in a `sound` draft. */
void topology_try(const Reader *reader, const Draft *draft, bool sound);

/* All of the above. Returns whether there was no error. */
bool draft_read(const Reader *reader, const Json *json, Draft *draft);

/* For a draft with no error: warns the reader of keys that are not modelled, and `advice` of
 * settings that do nothing and of likely slips. */
void draft_advise(const Reader *reader, const Draft *draft, Problems *advice);
