/* The parts of a consumer's form that depend on its `client`. The results are in the arena. */
#pragma once

#include "sandbox/editing/json_path.h"

typedef SLICE(JsonPath) ClientPaths;

/* If `path` is a consumer's `client`, returns a path for each setting of that framework. */
ClientPaths client_setting_paths(Arena *arena, const Json *lesson, const JsonPath *path);

/* Returns the list of values to offer, or NULL if `path` is no such setting. */
const Json *client_setting_choices(Arena *arena, const Json *lesson, const JsonPath *path);

/* Returns the path, with a description that gives the client's default if it has its own. */
const JsonPath *path_with_client_default(Arena *arena, const Json *lesson, const JsonPath *path);
