#include "base/memory.h"
#include "base/min_max.h"
#include "history/replay/state.h"
#include "scenario/recording/input_log.h"

History *history_new(const Scenario *scenario, Faults faults, Micros end_us) {
    History *history = memory_new(sizeof *history);
    history->contents = content_store_new();
    history->end_us = history->chart.end_us = MIN(end_us, 2 * LONGEST_TIME);
    history->stop.moment = UNLIMITED;
    World *start = history->cursors[CURSOR_PRESENT] = world_new(scenario, history->contents);
    ARRAY_EACH (const Fault, fault, &faults) {
        world_add_fault(start, fault);
    }
    history->checkpoints = checkpoints_new(world_copy(start));
    chart_recorder_observe(&history->chart, start, (WatchedEvent){0});
    history->reached_end = cursor_at_end(history, start);
    return history;
}

void history_set_describer(History *history, EventDescriber describer) {
    history->bulk.describer = describer;
}

void history_keep_nothing(History *history) {
    history->keeps_nothing = true;
}

void history_follow(History *history, Micros now_us) {
    const InputLog *log = world_scenario(history_world(history))->inputs;
    history->end_us = now_us;
    history->reached_end &= history->furthest >= MIN(log->known_events, history->stop.moment);
    chart_recorder_let_grow(&history->chart);
    if (world_events(history_world(history)) == log->known_events) {
        chart_recorder_reach(&history->chart, history_world(history), now_us);
    }
}

Micros history_horizon_us(const History *history) {
    return history->chart.grows ? 2 * LONGEST_TIME : history->end_us;
}

void history_free(History *history) {
    for (Cursor cursor = 0; cursor < CURSOR_COUNT; cursor++) {
        cursor_drop(history, cursor);
    }
    checkpoints_free(&history->checkpoints);
    bulk_events_free(&history->bulk);
    array_free(&history->chart.queues);
    array_free(&history->chart.marks);
    array_free(&history->scratch);
    array_free(&history->replayed);
    array_free(&history->recent.records);
    array_free(&history->recent.starts);
    content_store_free(history->contents);
    free(history);
}

const World *history_world(const History *history) {
    return history->cursors[CURSOR_PRESENT];
}

Micros history_next_us(const History *history) {
    return cursor_next_us(history, history->cursors[CURSOR_PRESENT]);
}

const char *history_limit_reached_by(const History *history, EventNumber moment) {
    return *history->stop.reason && history->stop.moment <= moment ? history->stop.reason : NULL;
}

World *history_world_at(const History *history, Micros at_us) {
    World *world = world_copy(history->cursors[CURSOR_PRESENT]);
    if (world_next_us(world) > at_us) {
        world_run_until(world, at_us);
    }
    return world;
}
