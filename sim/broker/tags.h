/* A channel's outstanding delivery tags. Settling any of them takes logarithmic time at worst, and
 * one that is never settled keeps no memory alive for those after it. */
#pragma once

#include "broker/state.h"

/* Tags are added in rising order. */
void tags_add(Tags *tags, uint64_t delivery_tag, uint32_t unacked);

/* NULL unless it is outstanding. Valid until the tags change. */
Tag *tags_find(const Tags *tags, uint64_t delivery_tag);

/* Returns its Unacked. */
uint32_t tags_remove(Tags *tags, Tag *tag);

/* NULL if there is none. */
static inline Tag *tags_oldest(const Tags *tags) {
    return tags->outstanding ? ring_front(&tags->ring) : NULL;
}
