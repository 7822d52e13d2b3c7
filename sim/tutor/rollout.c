#include "tutor/rollout.h"

#include "base/number.h"

bool rollout_run_some(Rollout *rollout, const Scenario *scenario, Budget *budget) {
    if (!rollout->world) {
        rollout->contents = content_store_new();
        rollout->world = world_new(scenario, rollout->contents);
    }
    for (; world_next_us(rollout->world) <= scenario->duration_us; budget->events--) {
        if (budget->events == 0) {
            return false;
        }
        world_step(rollout->world, NULL);
    }
    world_run_until(rollout->world, scenario->duration_us);
    return true;
}

double rollout_share(const Rollout *rollout) {
    const World *world = rollout->world;
    return world ? (double)world_now_us(world) / (double)MAX(world_scenario(world)->duration_us, 1)
                 : 0;
}

void rollout_free(Rollout *rollout) {
    if (rollout->world) {
        world_free(rollout->world);
        content_store_free(rollout->contents);
    }
    *rollout = (Rollout){0};
}
