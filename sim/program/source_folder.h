/* The folder in which a learner edits a program. Both functions wait. */
#pragma once

#include "base/problems.h"

/* Runs the command, whose last word is NULL, and appends what it prints. Returns whether its exit
 * status was 0. */
bool source_build(const char *const *command, Text *output, Problems *problems);

/* A number that changes whenever a source file in the folder, or in one below it, is saved. Other
 * files do not count, because the program or its build may write them. */
uint64_t source_stamp(const char *folder);

/* Returns when the stamp is no longer that one, and has stopped changing. */
bool source_wait_for_save(const char *folder, uint64_t stamp, Problems *problems);
