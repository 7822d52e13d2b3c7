/* RabbitMQ's definitions export: from one to a lesson, and from a scenario to one. Everything goes
 * into the reader's arena and borrows from the JSON. */
#pragma once

#include "json/parse.h"

typedef SLICE(const char *) Sentences;

typedef struct {
    const Json *lesson; /* a whole file, ready for json_print_file */
    const char *vhost;
    const char *summary; /* "3 exchanges, 8 queues, 9 bindings and 1 policy" */
    Sentences left_out;
    Sentences traps;
} ImportResult;

/* Whether a file is an export, and not a lesson. */
bool is_definitions(const Json *json);

/* Takes one vhost: that one, or with NULL the one that has the most queues. It adds a publisher and
 * a consumer. Users, permissions and parameters are counted and never copied. Returns false after
 * reporting an error. */
bool definitions_import(const JsonReader *reader, const Json *definitions, const char *vhost,
                        ImportResult *out);

/* A scenario's topology, as a real broker imports it into a vhost that exists. Importing it changes
 * nothing else there. NULL after reporting an error. */
const Json *definitions_export(const JsonReader *reader, const Json *scenario, const char *vhost);
