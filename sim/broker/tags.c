#include "broker/tags.h"

#include "base/number.h"

static void close_gaps(Tags *tags) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tags->ring.count; i++) {
        if (ring_at(&tags->ring, i)->unacked != NO_INDEX) {
            *ring_at(&tags->ring, kept) = *ring_at(&tags->ring, i);
            kept++;
        }
    }
    tags->ring.count = kept;
}

void tags_add(Tags *tags, uint64_t delivery_tag, uint32_t unacked) {
    if (tags->ring.count > 2 * tags->outstanding) {
        close_gaps(tags);
    }
    ring_push(&tags->ring, (Tag){delivery_tag, unacked});
    tags->outstanding++;
}

Tag *tags_find(const Tags *tags, uint64_t delivery_tag) {
    Tag *oldest = tags_oldest(tags);
    if (!oldest || delivery_tag <= oldest->delivery_tag) {
        return oldest && delivery_tag == oldest->delivery_tag ? oldest : NULL;
    }
    /* Tags rise by at least one, so only the gaps that have been closed leave room for doubt. */
    const uint32_t last = tags->ring.count - 1;
    uint32_t low = last - (uint32_t)MIN(ring_back(&tags->ring)->delivery_tag - delivery_tag, last);
    uint32_t high = (uint32_t)MIN(delivery_tag - oldest->delivery_tag, last);
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (ring_at(&tags->ring, middle)->delivery_tag < delivery_tag) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Tag *tag = ring_at(&tags->ring, low);
    return tag->delivery_tag == delivery_tag && tag->unacked != NO_INDEX ? tag : NULL;
}

uint32_t tags_remove(Tags *tags, Tag *tag) {
    const uint32_t unacked = tag->unacked;
    tag->unacked = NO_INDEX;
    tags->outstanding--;
    while (tags->ring.count > 0 && ring_front(&tags->ring)->unacked == NO_INDEX) {
        ring_drop_front(&tags->ring);
    }
    return unacked;
}
