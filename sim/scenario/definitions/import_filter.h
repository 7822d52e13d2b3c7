/* The first half of an import: keeping what the model can run, and naming the rest. */
#pragma once

#include "scenario/definitions/definitions.h"
#include "scenario/reader/draft.h"

/* What was left out, gathered by cause. A zeroed one is empty. */
typedef struct {
    NameIndex causes;
    ARRAY(Text) names; /* for each cause */
    NameIndex listed;  /* each cause with each of its names */
    NameIndex partial; /* the queues and exchanges that are left out, or that lost a binding */
    Arena arena;
} Omissions;

/* `cause` is borrowed: "streams, which are not modelled". `name` may be NULL. */
void omissions_add(Omissions *omissions, const char *cause, const char *name);

/* A sentence for each cause. This frees the omissions. */
Sentences omissions_end(Arena *arena, Omissions *omissions);

/* Adds the vhost's "exchanges", "queues", "bindings" and "policies" to a scenario's members, with
 * nothing in them that the reader or that version would refuse or ignore. */
void import_filter_topology(Arena *arena, const Json *definitions, const char *vhost,
                            Version version, Omissions *omissions, JsonArray *scenario);

/* An export of one vhost gives its entries none. */
bool is_in_vhost(const Json *entry, const char *vhost);
