/* What the compiler cannot know about the path of an ordinary message. */
#pragma once

#ifdef __GNUC__
#define ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#else
#define ATTRIBUTES(...)
#endif

/* A function that the path does not call. It is kept out of its callers, which can then be short
 * enough to be inlined themselves. */
#define RARE ATTRIBUTES(cold, noinline)

/* The same, for one that some workloads call all the time. */
#define APART ATTRIBUTES(noinline)

/* A function on that path, into which all that it calls is inlined, but for the two kinds above. */
#define WHOLE ATTRIBUTES(hot, flatten)

/* Ends a struct that every message looks up by index, so that its size is 1, 3, 5 or 9 times a
 * power of two. Finding one then takes no multiplication. */
#define STRIDE_PADDING(size_bytes) char padding[size_bytes]
