#include "history/replay/bulk_events.h"

#include "history/replay/checkpoints.h"

enum {
    MAX_SURGES = 1024,
    GIST_RECORDS_OF_A_KIND = 8,
};

static EventRecords gist_of(RecordSlice records) {
    uint32_t seen[RECORD_FAULT_ENDED + 1] = {0};
    EventRecords sample_records = {0};
    ARRAY_EACH (const EventRecord, record, &records) {
        if (seen[record->kind]++ < GIST_RECORDS_OF_A_KIND) {
            array_push(&sample_records, *record);
        }
    }
    return sample_records;
}

/* Surges come in bursts, such as a flood, a crash and a requeue. One world serves a burst. */
void bulk_events_offer_outcome(BulkEvents *bulk_events, const World *world) {
    const EventNumber due =
        bulk_events->outcomes.count
            ? world_events(*array_last(&bulk_events->outcomes)) + QUICK_REPLAY_EVENTS
            : 0;
    if (world_events(world) < due) {
        return;
    }
    const size_t size_bytes = world_size_bytes(world);
    if (bulk_events->outcomes_bytes + size_bytes <= BULK_EVENTS_BUDGET_BYTES) {
        array_push(&bulk_events->outcomes, world_copy(world));
        bulk_events->outcomes_bytes += size_bytes;
    }
}

void bulk_events_offer(BulkEvents *bulk_events, const World *world, RecordSlice records) {
    if (records.count >= BULK_EVENT_RECORDS && bulk_events->kept.count < MAX_SURGES) {
        void *words =
            bulk_events->describer.tell ? bulk_events->describer.tell(world, records) : NULL;
        array_push(&bulk_events->kept, (BulkEvent){world_events(world), gist_of(records), words});
    }
}

static int by_event(const void *event, const void *bulk_event) {
    const EventNumber wanted = *(const EventNumber *)event;
    const EventNumber found = ((const BulkEvent *)bulk_event)->event;
    return (wanted > found) - (wanted < found);
}

const BulkEvent *bulk_events_find(const BulkEvents *bulk_events, EventNumber event) {
    return bulk_events->kept.count ? bsearch(&event, bulk_events->kept.items,
                                             bulk_events->kept.count, sizeof(BulkEvent), by_event)
                                   : NULL;
}

void bulk_events_free(BulkEvents *bulk_events) {
    ARRAY_EACH (BulkEvent, bulk_event, &bulk_events->kept) {
        array_free(&bulk_event->sample_records);
        if (bulk_event->words) {
            bulk_events->describer.forget(bulk_event->words);
        }
    }
    ARRAY_EACH (World *, outcome, &bulk_events->outcomes) {
        world_free(*outcome);
    }
    array_free(&bulk_events->kept);
    array_free(&bulk_events->outcomes);
}
