/* Objects with stable indices, whose slots are used again once released. A zeroed pool is empty
 * and ready for use. It owns its slots; taking one may move them all. */
#pragma once

#include "base/array.h"

#define POOL(Type)                                                                                 \
    struct {                                                                                       \
        ARRAY(Type) slots;                                                                         \
        ARRAY(uint32_t) vacant;                                                                    \
    }

/* The index of a slot that the caller must fill. */
#define pool_take(pool)                                                                            \
    ((pool)->vacant.count ? (pool)->vacant.items[--(pool)->vacant.count]                           \
                          : (array_make_room(&(pool)->slots), (pool)->slots.count++))

#define pool_at(pool, index) (&(pool)->slots.items[index])
#define pool_release(pool, index) array_push(&(pool)->vacant, index)
#define pool_live(pool) ((pool)->slots.count - (pool)->vacant.count)

/* Forgets the slots if all are vacant, so that copies do not carry them. */
#define pool_shed(pool)                                                                            \
    (pool_live(pool) ? (void)0 : (void)((pool)->slots.count = (pool)->vacant.count = 0))
