/* A channel's outstanding deliveries: a series of Unacked, numbered by delivery tag. */
#pragma once

#include "base/series.h"
#include "broker/entry.h"

typedef struct {
    Serial tag;
    Entry entry;
    Micros delivered_us;
    uint32_t consumer;
    uint32_t turn : 31;  /* its place among its queue's deliveries; it wraps around */
    uint32_t hollow : 1; /* the queue has taken the message away, and only the tag is left */
} Unacked;

typedef Series Tags;

static inline bool tags_any(const Tags *tags) {
    return tags->length > 0;
}

/* NULL unless it is outstanding. */
static inline Unacked *tags_find(const Tags *tags, uint64_t delivery_tag) {
    return series_find(tags, delivery_tag, sizeof(Unacked));
}

/* NULL if there is none. */
static inline Unacked *tags_oldest(const Tags *tags) {
    return tags_any(tags) ? series_front(tags, sizeof(Unacked)) : NULL;
}

static inline void tags_remove(Tags *tags, Unacked *unacked) {
    series_remove(tags, &unacked->tag, sizeof *unacked);
}
