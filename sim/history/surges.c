#include "history/surges.h"

#include "history/checkpoints.h"

enum {
    MOST_SURGES = 1024,
    GIST_RECORDS_OF_A_KIND = 8,
};

static Records gist_of(RecordSlice records) {
    uint32_t seen[RECORD_FAULT_ENDED + 1] = {0};
    Records gist = {0};
    ARRAY_EACH (const Record, record, &records) {
        if (seen[record->kind]++ < GIST_RECORDS_OF_A_KIND) {
            array_push(&gist, *record);
        }
    }
    return gist;
}

/* Surges come in bursts, such as a flood, a crash and a requeue. One world serves a burst. */
void surges_offer_outcome(Surges *surges, const World *world) {
    const EventNumber due = surges->outcomes.count
                                ? world_events(*array_last(&surges->outcomes)) + QUICK_REPLAY_EVENTS
                                : 0;
    if (world_events(world) < due) {
        return;
    }
    const size_t size_bytes = world_size_bytes(world);
    if (surges->outcomes_bytes + size_bytes <= SURGES_BUDGET_BYTES) {
        array_push(&surges->outcomes, world_copy(world));
        surges->outcomes_bytes += size_bytes;
    }
}

void surges_offer(Surges *surges, const World *world, RecordSlice records) {
    if (records.count >= SURGE_RECORDS && surges->kept.count < MOST_SURGES) {
        void *words = surges->teller.tell ? surges->teller.tell(world, records) : NULL;
        array_push(&surges->kept, (Surge){world_events(world), gist_of(records), words});
    }
}

static int by_event(const void *event, const void *surge) {
    const EventNumber wanted = *(const EventNumber *)event;
    const EventNumber found = ((const Surge *)surge)->event;
    return (wanted > found) - (wanted < found);
}

const Surge *surges_find(const Surges *surges, EventNumber event) {
    return surges->kept.count
               ? bsearch(&event, surges->kept.items, surges->kept.count, sizeof(Surge), by_event)
               : NULL;
}

void surges_free(Surges *surges) {
    ARRAY_EACH (Surge, surge, &surges->kept) {
        array_free(&surge->gist);
        if (surge->words) {
            surges->teller.forget(surge->words);
        }
    }
    ARRAY_EACH (World *, outcome, &surges->outcomes) {
        world_free(*outcome);
    }
    array_free(&surges->kept);
    array_free(&surges->outcomes);
}
