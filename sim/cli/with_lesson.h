/* The start that the commands which take LESSON have in common. */
#pragma once

#include "cli/commands/commands.h"
#include "tutor/lesson/lesson.h"

typedef ExitStatus LessonCommand(const CliOptions *options, const Lesson *lesson);

/* Finds and loads the lesson, with every --set, and prints its problems. If it is usable, runs the
 * command on it. */
ExitStatus with_lesson(const CliOptions *options, LessonCommand *command);
