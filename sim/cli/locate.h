/* What LESSON and --set on a command line stand for. */
#pragma once

#include "cli/commands.h"
#include "platform/file.h"
#include "json/parse.h"

/* Of the lessons and incidents that come with the program. */
Paths bundled_ids(Arena *arena, const Options *options);

/* Whether locate_lesson would find it. */
bool is_lesson(const Options *options, const char *lesson);

/* The path of LESSON: a file, or the id of a bundled lesson or incident. NULL after reporting an
 * error, with the nearest id. */
const char *locate_lesson(const Reader *reader, const Options *options, const char *lesson);

/* Every --set, as an object for scenario_set_all. NULL after reporting an error. */
const Json *command_line_settings(const Reader *reader, const Options *options);
