/* Reading wire scripts, and the steps and field tables that scenarios share with them. */
#pragma once

#include "broker/version.h"
#include "wire/step.h"
#include "json/type.h"

typedef struct {
    const char *name;
    Version version;
    WireSteps steps;
} WireScript;

/* The script goes into the reader's arena and borrows from the JSON. A recording's `frames` and
 * `queues` are allowed, and not read. Returns false after reporting an error. */
bool wire_script_read(const Reader *reader, const Json *json, WireScript *out);

extern const Type VERSION_TYPE;     /* a Version */
extern const Type TABLE_TYPE;       /* a Table */
extern const Type SHORT_TEXT_TYPE;  /* AMQP's short string: a name or a routing key */
extern const Type PRIORITY_TYPE;    /* a message's priority, as int16_t */
extern const Type CLIENT_STEP_TYPE; /* a WireStep that a scenario's client sends: it has no `ch` */
