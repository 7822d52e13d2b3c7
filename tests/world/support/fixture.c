#include "world/support/fixture.h"

#include <string.h>

#include "base/memory.h"
#include "broker/consistency.h"
#include "world/support/invariant_audit.h"

static void require_read(const WorldFixture *fixture, bool read) {
    if (!read) {
        Text text = {0};
        problems_describe(&fixture->problems, &text);
        fail_msg("%s\nin %s", text_string(&text), fixture->text);
    }
}

static const char *with_double_quotes(WorldFixture *fixture, const char *text) {
    char *copy = arena_string(&fixture->arena, text);
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return copy;
}

static const Json *parse(WorldFixture *fixture, const char *text) {
    const Json *json = json_parse(&fixture->reader, "test", with_double_quotes(fixture, text));
    require_read(fixture, json);
    return json;
}

static WorldFixture *VPRINTF_LIKE(1) set_up(const char *format, va_list arguments) {
    WorldFixture *fixture = memory_new(sizeof *fixture);
    Text text = {0};
    text_vformat(&text, format, arguments);
    fixture->reader = (JsonReader){.arena = &fixture->arena, .problems = &fixture->problems};
    fixture->text = with_double_quotes(fixture, text_string(&text));
    array_free(&text);
    fixture->scenario = scenario_read(&fixture->reader, parse(fixture, fixture->text));
    require_read(fixture, fixture->scenario);
    fixture->contents = content_store_new();
    fixture->world = world_new(fixture->scenario, fixture->contents);
    fixture->audit = audit_new();
    return fixture;
}

WorldFixture *fixture_new(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    WorldFixture *fixture = set_up(format, arguments);
    va_end(arguments);
    return fixture;
}

void fixture_free(WorldFixture *fixture) {
    array_free(&fixture->records);
    audit_free(fixture->audit);
    world_free(fixture->world);
    content_store_free(fixture->contents);
    problems_free(&fixture->problems);
    arena_free(&fixture->arena);
    free(fixture);
}

void fixture_step(WorldFixture *fixture) {
    const uint32_t first = fixture->records.count;
    assert_true(world_step(fixture->world, &fixture->records));
    const char *broken = audit_event(fixture->audit, fixture->world, fixture->records.items + first,
                                     fixture->records.count - first);
    broken = broken ? broken : broker_inconsistency(world_broker(fixture->world));
    if (broken) {
        fail_msg("after event %llu, %s, in\n%s", (unsigned long long)world_events(fixture->world),
                 broken, fixture->text);
    }
}

void fixture_run_until(WorldFixture *fixture, Micros until_us) {
    while (world_next_us(fixture->world) <= until_us) {
        fixture_step(fixture);
    }
    world_run_until(fixture->world, until_us);
}

void fixture_run(WorldFixture *fixture) {
    fixture_run_until(fixture, fixture->scenario->duration_us);
}

const Fault *fixture_read_fault(WorldFixture *fixture, const char *text) {
    Fault *fault = arena_new(&fixture->arena, sizeof *fault);
    require_read(fixture,
                 fault_read(&fixture->reader, fixture->scenario, parse(fixture, text), fault));
    return fault;
}

void fixture_add_fault(WorldFixture *fixture, const char *text) {
    world_add_fault(fixture->world, fixture_read_fault(fixture, text));
}

double fixture_metric(WorldFixture *fixture, const char *path) {
    Metric metric;
    require_read(fixture, metric_read(&fixture->reader, fixture->scenario, path, NULL, &metric));
    return world_metric(fixture->world, &metric);
}

void fixture_expect(WorldFixture *fixture, const char *expect) {
    Condition condition;
    require_read(fixture, condition_read(&fixture->reader, fixture->scenario,
                                         parse(fixture, expect), &condition));
    assert_true(condition.count > 0);
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(fixture->world, expectation)) {
            fail_msg("at %s, %s is %g and not from %g to %g, in\n%s",
                     time_describe(world_now_us(fixture->world)).text, expectation->metric.path,
                     world_metric(fixture->world, &expectation->metric), expectation->min,
                     expectation->max, fixture->text);
        }
    }
}

const char *fixture_step_order(WorldFixture *fixture, StepKind kind) {
    const char *order = "";
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_STEP && record->step.step->kind == kind) {
            order = arena_format(&fixture->arena, "%s%s%u", order, *order ? " " : "",
                                 scenario_message_number(fixture->scenario, record->message));
        }
    }
    return order;
}

void assert_run(const char *expect, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    WorldFixture *fixture = set_up(format, arguments);
    va_end(arguments);
    fixture_run(fixture);
    fixture_expect(fixture, expect);
    fixture_free(fixture);
}

WorldFixture *fixture_for_file(const char *path, const char **expect) {
    Arena arena = {0};
    Problems problems = {0};
    const Json *lesson = json_load(&(JsonReader){.arena = &arena, .problems = &problems}, path);
    assert_non_null(lesson);
    Text text = {0};
    json_print_line(json_get(lesson, "scenario"), &text);
    WorldFixture *fixture = fixture_new("%s", text_string(&text));
    text_clear(&text);
    json_print_line(json_get(lesson, "expect"), &text);
    if (expect) {
        *expect = arena_string(&fixture->arena, text_string(&text));
    }
    array_free(&text);
    problems_free(&problems);
    arena_free(&arena);
    return fixture;
}
