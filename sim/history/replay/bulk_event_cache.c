#include "history/replay/bulk_event_cache.h"

#include "history/replay/checkpoints.h"

enum {
    MAX_BULK_EVENTS = 1024,
    SAMPLE_RECORDS_PER_KIND = 8,
};

static EventRecords sample_of(RecordSlice records) {
    uint32_t seen[RECORD_FAULT_ENDED + 1] = {0};
    EventRecords sample_records = {0};
    ARRAY_EACH (const EventRecord, record, &records) {
        if (seen[record->kind]++ < SAMPLE_RECORDS_PER_KIND) {
            array_push(&sample_records, *record);
        }
    }
    return sample_records;
}

/* Bulk events often come close together, as in a crash and a requeue. One world serves them all. */
void bulk_events_offer_world(BulkEvents *bulk, const World *world) {
    const EventNumber due =
        bulk->worlds_after.count
            ? world_events(*array_last(&bulk->worlds_after)) + QUICK_REPLAY_EVENTS
            : 0;
    if (world_events(world) < due) {
        return;
    }
    const size_t size_bytes = world_size_bytes(world);
    if (bulk->worlds_bytes + size_bytes <= BULK_EVENTS_BUDGET_BYTES) {
        array_push(&bulk->worlds_after, world_copy(world));
        bulk->worlds_bytes += size_bytes;
    }
}

void bulk_events_offer(BulkEvents *bulk, const World *world, RecordSlice records) {
    if (records.count >= BULK_EVENT_RECORDS && bulk->kept.count < MAX_BULK_EVENTS) {
        void *text = bulk->describer.tell ? bulk->describer.tell(world, records) : NULL;
        array_push(&bulk->kept, (BulkEvent){world_events(world), sample_of(records), text});
    }
}

static int by_event(const void *event, const void *kept) {
    const EventNumber wanted = *(const EventNumber *)event;
    const EventNumber found = ((const BulkEvent *)kept)->event;
    return (wanted > found) - (wanted < found);
}

const BulkEvent *bulk_events_find(const BulkEvents *bulk, EventNumber event) {
    return bulk->kept.count
               ? bsearch(&event, bulk->kept.items, bulk->kept.count, sizeof(BulkEvent), by_event)
               : NULL;
}

void bulk_events_free(BulkEvents *bulk) {
    ARRAY_EACH (BulkEvent, kept, &bulk->kept) {
        array_free(&kept->sample_records);
        if (kept->text) {
            bulk->describer.forget(kept->text);
        }
    }
    ARRAY_EACH (World *, after, &bulk->worlds_after) {
        world_free(*after);
    }
    array_free(&bulk->kept);
    array_free(&bulk->worlds_after);
}
