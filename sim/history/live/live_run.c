#include "history/live/live_run.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "scenario/name_index.h"
#include "scenario/reader/read.h"
#include "scenario/size_limits.h"

struct LiveRun {
    Scenario scenario;
    InputLog log;
    bool forgets;
    ContentStore *contents;
    World *world;
    Micros now_us;
    Micros next_us;
    EventRecords records;
    Outputs outputs;
    ARRAY(uint32_t) extra_messages; /* by client */
    uint32_t named_messages;        /* of a publisher's `count`, those that it has named itself */
    NameIndex keys;
    Arena arena;
};

/* Other worlds stop at `known_events`. This one may look and go one event further. */
static void note_present(LiveRun *run) {
    run->log.known_events = UINT64_MAX;
    run->next_us = world_next_us(run->world);
    run->log.known_events = world_events(run->world);
    run->now_us = MAX(run->now_us, world_now_us(run->world));
}

LiveRun *live_run_new(const Scenario *scenario, const LiveRunOptions *options) {
    LiveRun *run = memory_new(sizeof *run);
    run->log = (InputLog){
        .clients = options->clients, .unannounced = options->unannounced, .arena = &run->arena};
    run->forgets = options->forgets;
    run->scenario = *scenario;
    run->scenario.inputs = &run->log;
    run->contents = content_store_new();
    run->world = world_new(&run->scenario, run->contents);
    array_resize(&run->extra_messages, client_count(scenario));
    note_present(run);
    return run;
}

void live_run_free(LiveRun *run) {
    if (run) {
        world_free(run->world);
        content_store_free(run->contents);
        input_log_free(&run->log);
        array_free(&run->records);
        array_free(&run->outputs);
        array_free(&run->extra_messages);
        name_index_free(&run->keys);
        arena_free(&run->arena);
        free(run);
    }
}

const Scenario *live_run_scenario(const LiveRun *run) {
    return &run->scenario;
}

const World *live_run_world(const LiveRun *run) {
    return run->world;
}

ContentStore *live_run_contents(LiveRun *run) {
    return run->contents;
}

const EventRecords *live_run_records(const LiveRun *run) {
    return &run->records;
}

Outputs *live_run_outputs(LiveRun *run) {
    return &run->outputs;
}

Micros live_run_now_us(const LiveRun *run) {
    return run->now_us;
}

Micros live_run_next_us(const LiveRun *run) {
    return run->next_us;
}

bool live_run_step(LiveRun *run) {
    run->records.count = 0;
    run->log.known_events++;
    const bool stepped = world_step_live(run->world, &run->records, &run->outputs);
    note_present(run);
    return stepped;
}

void live_run_wait(LiveRun *run, Micros until_us) {
    run->now_us = MAX(run->now_us, MIN(until_us, run->next_us));
}

void live_run_advance(LiveRun *run, Micros until_us) {
    while (run->next_us <= until_us && live_run_step(run)) {
    }
    live_run_wait(run, until_us);
}

void live_run_add(LiveRun *run, Input input) {
    if (world_limit_reached(run->world)) {
        return;
    }
    if (run->forgets) {
        run->log.dropped += run->log.inputs.count;
        run->log.inputs.count = 0;
    }
    input.after_event = world_events(run->world);
    input.at_us = run->now_us;
    input_log_add(&run->log, &run->scenario, input);
    live_run_step(run);
}

void live_run_add_fault(LiveRun *run, const Fault *fault) {
    world_add_fault(run->world, fault);
    note_present(run);
}

MessageId live_run_find_message(const LiveRun *run, const char *name) {
    const MessageId named = input_log_find_message(&run->log, name);
    if (id_valid(named)) {
        return named;
    }
    const MessageId id = message_find(&run->scenario, name, MAX_MESSAGES);
    const bool exists = id_valid(id) && (id.index < run->scenario.message_count ||
                                         world_message(run->world, id).fate != FATE_UNPUBLISHED);
    return exists && !input_log_message_name(&run->log, id) ? id : NO_ID(MessageId);
}

/* A publisher's own ids stand for the messages of its `count`, as long as any of those is left. */
static MessageId new_message(LiveRun *run, ClientId client) {
    const Scenario *scenario = &run->scenario;
    if (client.index < scenario->publishers.count) {
        const PublisherSpec *spec = &scenario->publishers.items[client.index];
        while (run->named_messages < spec->count) {
            const MessageId id = {spec->first_id.index + run->named_messages++};
            if (world_message(run->world, id).fate == FATE_UNPUBLISHED) {
                return id;
            }
        }
    }
    return scenario_extra_message(scenario, client.index,
                                  run->extra_messages.items[client.index]++);
}

MessageId live_run_published_message(LiveRun *run, ClientId client, const char *name) {
    MessageId id = name ? live_run_find_message(run, name) : NO_ID(MessageId);
    if (!id_valid(id)) {
        id = new_message(run, client);
        if (name) {
            input_log_name_message(&run->log, id, name);
        }
    }
    return id;
}

uint32_t live_run_key_number(LiveRun *run, EffectId effect, const char *key) {
    const char *name = arena_format(&run->arena, "%u %s", effect.index, key);
    name_index_add(&run->keys, (NameEntry){NAME_KIND_ANYTHING, name, run->keys.list.count + 1, 1});
    return name_index_find(&run->keys, NAME_KIND_ANYTHING, name)->first;
}

ClientId live_run_free_client(const LiveRun *run) {
    ClientId client = client_of_target(&run->scenario, run->log.clients);
    for (uint32_t i = 1;
         i < run->log.clients.count && world_external(run->world, client).connections > 0; i++) {
        client.index++;
    }
    return client;
}
