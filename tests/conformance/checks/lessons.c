#include "conformance/checks/lessons.h"

#include <string.h>

#include "base/min_max.h"
#include "broker/inspect.h"
#include "conformance/checks/replay_run.h"
#include "platform/file.h"
#include "scenario/definitions/definitions.h"
#include "scenario/reader/read.h"
#include "tutor/runs/page_run.h"

struct LessonRun {
    CapturedRun captured;
    const Scenario *topology;
};

/* A run that some page shows. */
typedef struct {
    const Json *json;
    Micros end_us;
    const char *label; /* of one side of a comparison; or NULL */
    uint32_t page;     /* the first to show it, from 1; 0 for the file's own scenario */
} ShownRun;

typedef ARRAY(ShownRun) ShownRuns;

static void add_shown(ShownRuns *shown, ShownRun run) {
    ARRAY_EACH (ShownRun, other, shown) {
        if (json_equal(other->json, run.json)) {
            other->end_us = MAX(other->end_us, run.end_us);
            return;
        }
    }
    array_push(shown, run);
}

/* The runs that begin at that page, as they stand when the next ones begin. */
static bool follow_runs(const JsonReader *reader, PageVariant variant, const Attempt *attempt,
                        ShownRuns *shown) {
    const Pages pages = variant.lesson->pages;
    const Page *opener = variant.page;
    PageRuns runs = {0};
    bool usable = page_runs_begin(reader, variant, opener, attempt, &runs);
    for (const Page *page = opener;
         usable && page < pages.items + pages.count && (page == opener || !page_restarts(page));
         page++) {
        const uint32_t errors = reader->problems->errors;
        page_runs_advance_some(reader, page, &runs, &(RunAdvanceState){0}, UNBUDGETED);
        usable = reader->problems->errors == errors;
    }
    for (uint32_t i = 0; usable && i < runs.count; i++) {
        add_shown(shown, (ShownRun){runs.items[i].json, runs.items[i].end_us, runs.items[i].label,
                                    (uint32_t)(opener - pages.items) + 1});
    }
    page_runs_free(&runs);
    return usable;
}

/* Of a challenge, it is the solution that is played. */
static bool find_runs(const JsonReader *reader, const Lesson *lesson, Version version,
                      ShownRuns *shown) {
    const Json picked = json_keyed("broker.version", json_string(version_name(version)));
    add_shown(shown, (ShownRun){scenario_set(reader, lesson->scenario_json, &picked),
                                lesson->scenario->duration_us, NULL, 0});
    bool usable = true;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        if (usable && (page == lesson->pages.items || page_restarts(page))) {
            usable =
                follow_runs(reader, (PageVariant){lesson, page, version, 0, NULL},
                            page->challenge ? &page->challenge->solution.attempt : NULL, shown);
        }
    }
    return usable;
}

static Json hastened(Arena *arena, const Json *json, uint32_t speedup) {
    Json result = *json;
    if (json->kind == JSON_NUMBER && json->key && is_time_key(json->key)) {
        result.number = (double)(int64_t)(json->number / speedup);
    }
    Json *children = arena_new(arena, json->children.count * sizeof *children);
    for (uint32_t i = 0; i < json->children.count; i++) {
        children[i] = hastened(arena, &json->children.items[i], speedup);
    }
    result.children.items = children;
    return result;
}

/* The broker's own consumer timeout is the same for every check, so each queue is given the
 * scenario's as an argument. */
static const Json *with_timeouts(const JsonReader *reader, const Scenario *scenario,
                                 const Json *json) {
    ContentStore *contents = content_store_new();
    Broker *broker = scenario_broker(scenario, contents);
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        QueueSetting settings[16];
        const uint32_t count = broker_queue_settings(broker, id, settings, 16);
        for (const QueueSetting *setting = settings; setting < settings + count; setting++) {
            if (strcmp(setting->key, "consumer-timeout") == 0) {
                const char *path = arena_format(
                    reader->arena, "queues.%u.arguments.x-consumer-timeout", id.index + 1);
                const Json change = json_keyed(path, json_number((double)setting->value.integer));
                json = scenario_set(reader, json, &change);
            }
        }
    }
    broker_free(broker);
    content_store_free(contents);
    return json;
}

static ComparisonResult check_excerpt(BrokerVhost target, const ConformanceCheck *check,
                                      Text *report) {
    const LessonRun *lesson_run = check->subject;
    return replay_run(target, &lesson_run->captured, lesson_run->topology, report);
}

static ComparisonResult skip(BrokerVhost target, const ConformanceCheck *check, Text *report) {
    (void)target;
    text_format(report, "%s: skipped, since it is about another release\n",
                (const char *)check->subject);
    return COMPARISON_SKIPPED;
}

static bool add_check(const JsonReader *reader, const char *name, ShownRun shown, Version version,
                      LessonRuns *runs, ConformanceChecks *checks) {
    const Scenario *scenario = shown.json ? scenario_read(reader, shown.json) : NULL;
    if (!scenario || scenario->broker.version != version) {
        array_push(checks, (ConformanceCheck){.run = skip, .subject = name});
        return scenario != NULL;
    }
    LessonRun *lesson_run = arena_new(reader->arena, sizeof *lesson_run);
    lesson_run->captured = capture_run(name, scenario, shown.end_us);
    array_push(&runs->lesson_runs, lesson_run);

    const CapturedRun *captured = &lesson_run->captured;
    const Json *json =
        captured->times_out ? with_timeouts(reader, scenario, shown.json) : shown.json;
    const Json quick = json ? hastened(reader->arena, json, MAX(captured->speedup, 1)) : (Json){0};
    json = arena_copy(reader->arena, &quick, sizeof quick);
    lesson_run->topology = scenario_read(reader, json);
    array_push(checks, (ConformanceCheck){check_excerpt, lesson_run,
                                          .definitions = definitions_export(reader, json, "/"),
                                          .alone = captured->disruptive});
    return lesson_run->topology && array_last(checks)->definitions;
}

static bool add_lesson(const JsonReader *reader, const char *path, Version version,
                       LessonRuns *runs, ConformanceChecks *checks) {
    Lesson *lesson = lesson_load(path, NULL);
    array_push(&runs->lessons, lesson);
    if (!lesson_usable(lesson)) {
        problems_take_errors(reader->problems, &lesson->problems, "");
        return false;
    }
    if (!lesson->versions[version]) {
        array_push(checks, (ConformanceCheck){.run = skip, .subject = lesson->id});
        return true;
    }
    ShownRuns shown = {0};
    bool usable = find_runs(reader, lesson, version, &shown);
    ARRAY_EACH (const ShownRun, run, &shown) {
        const char *name = run->page
                               ? arena_format(reader->arena, "%s, page %u", lesson->id, run->page)
                               : lesson->id;
        name = run->label ? arena_format(reader->arena, "%s (%s)", name, run->label) : name;
        usable = usable && add_check(reader, name, *run, version, runs, checks);
    }
    array_free(&shown);
    return usable;
}

bool lessons_add_checks(const JsonReader *reader, const char *path, Version version,
                        LessonRuns *runs, ConformanceChecks *checks) {
    Paths paths;
    if (!folder_list(reader->arena, path, &paths, NULL)) {
        return add_lesson(reader, path, version, runs, checks);
    }
    bool usable = true;
    ARRAY_EACH (const char *const, entry, &paths) {
        usable &= !is_lesson_path(*entry) || add_lesson(reader, *entry, version, runs, checks);
    }
    return usable;
}

void lesson_runs_free(LessonRuns *runs) {
    ARRAY_EACH (LessonRun *, lesson_run, &runs->lesson_runs) {
        captured_run_free(&(*lesson_run)->captured);
    }
    ARRAY_EACH (Lesson *, lesson, &runs->lessons) {
        lesson_free(*lesson);
    }
    array_free(&runs->lesson_runs);
    array_free(&runs->lessons);
}
