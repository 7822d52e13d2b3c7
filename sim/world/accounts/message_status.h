/* One small record for every published id. Most of a long run is messages that ended in one of a
 * few ways, so a page in which none has a copy left is packed, to about a byte for each. A zeroed
 * table is empty and ready for use. It owns its trails; touching one may move the others. */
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
        kind_indices; /* which of those each message has; empty unless the page is packed */
} PackedPage;

typedef struct {
    PagedArray open;
    ARRAY(PackedPage) packed;
    RING(uint32_t) waiting; /* the open pages, in the order in which they will be tried */
} StatusTable;

/* Of a message that has a copy, or has had one since the last publish. */
static inline MessageStatus *status_table_at(const StatusTable *statuses, MessageId message) {
    return paged_array_at(&statuses->open, message.index, sizeof(MessageStatus));
}

COLD MessageStatus *status_table_unpack(StatusTable *statuses, MessageId message);

/* Of any message, to be changed. */
static inline MessageStatus *status_table_get_or_add(StatusTable *statuses, MessageId message) {
    return paged_array_has(&statuses->open, message.index, sizeof(MessageStatus))
               ? status_table_at(statuses, message)
               : status_table_unpack(statuses, message);
}

/* Of any message. One that is unpublished is all zeros. */
const MessageStatus *status_table_find(const StatusTable *statuses, MessageId message);

void status_table_visit_storage(StatusTable *statuses, StorageVisitor *visitor);
