/* The start that `list` and `progress` have in common. */
#pragma once

#include "cli/commands.h"
#include "tutor/progress.h"

typedef ExitStatus CourseCommand(const Options *options, const Course *course, Progress *progress);

/* Loads the folder that is the operand, or else the bundled course, and the learner's progress.
 * Reports what is wrong with either, and runs the command on the rest. */
ExitStatus with_course(const Options *options, CourseCommand *command);

/* Appends "not started", "3 of 8 pages" or "done". */
void standing_describe(const Progress *progress, const Lesson *lesson, Text *out);
