/* A queue's Ready messages, in the order in which they go out. A zeroed backlog is empty and ready
 * for use. */
#pragma once

#include "base/containers/ring.h"
#include "broker/storage/entry_heap.h"

typedef RING(QueueEntry) EntryRing;

typedef struct {
    EntryRing returns;       /* returned to a quorum queue; these go first, in order */
    EntryHeap reinserted;    /* requeued in a classic queue, at their old positions */
    ARRAY(EntryRing) levels; /* the rest, by priority */
    uint32_t top;            /* the highest level that holds anything, or 0 */
    uint32_t count;
    bool two_to_one; /* every third turn goes to the older head of levels 0 and 1 */
    uint8_t turn;
} Backlog;

typedef enum {
    PUT_LAST,
    PUT_WITH_RETURNS,
    PUT_WHERE_IT_WAS,
} BacklogPosition;

void backlog_put(Backlog *backlog, const QueueEntry *entry, BacklogPosition position);

/* For these two, the backlog must not be empty. */
const QueueEntry *backlog_head(const Backlog *backlog);
QueueEntry backlog_take(Backlog *backlog);

/* The earliest deadline at the head of the returns or of any level; NEVER if there is none. */
Micros backlog_level_deadline_us(const Backlog *backlog);

/* Takes the first of those heads that is overdue. There must be one. */
QueueEntry backlog_take_overdue(Backlog *backlog, Micros now_us);

/* Returns a new backlog that has at least the first `limit` entries. The caller frees it. */
Backlog backlog_preview(const Backlog *backlog, uint32_t limit);

/* Removes the entries for which `keep`, which may also change them, returns false. */
typedef bool EntryFilter(QueueEntry *entry, void *context);
void backlog_filter(Backlog *backlog, EntryFilter *keep, void *context);

void backlog_visit_storage(Backlog *backlog, StorageVisitor *visitor);
void backlog_free(Backlog *backlog);
