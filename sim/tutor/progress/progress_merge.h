/* Brings the progress of another computer into a progress file. */
#pragma once

#include "base/problems.h"

/* Adds to the file at `path`, which may be missing, each entry of `other_path` that it lacks. The
 * entries stay in order of date, and the learner's name is taken only if the file has none.
 * If either file has an error, nothing changes. */
bool progress_merge_file(const char *path, const char *other_path, uint32_t *added,
                         Problems *problems);
