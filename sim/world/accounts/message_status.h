/* One small record for every published id. In a long run, most messages have ended in one of a few
 * ways. So a page whose messages have all ended is packed, to about one byte for each. A zeroed
 * table is empty. It owns its records, and adding one may move the others. */
#pragma once

#include "base/containers/paged_array.h"
#include "base/containers/ring.h"
#include "world/view.h"

typedef struct {
    uint32_t deliveries;
    uint32_t copies; /* in queues, on wires and in clients */
    ClientId client;
    uint16_t queue_plus_one;
    uint8_t fate;
    uint8_t reason;
} MessageStatus;

typedef struct {
    ARRAY(MessageStatus) kinds;
    ARRAY(uint8_t)
    kind_indices; /* by message; empty unless the page is packed */
} PackedPage;

typedef struct {
    PagedArray open;
    ARRAY(PackedPage) packed;
    RING(uint32_t) waiting; /* the unpacked pages, in the order in which to try packing them */
} StatusTable;

/* The message must have a copy, or have had one since the last publish of any message. */
static inline MessageStatus *status_table_at(const StatusTable *statuses, MessageId message) {
    return paged_array_at(&statuses->open, message.index, sizeof(MessageStatus));
}

COLD MessageStatus *status_table_unpack(StatusTable *statuses, MessageId message);

/* Returns a status that can be changed. It unpacks the page if it must. */
static inline MessageStatus *status_table_get_or_add(StatusTable *statuses, MessageId message) {
    return paged_array_has(&statuses->open, message.index, sizeof(MessageStatus))
               ? status_table_at(statuses, message)
               : status_table_unpack(statuses, message);
}

/* The status of an unpublished message is all zeros. */
const MessageStatus *status_table_find(const StatusTable *statuses, MessageId message);

void status_table_visit_storage(StatusTable *statuses, StorageVisitor *visitor);
