#include "base/min_max.h"
#include "history/replay/checkpoints.h"
#include "tutor/story/story_search_state.h"

enum {
    WATCHED_EVENT_COST = 3 /* in unwatched events */
};

uint32_t run_reader_next(const RunReader *reader) {
    uint32_t next = NO_INDEX;
    Micros next_us = NEVER;
    for (uint32_t i = 0; i < reader->runs->count; i++) {
        const PageRun *run = &reader->runs->items[i];
        const Micros due_us = world_next_us(reader->worlds[i]);
        if (world_events(reader->worlds[i]) < run->end && due_us <= run->end_us &&
            due_us < next_us) {
            next = i;
            next_us = due_us;
        }
    }
    return next;
}

void run_reader_step(RunReader *reader, bool watched, Budget *budget) {
    EventRecords *records = &reader->records;
    reader->run = run_reader_next(reader);
    records->count = 0;
    world_step(reader->worlds[reader->run], watched ? records : NULL);
    budget_spend(budget, watched ? WATCHED_EVENT_COST + records->count / 2 : 1);
}

bool run_reader_skip_some(RunReader *reader, uint64_t events, Budget *budget) {
    while (run_reader_events(reader) < events && run_reader_next(reader) != NO_INDEX) {
        if (budget->events == 0) {
            return false;
        }
        run_reader_step(reader, false, budget);
    }
    return true;
}

uint64_t position_events(const StoryPosition *position) {
    return position->moments[0] + position->moments[1];
}

StoryPosition run_reader_position(const RunReader *reader) {
    StoryPosition position = {0};
    for (uint32_t i = 0; i < reader->runs->count; i++) {
        position.moments[i] = world_events(reader->worlds[i]);
        position.at_us = MAX(position.at_us, world_now_us(reader->worlds[i]));
    }
    return position;
}

uint64_t run_reader_events(const RunReader *reader) {
    const StoryPosition position = run_reader_position(reader);
    return position_events(&position);
}

StoryEvent run_reader_event(const RunReader *reader, uint32_t record) {
    StoryEvent event = story_event_of_record(reader->runs->items[reader->run].scenario,
                                             &reader->records.items[record]);
    event.run = reader->run;
    event.record = record;
    event.position = run_reader_position(reader);
    return event;
}

StoryEvent run_reader_queues(const RunReader *reader, uint32_t run) {
    StoryEvent event = story_event_of_queues(reader->worlds[run]);
    event.run = run;
    event.record = NO_INDEX;
    event.position = run_reader_position(reader);
    return event;
}

RunReader run_reader_copy(const RunReader *reader, Budget *budget) {
    RunReader copy = {.runs = reader->runs};
    for (uint32_t i = 0; i < reader->runs->count; i++) {
        copy.worlds[i] = world_copy(reader->worlds[i]);
        budget_spend(budget, copy_cost_events(world_size_bytes(copy.worlds[i])));
    }
    return copy;
}

void run_reader_free(RunReader *reader) {
    for (uint32_t i = 0; i < MAX_RUNS && reader->worlds[i]; i++) {
        world_free(reader->worlds[i]);
    }
    array_free(&reader->records);
    *reader = (RunReader){0};
}
