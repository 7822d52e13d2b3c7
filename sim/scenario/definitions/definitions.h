/* Imports a RabbitMQ definitions export as a lesson, and exports a scenario's topology. The results
 * are in the reader's arena, and borrow from the JSON. */
#pragma once

#include "json/parse.h"

typedef SLICE(const char *) Sentences;

typedef struct {
    const Json *lesson; /* a whole file, ready for json_print_file */
    const char *vhost;
    const char *summary; /* "3 exchanges, 8 queues, 9 bindings and 1 policy" */
    Sentences left_out;
    Sentences traps; /* warnings about routes on which messages are lost or loop */
} ImportResult;

/* Returns whether the JSON is a definitions export, and not a lesson. */
bool is_definitions(const Json *json);

/* Each may be NULL. */
typedef struct {
    const char *vhost;  /* by default the one with the most queues, of those that have `queue` */
    const char *queue;  /* imports only this queue, what feeds it and what follows from it */
    const char *client; /* of the consumer that is added; a name in CLIENT_FILES */
} ImportChoice;

/* Imports one vhost, and adds a publisher and a consumer. Users, permissions and parameters are
 * counted, but never copied. Returns false after reporting an error. */
bool definitions_import(const JsonReader *reader, const Json *definitions, ImportChoice choice,
                        ImportResult *out);

/* Returns definitions that a real broker can import into an existing vhost, without changing
 * anything else there. Returns NULL after reporting an error. */
const Json *definitions_export(const JsonReader *reader, const Json *scenario, const char *vhost);

/* Returns a policy pattern that matches exactly the sorted names from index `*next` on. It takes as
 * many names as fit in one pattern, and advances `*next`. */
const char *policy_pattern_for(Arena *arena, Sentences names, uint32_t *next);
