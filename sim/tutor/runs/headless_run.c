#include "tutor/runs/headless_run.h"

#include "base/min_max.h"

bool headless_run_run_some(HeadlessRun *run, const Scenario *scenario, Budget *budget) {
    if (!run->world) {
        run->contents = content_store_new();
        run->world = world_new(scenario, run->contents);
    }
    for (; world_next_us(run->world) <= scenario->duration_us; budget->events--) {
        if (budget->events == 0) {
            return false;
        }
        world_step(run->world, NULL);
    }
    world_run_until(run->world, scenario->duration_us);
    return true;
}

double headless_run_progress(const HeadlessRun *run) {
    const World *world = run->world;
    return world ? (double)world_now_us(world) / (double)MAX(world_scenario(world)->duration_us, 1)
                 : 0;
}

void headless_run_free(HeadlessRun *run) {
    if (run->world) {
        world_free(run->world);
        content_store_free(run->contents);
    }
    *run = (HeadlessRun){0};
}
