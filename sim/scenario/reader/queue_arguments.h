/* The keys that RabbitMQ reads in a queue's arguments and in a policy's definition. Both types fill
 * a Table, and take any key: their fields are for the schema and for "did you mean". */
#pragma once

#include "json/field_tables.h"

extern const JsonType QUEUE_ARGUMENTS_TYPE, POLICY_DEFINITION_TYPE;
