/* Hints about inlining. The event loop is made of many small functions, and it is much faster when
 * the usual path is inlined and the rest is not. docs/performance.md has the figure. */
#pragma once

#ifdef __GNUC__
#define ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#else
#define ATTRIBUTES(...)
#endif

/* The compiler inlines everything that this function calls, except the two kinds below. */
#define FLATTEN ATTRIBUTES(hot, flatten)

/* This function is never inlined. */
#define NOINLINE ATTRIBUTES(noinline)

/* This function is never inlined, and it is rarely called. */
#define COLD ATTRIBUTES(cold, noinline)
