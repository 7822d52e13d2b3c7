/* One small record for every published id. Most of a long run is messages that ended in one of a
 * few ways, so a page in which none has a copy left is packed, to about a byte for each. A zeroed
 * table is empty and ready for use. It owns its trails; touching one may move the others. */
#pragma once

#include "base/paged.h"
#include "base/ring.h"
#include "world/view.h"

typedef struct {
    uint32_t deliveries;
    uint32_t copies; /* in queues, on wires and in clients */
    ClientId client;
    uint16_t queue_plus_one;
    uint8_t fate;
    uint8_t reason;
} Trail;

typedef struct {
    ARRAY(Trail) kinds;
    ARRAY(uint8_t) picks; /* which of those each message has; empty unless the page is packed */
} PackedPage;

typedef struct {
    Paged open;
    ARRAY(PackedPage) packed;
    RING(uint32_t) waiting; /* the open pages, in the order in which they will be tried */
} Trails;

/* Of a message that has a copy, or has had one since the last publish. */
static inline Trail *trails_at(const Trails *trails, MessageId message) {
    return paged_at(&trails->open, message.index, sizeof(Trail));
}

COLD Trail *trails_open(Trails *trails, MessageId message);

/* Of any message, to be changed. */
static inline Trail *trails_touch(Trails *trails, MessageId message) {
    return paged_has(&trails->open, message.index, sizeof(Trail)) ? trails_at(trails, message)
                                                                  : trails_open(trails, message);
}

/* Of any message. One that is unpublished is all zeros. */
const Trail *trails_find(const Trails *trails, MessageId message);

void trails_walk(Trails *trails, Walk *walk);
uint64_t trails_hash(uint64_t hash, const Trails *trails);
