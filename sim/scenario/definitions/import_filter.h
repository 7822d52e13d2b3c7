/* The first part of an import. It keeps what the model can run, and lists what it leaves out. */
#pragma once

#include "scenario/definitions/definitions.h"
#include "scenario/reader/draft.h"

/* Lists what was left out, grouped by cause. A zeroed one is empty. */
typedef struct {
    NameIndex causes;
    ARRAY(Text) names; /* for each cause */
    NameIndex listed;  /* each pair of a cause and a name, to avoid repeats */
    NameIndex partial; /* the queues and exchanges that are left out, or that lost a binding */
    Arena arena;
} Omissions;

/* `cause` is borrowed: "streams, which are not modelled". `name` may be NULL. */
void omissions_add(Omissions *omissions, const char *cause, const char *name);

/* Returns a sentence for each cause, and frees the omissions. */
Sentences omissions_end(Arena *arena, Omissions *omissions);

/* Adds the vhost's "exchanges", "queues", "bindings" and "policies" to a scenario's members. It
 * leaves out everything that the reader or this version would refuse or ignore. */
void import_filter_topology(Arena *arena, const Json *definitions, const char *vhost,
                            Version version, Omissions *omissions, JsonArray *scenario);

/* An entry with no "vhost" is in every vhost. An export of a single vhost has such entries. */
bool is_in_vhost(const Json *entry, const char *vhost);
