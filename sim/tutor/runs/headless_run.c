#include "tutor/runs/headless_run.h"

#include "base/min_max.h"

bool headless_run_run_some(HeadlessRun *headless_run, const Scenario *scenario, Budget *budget) {
    if (!headless_run->world) {
        headless_run->contents = content_store_new();
        headless_run->world = world_new(scenario, headless_run->contents);
    }
    for (; world_next_us(headless_run->world) <= scenario->duration_us; budget->events--) {
        if (budget->events == 0) {
            return false;
        }
        world_step(headless_run->world, NULL);
    }
    world_run_until(headless_run->world, scenario->duration_us);
    return true;
}

double headless_run_progress(const HeadlessRun *headless_run) {
    const World *world = headless_run->world;
    return world ? (double)world_now_us(world) / (double)MAX(world_scenario(world)->duration_us, 1)
                 : 0;
}

void headless_run_free(HeadlessRun *headless_run) {
    if (headless_run->world) {
        world_free(headless_run->world);
        content_store_free(headless_run->contents);
    }
    *headless_run = (HeadlessRun){0};
}
