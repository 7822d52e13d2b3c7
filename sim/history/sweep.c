#include "history/sweep.h"

#include <math.h>

static void drop_run(Sweep *sweep) {
    if (sweep->world) {
        world_free(sweep->world);
        content_store_free(sweep->contents);
        sweep->world = NULL;
    }
}

bool sweep_run_some(Sweep *sweep, uint64_t budget) {
    for (; budget > 0 && sweep->values.count < sweep->cases.count; budget--) {
        const SweepCase *next = &sweep->cases.items[sweep->values.count];
        if (!sweep->world) {
            sweep->contents = content_store_new();
            sweep->world = world_new(next->scenario, sweep->contents);
        }
        if (world_next_us(sweep->world) <= next->scenario->duration_us) {
            world_step(sweep->world, NULL);
            continue;
        }
        world_run_until(sweep->world, next->scenario->duration_us);
        array_push(&sweep->values, world_limit_reached(sweep->world)
                                       ? NAN
                                       : world_metric(sweep->world, &next->metric));
        drop_run(sweep);
    }
    return sweep->values.count == sweep->cases.count;
}

void sweep_free(Sweep *sweep) {
    drop_run(sweep);
    array_free(&sweep->values);
}
