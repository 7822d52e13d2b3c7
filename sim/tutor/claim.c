#include "tutor/claim.h"

#include <math.h>
#include <string.h>

#include "scenario/read.h"

/* The path within its run; NULL after reporting an error. */
static const char *split_path(const Reader *reader, const Runs *runs, const char *path,
                              const Json *at, uint32_t *run) {
    static const char *const prefixes[MOST_RUNS] = {"first.", "second."};
    *run = 0;
    if (runs->count == 1) {
        return path;
    }
    for (; *run < MOST_RUNS; (*run)++) {
        if (strncmp(path, prefixes[*run], strlen(prefixes[*run])) == 0) {
            return path + strlen(prefixes[*run]);
        }
    }
    problem_error(reader->problems, at,
                  "this page compares two runs; write \"first.%s\" or \"second.%s\"", path, path);
    return NULL;
}

bool gauge_read(const Reader *reader, const Runs *runs, const char *path, const Json *at,
                Gauge *out) {
    const char *rest = split_path(reader, runs, path, at, &out->run);
    return rest && metric_read(reader, runs->items[out->run].scenario, rest, at, &out->metric);
}

bool claim_read(const Reader *reader, const Runs *runs, const Json *json, Claim *out) {
    *out = (Claim){0};
    if (runs->count == 1 || !json || json->kind != JSON_OBJECT) {
        return condition_read(reader, runs->items[0].scenario, json, &out->on[0]);
    }
    bool fine = true;
    ARRAY(Json) members[MOST_RUNS] = {0};
    ARRAY_EACH (const Json, member, &json->children) {
        uint32_t run = 0;
        const char *rest = strcmp(member->key, "comment") == 0
                               ? member->key
                               : split_path(reader, runs, member->key, member, &run);
        if (rest) {
            array_push(&members[run], json_keyed(rest, *member));
        }
        fine &= rest != NULL;
    }
    for (uint32_t run = 0; run < MOST_RUNS; run++) {
        const Json own = json_object(reader->arena, members[run].items, members[run].count);
        fine &= condition_read(reader, runs->items[run].scenario, &own, &out->on[run]);
        array_free(&members[run]);
    }
    return fine;
}

Ending ending_new(const Runs *runs) {
    Ending ending = {.count = runs->count};
    for (uint32_t i = 0; i < runs->count; i++) {
        ending.worlds[i] = run_outcome(&runs->items[i]);
    }
    return ending;
}

void ending_free(Ending *ending) {
    while (ending->count) {
        world_free(ending->worlds[--ending->count]);
    }
}

double gauge_value(const Gauge *gauge, const Ending *ending) {
    return world_metric(ending->worlds[gauge->run], &gauge->metric);
}

Shortfall condition_shortfall(Condition condition, const World *world) {
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(world, expectation)) {
            return (Shortfall){expectation, world_metric(world, &expectation->metric)};
        }
    }
    return (Shortfall){0};
}

Shortfall claim_shortfall(const Claim *claim, const Ending *ending) {
    Shortfall shortfall = {0};
    for (uint32_t i = 0; i < ending->count && !shortfall.expectation; i++) {
        shortfall = condition_shortfall(claim->on[i], ending->worlds[i]);
    }
    return shortfall;
}

void measure_describe(MetricField field, double value, Text *out) {
    if (field == METRIC_MESSAGE_FATE) {
        text_add(out, fate_name((Fate)value));
    } else if (field == METRIC_TIME_MS || field == METRIC_CONSUMER_FINISHED_MS ||
               field == METRIC_CONSUMER_MEAN_LATENCY_MS) {
        text_add(out, time_describe(llround(value * MILLISECOND)).text);
    } else {
        text_add(out, count_describe((uint64_t)value).text);
    }
}
