/* Typed indices. Objects refer to each other by index, so a copy of a world has no pointers to
 * repair. The struct makes the compiler refuse a queue's index in place of a channel's. */
#pragma once

#include <stdint.h>

#define ID_TYPE(Name)                                                                              \
    typedef struct {                                                                               \
        uint32_t index;                                                                            \
    } Name /* NOLINT(bugprone-macro-parentheses): a declarator */

#define NO_INDEX UINT32_MAX
#define NO_ID(Name) ((Name){NO_INDEX})
#define id_valid(id) ((id).index != NO_INDEX)
#define id_equal(a, b) ((a).index == (b).index)
