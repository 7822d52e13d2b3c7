/* A format's field tables as a JSON Schema (draft 7), with which an editor completes and explains
 * every key. It says what single values must be; checks across values stay with the reader. */
#pragma once

#include "json/field_tables.h"

Json json_schema(Arena *arena, const JsonType *type, const char *title);
