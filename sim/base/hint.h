/* What the compiler cannot know about how often code runs. */
#pragma once

#ifdef __GNUC__
#define ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#else
#define ATTRIBUTES(...)
#endif

/* A function that the path of an ordinary message does not call. It is kept out of its callers,
 * which can then be short enough to be inlined themselves. */
#define RARE ATTRIBUTES(cold, noinline)

/* The same, for one that some workloads call all the time. */
#define APART ATTRIBUTES(noinline)

/* A function on that path, into which all that it calls is inlined, but for the two kinds above. */
#define WHOLE ATTRIBUTES(hot, flatten)
