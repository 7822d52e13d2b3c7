#include "base/memory.h"
#include "base/random.h"
#include "world/state.h"

World *world_new(const Scenario *scenario, ContentStore *contents) {
    World *world = memory_new(sizeof *world);
    world->scenario = scenario;
    world->contents = contents;
    world->draw_key = hash_mix(0, scenario->seed);
    world->broker = scenario_broker(scenario, contents);
    world->broker_due_us = broker_next_timer_us(world->broker);
    world->network.latency_us = scenario->latency_us;
    world->timers = world->publish_timers = timers_new();
    world->broker_stop.timer = timer_for(TIMER_BROKER_START, 0);
    world->alarm.timer = timer_for(TIMER_ALARM_END, 0);
    world->triggers.waiting.at_us = NEVER;
    array_resize(&world->accounts.ledger.effects, scenario->effects.count);
    if (scenario->effects.count > 0 || scenario->tests_age) {
        world->accounts.owed = owed_new(scenario, world->broker, contents);
    }
    clients_create(world);
    ARRAY_EACH (const Fault, fault, &scenario->faults) {
        triggers_add(world, fault);
    }
    triggers_after_event(world);
    return world;
}

static size_t visit_world(World *world, StorageAction action) {
    StorageVisitor visitor = {.action = action};
    timers_visit_storage(&world->timers, &visitor);
    timers_visit_storage(&world->publish_timers, &visitor);
    visit_array(&visitor, &world->clients);
    ARRAY_EACH (Client, client, &world->clients) {
        client_visit_storage(client, &visitor);
    }
    visit_array(&visitor, &world->groups);
    visit_array(&visitor, &world->processes);
    ARRAY_EACH (Process, process, &world->processes) {
        visit_array(&visitor, &process->links);
    }
    network_visit_storage(&world->network, &visitor);
    visit_pool(&visitor, &world->handlers);
    externals_visit_storage(&world->externals, &visitor);
    visit_array(&visitor, &world->outages);
    triggers_visit_storage(&world->triggers, &visitor);
    accounts_visit_storage(&world->accounts, &visitor);
    return storage_visitor_end(&visitor);
}

World *world_copy(const World *world) {
    World *copy = memory_new(sizeof *copy);
    *copy = *world;
    copy->broker = broker_copy(world->broker);
    copy->accounts.owed = owed_share(world->accounts.owed);
    visit_world(copy, STORAGE_COPY);
    return copy;
}

/* The cast is safe, because STORAGE_MEASURE changes nothing. */
size_t world_size_bytes(const World *world) {
    return sizeof *world + broker_size_bytes(world->broker) +
           visit_world((World *)world, STORAGE_MEASURE);
}

void world_trim(World *world) {
    broker_trim(world->broker);
    accounts_trim(&world->accounts);
    visit_world(world, STORAGE_TRIM);
}

void world_free(World *world) {
    if (world) {
        broker_free(world->broker);
        owed_release(world->accounts.owed);
        visit_world(world, STORAGE_FREE);
        free(world);
    }
}

const Scenario *world_scenario(const World *world) {
    return world->scenario;
}

const ContentStore *world_contents(const World *world) {
    return world->contents;
}

const Broker *world_broker(const World *world) {
    return world->broker;
}

void world_add_fault(World *world, const Fault *fault) {
    triggers_add(world, fault);
    triggers_after_event(world);
    world->review_at = 0;
}

EventNumber world_events(const World *world) {
    return world->events;
}

Micros world_now_us(const World *world) {
    return world->now_us;
}

const char *world_limit_reached(const World *world) {
    return world->limits.reached[0] ? world->limits.reached : NULL;
}
