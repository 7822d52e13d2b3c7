/* Objects with stable indices, whose slots are used again once released. A zeroed pool is empty
 * and ready for use. It owns its slots; taking one may move them all. */
#pragma once

#include "base/containers/array.h"

#define POOL(Type)                                                                                 \
    struct {                                                                                       \
        ARRAY(Type) slots;                                                                         \
        ARRAY(uint32_t) free_indices;                                                              \
    }

/* Returns the index of a free slot, which the caller must fill. */
#define pool_take(pool)                                                                            \
    ((pool)->free_indices.count ? (pool)->free_indices.items[--(pool)->free_indices.count]         \
                                : (array_make_room(&(pool)->slots), (pool)->slots.count++))

#define pool_at(pool, index) (&(pool)->slots.items[index])
#define pool_release(pool, index) array_push(&(pool)->free_indices, index)
#define pool_used_count(pool) ((pool)->slots.count - (pool)->free_indices.count)

/* Drops the slots if all are free, so that a copy of the pool is small. */
#define pool_clear_if_unused(pool)                                                                 \
    (pool_used_count(pool) ? (void)0 : (void)((pool)->slots.count = (pool)->free_indices.count = 0))
