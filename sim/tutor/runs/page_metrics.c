#include "tutor/runs/page_metrics.h"

#include <math.h>
#include <string.h>

#include "explain/expectation_text.h"
#include "history/replay/checkpoints.h"
#include "scenario/reader/read.h"

/* Removes "first." or "second." from the path, and sets `run`. Returns NULL after an error. */
static const char *split_path(const JsonReader *reader, const PageRuns *runs, const char *path,
                              const Json *at, uint32_t *run) {
    static const char *const prefixes[MAX_RUNS] = {"first.", "second."};
    *run = 0;
    if (runs->count == 1) {
        return path;
    }
    for (; *run < MAX_RUNS; (*run)++) {
        if (starts_with(path, prefixes[*run])) {
            return path + strlen(prefixes[*run]);
        }
    }
    problem_error(reader->problems, at,
                  "this page compares two runs; write \"first.%s\" or \"second.%s\"", path, path);
    return NULL;
}

/* Returns the number or the string that the scenario has at the path, or else NULL. */
static const Json *plain_setting(const PageRun *run, const char *path) {
    const Json *setting = scenario_get(run->json, path);
    return setting && (setting->kind == JSON_NUMBER || setting->kind == JSON_STRING) ? setting
                                                                                     : NULL;
}

bool page_metric_read(const JsonReader *reader, const PageRuns *runs, const char *path,
                      const Json *at, PageMetric *out) {
    const char *rest = split_path(reader, runs, path, at, &out->run);
    if (!rest) {
        return false;
    }
    const PageRun *run = &runs->items[out->run];
    out->setting = plain_setting(run, rest);
    /* Try to set the path, to learn whether it names a setting that the file leaves out. */
    const Json probe = json_keyed(rest, json_number(0));
    const JsonReader *quiet = QUIET_READER(reader->arena);
    if (!out->setting && !metric_read(quiet, run->scenario, rest, NULL, &(Metric){0}) &&
        scenario_set(quiet, run->json, &probe)) {
        problem_error(
            reader->problems, at,
            "the scenario gives no number or string at \"%s\"; set one there, or quote a metric",
            rest);
        return false;
    }
    return out->setting || metric_read(reader, run->scenario, rest, at, &out->metric);
}

bool page_part_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                    PagePart *out) {
    *out = (PagePart){.run = NO_INDEX};
    Json path = *json;
    if (json->kind == JSON_STRING && runs->count > 1 &&
        (starts_with(json->text, "first.") || starts_with(json->text, "second."))) {
        path.text = split_path(reader, runs, json->text, json, &out->run);
        return stage_target_read(reader, runs->items[out->run].scenario, &path, &out->on[out->run]);
    }
    bool found = false;
    for (uint32_t i = 0; i < runs->count; i++) {
        found |= stage_target_read(QUIET_READER(reader->arena), runs->items[i].scenario, json,
                                   &out->on[i]);
    }
    return found || stage_target_read(reader, runs->items[0].scenario, json, &out->on[0]);
}

bool page_link_read(const JsonReader *reader, const PageRuns *runs, const Json *at,
                    ProseLink *link) {
    Json path = *at;
    path.text = link->target;
    return page_part_read(reader, runs, &path, &link->part);
}

/* Returns the value with each "{setting}" in it replaced by that setting's number. */
static Json with_settings(const JsonReader *reader, const PageRun *run, Json json) {
    const size_t length = json.kind == JSON_STRING ? strlen(json.text) : 0;
    if (length > 2 && json.text[0] == '{' && json.text[length - 1] == '}') {
        const char *path = arena_format(reader->arena, "%.*s", (int)length - 2, json.text + 1);
        const Json *setting = plain_setting(run, path);
        if (!setting || setting->kind != JSON_NUMBER) {
            problem_error(reader->problems, &json, "the scenario gives no number at \"%s\"", path);
        }
        json.kind = JSON_NUMBER;
        json.text = NULL;
        json.number = setting ? setting->number : 0;
    } else if (json.children.count) {
        Json *children = arena_new(reader->arena, json.children.count * sizeof *children);
        for (uint32_t i = 0; i < json.children.count; i++) {
            children[i] = with_settings(reader, run, json.children.items[i]);
        }
        json.children.items = children;
    }
    return json;
}

bool page_condition_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                         PageCondition *out) {
    *out = (PageCondition){0};
    if (!json || json->kind != JSON_OBJECT) {
        return condition_read(reader, runs->items[0].scenario, json, &out->on[0]);
    }
    const uint32_t errors = reader->problems->errors;
    JsonArray members[MAX_RUNS] = {0};
    ARRAY_EACH (const Json, member, &json->children) {
        uint32_t run = 0;
        const char *rest = strcmp(member->key, "comment") == 0
                               ? member->key
                               : split_path(reader, runs, member->key, member, &run);
        if (rest) {
            json_add(&members[run], rest, with_settings(reader, &runs->items[run], *member));
        }
    }
    for (uint32_t run = 0; run < runs->count; run++) {
        const Json own = json_end_object(reader->arena, &members[run]);
        condition_read(reader, runs->items[run].scenario, &own, &out->on[run]);
    }
    return reader->problems->errors == errors;
}

bool page_end_some(PageEnd *ending, const PageRuns *runs, Budget *budget) {
    while (ending->count < runs->count) {
        const PageRun *run = &runs->items[ending->count];
        if (!history_seek_some(run->history, run->end, budget)) {
            return false;
        }
        World *world = history_world_at(run->history, run->end_us);
        budget_spend(budget, copy_cost_events(world_size_bytes(world)));
        ending->worlds[ending->count++] = world;
    }
    return true;
}

void page_end_free(PageEnd *ending) {
    while (ending->count) {
        world_free(ending->worlds[--ending->count]);
    }
}

double page_metric_value(const PageMetric *metric, const PageEnd *ending) {
    return metric->setting ? metric->setting->number
                           : world_metric(ending->worlds[metric->run], &metric->metric);
}

UnmetExpectation condition_first_unmet(Condition condition, const World *world) {
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(world, expectation)) {
            return (UnmetExpectation){expectation, world};
        }
    }
    return (UnmetExpectation){0};
}

UnmetExpectation page_condition_first_unmet(const PageCondition *condition, const PageEnd *ending) {
    UnmetExpectation unmet = {0};
    for (uint32_t i = 0; i < ending->count && !unmet.expectation; i++) {
        unmet = condition_first_unmet(condition->on[i], ending->worlds[i]);
    }
    return unmet;
}

static void number_describe(double number, Text *out) {
    if (number >= 0 && number < 1e15 && number == floor(number)) {
        text_add(out, count_describe((uint64_t)number).text);
    } else {
        text_format(out, "%.15g", number);
    }
}

static void setting_describe(const Json *setting, Text *out) {
    Micros time_us = 0;
    if (setting->kind == JSON_NUMBER) {
        number_describe(setting->number, out);
    } else if (time_parse(setting->text, &time_us) == TIME_OK) {
        text_add(out, time_describe(time_us).text);
    } else {
        text_add(out, setting->text);
    }
}

void metric_value_format(MetricField field, double value, Text *out) {
    if (field == METRIC_MESSAGE_FATE) {
        for (const char *next = fate_name((Fate)value); *next; next++) {
            text_add_bytes(out, *next != '_' ? next : value == FATE_IN_FLIGHT ? " " : "-", 1);
        }
    } else if (field == METRIC_TIME_MS || field == METRIC_CONSUMER_FINISHED_MS ||
               field == METRIC_CONSUMER_MEAN_LATENCY_MS) {
        text_add(out, time_describe(llround(value) * MILLISECOND).text);
    } else {
        number_describe(value, out);
    }
}

void page_metric_describe(const PageMetric *metric, const World *world, Text *out) {
    if (metric->setting) {
        setting_describe(metric->setting, out);
    } else {
        metric_value_format(metric->metric.field, world_metric(world, &metric->metric), out);
    }
}

void condition_report(Problems *problems, Condition condition, const World *world,
                      const char *opening) {
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(world, expectation)) {
            Text text = {0};
            expectation_describe(&text, world, expectation);
            problem_error(problems, expectation->origin, "%s%s", opening, text_string(&text));
            array_free(&text);
        }
    }
}
