/* What the compiler cannot know about the path of an ordinary message. */
#pragma once

#include <stddef.h>

#ifdef __GNUC__
#define ATTRIBUTES(...) __attribute__((__VA_ARGS__))
/* GCC drops a call to a function that only prefetches, unless it seems to do more. */
#define PREFETCH_LINE(address)                                                                     \
    __builtin_prefetch(address);                                                                   \
    __asm__ volatile("")
#else
#define ATTRIBUTES(...)
#define PREFETCH_LINE(address) ((void)(address))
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

/* Has the processor bring an object into its cache, without waiting for it. */
static inline void cache_warm(const void *object, size_t size_bytes) {
    const size_t line_bytes = 64;
    for (size_t offset = 0; offset < size_bytes; offset += line_bytes) {
        PREFETCH_LINE((const char *)object + offset);
    }
    PREFETCH_LINE((const char *)object + size_bytes - 1);
}
