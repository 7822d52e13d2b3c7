#include "cli/print/run_report.h"

#include <cjson/cJSON.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "cli/output.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/expectation_text.h"
#include "explain/fate_summary.h"
#include "explain/sentences/reports.h"

/* One thing that has metrics. */
typedef struct {
    const char *name;
    uint32_t first;
    uint32_t count;
} MetricRow;

typedef ARRAY(MetricRow) MetricRows;

enum {
    MAX_INSTANCE_ROWS = 8, /* of one consumer, in a table */
    MAX_UNUSED_QUEUE_ROWS = 3,
};

/* A consumer with instances has a row for their sum, and then, unless they are too many, one for
 * each. */
static void add_consumer_rows(MetricRows *rows, const Scenario *scenario, uint32_t most_instances) {
    for (uint32_t i = 0; i < scenario->instances.count; i++) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        const ConsumerSpec *spec = instance->spec;
        const bool is_first = i == 0 || instance[-1].spec != spec;
        if (is_first && strcmp(instance->name, spec->client.name) != 0) {
            array_push(rows, (MetricRow){spec->client.name, i, spec->instances});
        }
        if (spec->instances <= most_instances) {
            array_push(rows, (MetricRow){instance->name, i, 1});
        }
    }
}

static MetricRows list_rows(const World *world, MetricScope scope, uint32_t most_instances) {
    const Scenario *scenario = world_scenario(world);
    const Broker *broker = world_broker(world);
    MetricRows rows = {0};
    for (uint32_t i = 0; scope == SCOPE_QUEUE && i < broker_queue_count(broker); i++) {
        array_push(&rows, (MetricRow){broker_queue_info(broker, (QueueId){i}).name, i, 1});
    }
    for (uint32_t i = 0; scope == SCOPE_PUBLISHER && i < scenario->publishers.count; i++) {
        array_push(&rows, (MetricRow){scenario->publishers.items[i].client.name, i, 1});
    }
    for (uint32_t i = 0; scope == SCOPE_EFFECT && i < scenario->effects.count; i++) {
        array_push(&rows, (MetricRow){scenario->effects.items[i], i, 1});
    }
    if (scope == SCOPE_CONSUMER) {
        add_consumer_rows(&rows, scenario, most_instances);
    }
    return rows;
}

static double measure(const World *world, MetricField field, const MetricRow *row) {
    return world_metric(world, &(Metric){.field = field, .first = row->first, .count = row->count});
}

static void add_fields(cJSON *object, const World *world, MetricScope scope, const MetricRow *row) {
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        if (metric_field_scope(field) == scope) {
            cJSON_AddNumberToObject(object, metric_field_name(field), measure(world, field, row));
        }
    }
}

void print_metrics_json(const World *world) {
    cJSON *report = cJSON_CreateObject();
    add_fields(report, world, SCOPE_RUN, &(MetricRow){.count = 1});
    for (MetricScope scope = SCOPE_QUEUE; scope <= SCOPE_EFFECT; scope++) {
        cJSON *things = cJSON_AddObjectToObject(report, metric_scope_name(scope));
        MetricRows rows = list_rows(world, scope, UINT32_MAX);
        ARRAY_EACH (const MetricRow, row, &rows) {
            add_fields(cJSON_AddObjectToObject(things, row->name), world, scope, row);
        }
        array_free(&rows);
    }
    char *line = cJSON_PrintUnformatted(report);
    print("%s\n", line ? line : "null");
    cJSON_free(line);
    cJSON_Delete(report);
}

/* Tables */

static const char *row_name(Text *text, const MetricRow *row) {
    text_clear(text);
    text_add_inline(text, row->name);
    return text_string(text);
}

/* The other columns are left out when they hold nothing but zeros. */
static bool always_shown(MetricField field) {
    return field == METRIC_QUEUE_READY || field == METRIC_QUEUE_UNACKED ||
           field == METRIC_QUEUE_TOTAL || field == METRIC_QUEUE_CONSUMERS ||
           field == METRIC_CONSUMER_DELIVERED || field == METRIC_CONSUMER_ACKED ||
           field == METRIC_PUBLISHER_PUBLISHED || metric_field_scope(field) == SCOPE_EFFECT;
}

static const char *cell(Text *text, const World *world, MetricField field, const MetricRow *row) {
    text_clear(text);
    metric_value_describe(text, field, measure(world, field, row));
    return text_string(text);
}

/* 0 if the column is left out. */
static int column_width(Text *text, const World *world, MetricField field, const MetricRows *rows) {
    int width = text_columns(metric_field_name(field));
    bool shown = always_shown(field);
    ARRAY_EACH (const MetricRow, row, rows) {
        const int cell_width = text_columns(cell(text, world, field, row));
        width = MAX(width, cell_width);
        shown |= strcmp(text_string(text), "0") != 0;
    }
    return shown ? width : 0;
}

static void print_table(const World *world, MetricScope scope, const MetricRows *rows) {
    Text text = {0};
    int widths[METRIC_FIELD_COUNT] = {0};
    int name_width = text_columns(metric_scope_name(scope));
    ARRAY_EACH (const MetricRow, row, rows) {
        name_width = MAX(name_width, 2 + text_columns(row_name(&text, row)));
    }
    print("\n%-*s", name_width, metric_scope_name(scope));
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        if (metric_field_scope(field) == scope) {
            widths[field] = column_width(&text, world, field, rows);
        }
        if (widths[field] > 0) {
            print("  %*s", widths[field], metric_field_name(field));
        }
    }
    ARRAY_EACH (const MetricRow, row, rows) {
        const char *name = row_name(&text, row);
        print("\n  %s%*s", name, name_width - 2 - text_columns(name), "");
        for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
            if (widths[field] > 0) {
                print("  %*s", widths[field], cell(&text, world, field, row));
            }
        }
    }
    print_text("\n");
    array_free(&text);
}

static bool is_unused_queue(const World *world, const MetricRow *row) {
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        if (metric_field_scope(field) == SCOPE_QUEUE && measure(world, field, row) != 0) {
            return false;
        }
    }
    return true;
}

/* Returns how many rows it removed. A few unused queues stay, because one may be a mistake. */
static uint32_t remove_unused_queues(const World *world, MetricRows *rows) {
    MetricRows used = {0};
    ARRAY_EACH (const MetricRow, row, rows) {
        if (!is_unused_queue(world, row)) {
            array_push(&used, *row);
        }
    }
    const uint32_t unused = rows->count - used.count;
    if (unused <= MAX_UNUSED_QUEUE_ROWS) {
        array_free(&used);
        return 0;
    }
    array_free(rows);
    *rows = used;
    return unused;
}

void print_metric_tables(const World *world) {
    for (MetricScope scope = SCOPE_QUEUE; scope <= SCOPE_EFFECT; scope++) {
        MetricRows rows = list_rows(world, scope, MAX_INSTANCE_ROWS);
        const uint32_t unused = scope == SCOPE_QUEUE ? remove_unused_queues(world, &rows) : 0;
        if (rows.count > 0 || unused > 0) {
            print_table(world, scope, &rows);
        }
        if (unused > 0) {
            print("  %s queues had no message and no consumer; --json lists them.\n",
                  count_describe(unused).text);
        }
        array_free(&rows);
    }
}

/* The diagnosis and the fates */

static void print_diagnosis_lines(const RunDiagnosis *diagnosis) {
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis->lines) {
        print_one_line("  %s (%s): %s", line->name, line->status, line->text);
        if (line->advice) {
            print("    Why: %s\n    Fix: %s\n    Lesson: acklab %s\n", line->advice->why,
                  line->advice->fix, line->advice->lesson);
        }
    }
}

static void print_diagnosis(const World *world, Condition goal) {
    RunDiagnosis diagnosis = diagnose_run_with_goal(world, ALL_MESSAGES, goal);
    print_text("\nDiagnosis\n");
    if (diagnosis.lines.count == 0) {
        print("  %s\n", REPORT_SENTENCES[REPORT_NOTHING_STUCK].one);
    }
    print_diagnosis_lines(&diagnosis);
    run_diagnosis_free(&diagnosis);
}

static void print_fates(const World *world) {
    FateGroups groups = group_messages_by_fate(world);
    Text line = {0};
    print_text(groups.count > 0 ? "\nMessages\n" : "");
    ARRAY_EACH (const FateGroup, group, &groups) {
        text_clear(&line);
        fate_name_messages(&line, world, group);
        if (group->count > 2) {
            text_format(&line, " (%s)", count_describe(group->count).text);
        }
        text_add(&line, ": ");
        fate_describe(&line, world, group);
        print_one_line("  %s", text_string(&line));
    }
    array_free(&line);
    array_free(&groups);
}

void print_diagnosis_and_fates(const World *world, Condition goal) {
    print_diagnosis(world, goal);
    print_fates(world);
}
