/* Loads the course and the learner's progress for the commands that need them. */
#pragma once

#include "cli/commands/commands.h"
#include "tutor/progress/progress.h"

typedef ExitStatus CourseCommand(const CliOptions *options, const Course *course,
                                 Progress *progress);

/* Loads the folder that is the operand, or else the bundled course. It reports the problems that it
 * finds, and runs the command on the lessons that are left. */
ExitStatus with_course(const CliOptions *options, CourseCommand *command);

/* Appends "not started", "3 of 8 pages", "done", or for a lesson that was finished in that way
 * "solution shown". */
void lesson_progress_describe(LessonProgress state, const Lesson *lesson, Text *out);
