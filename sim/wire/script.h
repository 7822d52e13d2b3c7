/* Reading wire scripts, and the steps that scenarios share with them. */
#pragma once

#include "wire/amqp_field_types.h"
#include "wire/script_step.h"

typedef struct {
    const char *name;
    Version version;
    WireSteps steps;
} WireScript;

/* The script goes into the reader's arena and borrows from the JSON. A recording's `frames` and
 * `queues` are allowed, and not read. Returns false after reporting an error. */
bool wire_script_read(const JsonReader *reader, const Json *json, WireScript *out);

/* A WireStep that a scenario's client sends. It has no `ch`; the `queue` and `consumer_tag` of a
 * basic.consume are NULL if it leaves them out. */
extern const JsonType CLIENT_STEP_TYPE;
