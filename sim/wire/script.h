/* Reads wire scripts. A scenario uses the same steps. */
#pragma once

#include "wire/amqp_field_types.h"
#include "wire/script_step.h"

typedef struct {
    const char *name;
    Version version;
    WireSteps steps;
} WireScript;

/* The script is allocated in the reader's arena, and borrows from the JSON. The `frames` and
 * `queues` keys of a recording are ignored. Returns false after reporting an error. */
bool wire_script_read(const JsonReader *reader, const Json *json, WireScript *out);

/* Reads a WireStep that a scenario's client sends, which has no `ch`. If a basic.consume leaves out
 * `queue` or `consumer_tag`, they are NULL. */
extern const JsonType CLIENT_STEP_TYPE;
