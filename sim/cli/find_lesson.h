/* Finds and loads the lesson that a command line names. */
#pragma once

#include "cli/commands/commands.h"
#include "platform/file.h"
#include "tutor/lesson/lesson.h"

/* Returns the ids of the lessons and incidents that come with the program. */
Paths bundled_ids(Arena *arena, const CliOptions *options);

/* `lesson` is a path, or the id of a bundled lesson or incident. Returns its path, or NULL. */
const char *find_lesson(const CliOptions *options, const char *lesson);

/* Like find_lesson, but reports a lesson that does not exist, and suggests a similar id. */
const char *find_lesson_path(const JsonReader *reader, const CliOptions *options,
                             const char *lesson);

/* Returns every --set as one object, for scenario_set_all. */
Json read_settings(const JsonReader *reader, const CliOptions *options);

typedef ExitStatus LessonCommand(const CliOptions *options, const Lesson *lesson);

/* Loads the lesson that is the first operand, applies every --set, and prints the problems. If the
 * lesson is usable, runs the command on it. */
ExitStatus with_lesson(const CliOptions *options, LessonCommand *command);
