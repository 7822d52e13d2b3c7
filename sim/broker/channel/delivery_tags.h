/* A channel's outstanding deliveries: a map from delivery tags to Unacked items. */
#pragma once

#include "base/containers/sequence_map.h"
#include "broker/storage/queue_entry.h"

typedef struct {
    SequenceKey tag;
    QueueEntry entry;
    Micros delivered_us;
    uint32_t consumer;
    uint32_t turn : 31;    /* its place among its queue's deliveries; it wraps around */
    uint32_t orphaned : 1; /* the queue has taken the message away, and only the tag is left */
} Unacked;

typedef SequenceMap DeliveryTags;

static inline bool delivery_tags_any(const DeliveryTags *tags) {
    return tags->length > 0;
}

/* Returns NULL unless the tag is outstanding. */
static inline Unacked *delivery_tags_find(const DeliveryTags *tags, uint64_t delivery_tag) {
    return sequence_map_find(tags, delivery_tag, sizeof(Unacked));
}

/* Returns NULL if no tag is outstanding. */
static inline Unacked *delivery_tags_oldest(const DeliveryTags *tags) {
    return delivery_tags_any(tags) ? sequence_map_front(tags, sizeof(Unacked)) : NULL;
}

static inline void delivery_tags_remove(DeliveryTags *tags, Unacked *unacked) {
    sequence_map_remove(tags, &unacked->tag, sizeof *unacked);
}
