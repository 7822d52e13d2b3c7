#include "history/surges.h"

#include <string.h>

enum {
    LEAST_RECORDS = 8192,
    MOST_SURGES = 8,
    BUDGET_BYTES = 64 << 20,
};

void surges_offer(Surges *surges, const World *world, RecordSlice records) {
    if (records.count < LEAST_RECORDS || surges->kept.count == MOST_SURGES) {
        return;
    }
    const size_t records_bytes = records.count * sizeof *records.items;
    const size_t size_bytes = records_bytes + world_size_bytes(world);
    if (surges->size_bytes + size_bytes <= BUDGET_BYTES) {
        Surge surge = {.after = world_copy(world)};
        array_resize(&surge.records, records.count);
        memcpy(surge.records.items, records.items, records_bytes);
        array_push(&surges->kept, surge);
        surges->size_bytes += size_bytes;
    }
}

const Surge *surges_find(const Surges *surges, EventNumber event) {
    ARRAY_EACH (const Surge, surge, &surges->kept) {
        if (world_events(surge->after) == event) {
            return surge;
        }
    }
    return NULL;
}

void surges_free(Surges *surges) {
    ARRAY_EACH (Surge, surge, &surges->kept) {
        array_free(&surge->records);
        world_free(surge->after);
    }
    array_free(&surges->kept);
}
