#include "tutor/lesson/stage_target.h"

#include <string.h>

#include "base/text/did_you_mean.h"
#include "scenario/name_index.h"

typedef struct {
    MetricScope scope;
    MetricField any_field;
    StageTargetKind kind;
} StageTargetScope;

static const StageTargetScope PART_SCOPES[] = {
    {SCOPE_QUEUE, METRIC_QUEUE_READY, STAGE_TARGET_QUEUE},
    {SCOPE_CONSUMER, METRIC_CONSUMER_DELIVERED, STAGE_TARGET_CONSUMER},
    {SCOPE_PUBLISHER, METRIC_PUBLISHER_PUBLISHED, STAGE_TARGET_PUBLISHER},
    {SCOPE_EFFECT, METRIC_EFFECT_APPLIED, STAGE_TARGET_EFFECT},
    {SCOPE_MESSAGE, METRIC_MESSAGE_DELIVERIES, STAGE_TARGET_MESSAGE},
    {SCOPE_RUN, METRIC_TIME_MS, STAGE_TARGET_NONE},
};

/* Returns the rest of the path after "SCOPE.", or NULL if the path does not begin with that. */
static const char *within(const char *path, const char *scope) {
    const size_t length = strlen(scope);
    return strncmp(path, scope, length) == 0 && path[length] == '.' ? path + length + 1 : NULL;
}

bool has_form_of_part(const char *path) {
    const char *sided = within(path, "first") ? within(path, "first") : within(path, "second");
    path = sided ? sided : path;
    bool found = strcmp(path, "broker") == 0 || within(path, "exchanges");
    for (const StageTargetScope *scope = PART_SCOPES; scope->kind != STAGE_TARGET_NONE; scope++) {
        found |= within(path, metric_scope_name(scope->scope)) != NULL;
    }
    return found;
}

static bool ends_in_field(const char *name, MetricScope scope) {
    const char *dot = strrchr(name, '.');
    for (MetricField field = 0; dot && field < METRIC_FIELD_COUNT; field++) {
        if (metric_field_scope(field) == scope && strcmp(dot + 1, metric_field_name(field)) == 0) {
            return true;
        }
    }
    return false;
}

/* Finds a part by reading one of its metrics. */
static bool read_measured(const JsonReader *reader, const Scenario *scenario, const Json *json,
                          const StageTargetScope *scope, StageTarget *out) {
    const bool figure =
        ends_in_field(within(json->text, metric_scope_name(scope->scope)), scope->scope);
    const char *path = figure ? json->text
                              : arena_format(reader->arena, "%s.%s", json->text,
                                             metric_field_name(scope->any_field));
    Metric metric;
    if (!metric_read(reader, scenario, path, json, &metric)) {
        return false;
    }
    *out = (StageTarget){scope->kind, metric.first, metric.count,
                         figure ? metric.field : METRIC_FIELD_COUNT};
    return true;
}

static bool read_exchange(const JsonReader *reader, const Scenario *scenario, const Json *json,
                          const char *typed, StageTarget *out) {
    Suggestion suggestion = {.typed = typed};
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        const char *name = scenario->exchanges.items[i].exchange;
        if (name && strcmp(name, suggestion.typed) == 0) {
            *out = (StageTarget){STAGE_TARGET_EXCHANGE, i, 1, METRIC_FIELD_COUNT};
            return true;
        }
        if (name) {
            suggestion_offer(&suggestion, name);
        }
    }
    problem_error(reader->problems, json, "no exchange is named \"%s\"%s", suggestion.typed,
                  suggestion_hint(&suggestion).text);
    return false;
}

/* Returns the scope that has something with exactly this name, or NULL. */
static const char *scope_of(const Scenario *scenario, const char *name) {
    static const char *const scopes[NAME_KIND_COUNT] = {
        [NAME_KIND_QUEUE] = "queues",         [NAME_KIND_EXCHANGE] = "exchanges",
        [NAME_KIND_PUBLISHER] = "publishers", [NAME_KIND_CONSUMER] = "consumers",
        [NAME_KIND_EFFECT] = "effects",
    };
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        if (scopes[kind] && name_index_find(scenario->names, kind, name)) {
            return scopes[kind];
        }
    }
    return NULL;
}

static void report_no_part(const JsonReader *reader, const Scenario *scenario, const Json *json) {
    const char *scope = scope_of(scenario, json->text);
    if (scope) {
        problem_error(reader->problems, json, "\"%s\" names no part; did you mean \"%s.%s\"?",
                      json->text, scope, json->text);
        return;
    }
    problem_error(reader->problems, json,
                  "\"%s\" names no part; write \"broker\", or a name after \"exchanges.\", "
                  "\"queues.\", \"publishers.\", \"consumers.\", \"effects.\" or \"messages.\"",
                  json->text);
}

bool stage_target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                       StageTarget *out) {
    const char *path = NULL;
    if (!json_read(reader, json, &STRING_TYPE, &path)) {
        return false;
    }
    if (strcmp(path, "broker") == 0) {
        *out = (StageTarget){STAGE_TARGET_BROKER, 0, 1, METRIC_FIELD_COUNT};
        return true;
    }
    const char *exchange = within(path, "exchanges");
    if (exchange) {
        return read_exchange(reader, scenario, json, exchange, out);
    }
    for (const StageTargetScope *scope = PART_SCOPES; scope->kind != STAGE_TARGET_NONE; scope++) {
        if (within(path, metric_scope_name(scope->scope))) {
            return read_measured(reader, scenario, json, scope, out);
        }
    }
    report_no_part(reader, scenario, json);
    return false;
}

StageTarget stage_target_of_metric(const Metric *metric) {
    const StageTargetScope *scope = PART_SCOPES;
    while (scope->kind != STAGE_TARGET_NONE && scope->scope != metric_field_scope(metric->field)) {
        scope++;
    }
    return (StageTarget){scope->kind, metric->first, metric->count, METRIC_FIELD_COUNT};
}
