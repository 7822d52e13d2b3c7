#include "broker/storage/backlog.h"

#include "base/invariant.h"
#include "base/min_max.h"

enum {
    TURNS = 3
};

void backlog_put(Backlog *backlog, const QueueEntry *entry, BacklogPosition position) {
    backlog->count++;
    if (position == PUT_WITH_RETURNS) {
        ring_push(&backlog->returns, *entry);
    } else if (position == PUT_WHERE_IT_WAS) {
        entry_heap_put(&backlog->reinserted, -entry->level, entry);
    } else {
        if (entry->level >= backlog->levels.count) {
            array_resize(&backlog->levels, entry->level + 1U);
        }
        ring_push(&backlog->levels.items[entry->level], *entry);
        backlog->top = MAX(backlog->top, entry->level);
    }
}

static bool goes_before(const QueueEntry *a, const QueueEntry *b) {
    return a->level != b->level ? a->level > b->level : a->sequence < b->sequence;
}

/* Returns the ring that has the next message, or NULL if that message is in `reinserted`. */
static EntryRing *next_ring(const Backlog *backlog) {
    if (backlog->returns.count > 0) {
        return (EntryRing *)&backlog->returns;
    }
    if (backlog->count == backlog->reinserted.order.count) {
        return NULL;
    }
    EntryRing *ring = &backlog->levels.items[backlog->top];
    EntryRing *normal = &backlog->levels.items[0];
    if (backlog->two_to_one && backlog->turn == TURNS - 1 && normal->count > 0 &&
        ring_front(normal)->sequence < ring_front(ring)->sequence) {
        return normal;
    }
    const bool overtaken = backlog->reinserted.order.count > 0 &&
                           goes_before(entry_heap_front(&backlog->reinserted), ring_front(ring));
    return overtaken ? NULL : ring;
}

const QueueEntry *backlog_head(const Backlog *backlog) {
    const EntryRing *ring = next_ring(backlog);
    return ring ? ring_front(ring) : entry_heap_front(&backlog->reinserted);
}

static void lower_top(Backlog *backlog) {
    while (backlog->top > 0 && backlog->levels.items[backlog->top].count == 0) {
        backlog->top--;
    }
}

static QueueEntry take_from(Backlog *backlog, EntryRing *ring) {
    INVARIANT(backlog->count > 0);
    backlog->count--;
    if (!ring) {
        return entry_heap_take(&backlog->reinserted);
    }
    const QueueEntry entry = *ring_front(ring);
    ring_drop_front(ring);
    lower_top(backlog);
    if (backlog->two_to_one && ring != &backlog->returns) {
        backlog->turn = (uint8_t)((backlog->turn + 1) % TURNS);
    }
    return entry;
}

QueueEntry backlog_take(Backlog *backlog) {
    return take_from(backlog, next_ring(backlog));
}

static Micros head_deadline_us(const EntryRing *ring) {
    return ring->count > 0 ? ring_front(ring)->expires_us : NEVER;
}

Micros backlog_level_deadline_us(const Backlog *backlog) {
    Micros deadline_us = head_deadline_us(&backlog->returns);
    ARRAY_EACH (const EntryRing, ring, &backlog->levels) {
        deadline_us = MIN(deadline_us, head_deadline_us(ring));
    }
    return deadline_us;
}

QueueEntry backlog_take_overdue(Backlog *backlog, Micros now_us) {
    EntryRing *ring = &backlog->returns;
    for (uint32_t level = backlog->top; head_deadline_us(ring) > now_us; level--) {
        ring = &backlog->levels.items[level];
    }
    return take_from(backlog, ring);
}

static void preview_ring(Backlog *preview, const EntryRing *ring, uint32_t limit,
                         BacklogPosition position) {
    for (uint32_t i = 0; i < MIN(ring->count, limit); i++) {
        backlog_put(preview, ring_at(ring, i), position);
    }
}

Backlog backlog_preview(const Backlog *backlog, uint32_t limit) {
    Backlog preview = {.two_to_one = backlog->two_to_one, .turn = backlog->turn};
    preview.reinserted = entry_heap_preview(&backlog->reinserted, limit);
    preview.count = preview.reinserted.order.count;
    preview_ring(&preview, &backlog->returns, limit, PUT_WITH_RETURNS);
    ARRAY_EACH (const EntryRing, ring, &backlog->levels) {
        preview_ring(&preview, ring, limit, PUT_LAST);
    }
    return preview;
}

static void filter_ring(Backlog *kept, EntryRing *ring, BacklogPosition position, EntryFilter *keep,
                        void *context) {
    for (uint32_t i = 0; i < ring->count; i++) {
        if (keep(ring_at(ring, i), context)) {
            backlog_put(kept, ring_at(ring, i), position);
        }
    }
}

void backlog_filter(Backlog *backlog, EntryFilter *keep, void *context) {
    Backlog kept = {.two_to_one = backlog->two_to_one, .turn = backlog->turn};
    filter_ring(&kept, &backlog->returns, PUT_WITH_RETURNS, keep, context);
    while (backlog->reinserted.order.count > 0) {
        QueueEntry entry = entry_heap_take(&backlog->reinserted);
        if (keep(&entry, context)) {
            backlog_put(&kept, &entry, PUT_WHERE_IT_WAS);
        }
    }
    ARRAY_EACH (EntryRing, ring, &backlog->levels) {
        filter_ring(&kept, ring, PUT_LAST, keep, context);
    }
    backlog_free(backlog);
    *backlog = kept;
}

void backlog_visit_storage(Backlog *backlog, StorageVisitor *visitor) {
    visit_ring(visitor, &backlog->returns);
    entry_heap_visit_storage(&backlog->reinserted, visitor);
    visit_array(visitor, &backlog->levels);
    ARRAY_EACH (EntryRing, ring, &backlog->levels) {
        visit_ring(visitor, ring);
    }
}

void backlog_free(Backlog *backlog) {
    StorageVisitor visitor = {.action = STORAGE_FREE};
    backlog_visit_storage(backlog, &visitor);
    storage_visitor_end(&visitor);
}
