/* What LESSON and --set on a command line stand for. */
#pragma once

#include "cli/commands/commands.h"
#include "platform/file.h"
#include "json/parse.h"

/* Of the lessons and incidents that come with the program. */
Paths bundled_ids(Arena *arena, const CliOptions *options);

/* Whether find_lesson_path would find it. */
bool is_lesson(const CliOptions *options, const char *lesson);

/* The path of LESSON: a file, or the id of a bundled lesson or incident. NULL after reporting an
 * error, with the nearest id. */
const char *find_lesson_path(const JsonReader *reader, const CliOptions *options,
                             const char *lesson);

/* Every --set, as an object for scenario_set_all. NULL after reporting an error. */
const Json *command_line_settings(const JsonReader *reader, const CliOptions *options);
