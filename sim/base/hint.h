/* What the compiler cannot know about how often code runs. */
#pragma once

/* A function that the path of an ordinary message does not call. It is kept out of its callers,
 * which can then be short enough to be inlined themselves. */
#ifdef __GNUC__
#define RARE __attribute__((cold, noinline))
#else
#define RARE
#endif
