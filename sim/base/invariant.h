/* Assertions that stay on in the optimised build. A simulator whose state is wrong would teach
 * something false, so it stops instead. Use `assert` for a check that costs measurable time. */
#pragma once

#include "base/compiler_hints.h"

#define INVARIANT(condition) ((condition) ? (void)0 : invariant_failed(#condition, __func__))

/* Prints which invariant is broken, and aborts. */
COLD _Noreturn void invariant_failed(const char *condition, const char *function);
