#include "world/rig.h"

#include <string.h>

#include "base/memory.h"
#include "broker/consistency.h"
#include "world/audit.h"

static void require_read(const Rig *rig, bool read) {
    if (!read) {
        Text text = {0};
        problems_describe(&rig->problems, &text);
        fail_msg("%s\nin %s", text_string(&text), rig->text);
    }
}

static const char *with_double_quotes(Rig *rig, const char *text) {
    char *copy = arena_string(&rig->arena, text);
    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return copy;
}

static const Json *parse(Rig *rig, const char *text) {
    const Json *json = json_parse(&rig->reader, "test", with_double_quotes(rig, text));
    require_read(rig, json);
    return json;
}

static Rig *VPRINTF_LIKE(1) set_up(const char *format, va_list arguments) {
    Rig *rig = memory_new(sizeof *rig);
    Text text = {0};
    text_vformat(&text, format, arguments);
    rig->reader = (Reader){.arena = &rig->arena, .problems = &rig->problems};
    rig->text = with_double_quotes(rig, text_string(&text));
    array_free(&text);
    rig->scenario = scenario_read(&rig->reader, parse(rig, rig->text));
    require_read(rig, rig->scenario);
    rig->contents = content_store_new();
    rig->world = world_new(rig->scenario, rig->contents);
    rig->audit = audit_new();
    return rig;
}

Rig *rig_new(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Rig *rig = set_up(format, arguments);
    va_end(arguments);
    return rig;
}

void rig_free(Rig *rig) {
    array_free(&rig->records);
    audit_free(rig->audit);
    world_free(rig->world);
    content_store_free(rig->contents);
    problems_free(&rig->problems);
    arena_free(&rig->arena);
    free(rig);
}

void rig_step(Rig *rig) {
    const uint32_t first = rig->records.count;
    assert_true(world_step(rig->world, &rig->records));
    const char *broken =
        audit_event(rig->audit, rig->world, rig->records.items + first, rig->records.count - first);
    broken = broken ? broken : broker_inconsistency(world_broker(rig->world));
    if (broken) {
        fail_msg("after event %llu, %s, in\n%s", (unsigned long long)world_events(rig->world),
                 broken, rig->text);
    }
}

void rig_run_until(Rig *rig, Micros until_us) {
    while (world_next_us(rig->world) <= until_us) {
        rig_step(rig);
    }
    world_run_until(rig->world, until_us);
}

void rig_run(Rig *rig) {
    rig_run_until(rig, rig->scenario->duration_us);
}

const Fault *rig_read_fault(Rig *rig, const char *text) {
    Fault *fault = arena_new(&rig->arena, sizeof *fault);
    require_read(rig, fault_read(&rig->reader, rig->scenario, parse(rig, text), fault));
    return fault;
}

void rig_add_fault(Rig *rig, const char *text) {
    world_add_fault(rig->world, rig_read_fault(rig, text));
}

double rig_metric(Rig *rig, const char *path) {
    Metric metric;
    require_read(rig, metric_read(&rig->reader, rig->scenario, path, NULL, &metric));
    return world_metric(rig->world, &metric);
}

void rig_expect(Rig *rig, const char *expect) {
    Condition condition;
    require_read(rig, condition_read(&rig->reader, rig->scenario, parse(rig, expect), &condition));
    assert_true(condition.count > 0);
    ARRAY_EACH (const Expectation, expectation, &condition) {
        if (!world_meets(rig->world, expectation)) {
            fail_msg("at %s, %s is %g and not from %g to %g, in\n%s",
                     time_describe(world_now_us(rig->world)).text, expectation->metric.path,
                     world_metric(rig->world, &expectation->metric), expectation->min,
                     expectation->max, rig->text);
        }
    }
}

const char *rig_step_order(Rig *rig, StepKind kind) {
    const char *order = "";
    ARRAY_EACH (const Record, record, &rig->records) {
        if (record->kind == RECORD_STEP && record->step.step->kind == kind) {
            order = arena_format(&rig->arena, "%s%s%u", order, *order ? " " : "",
                                 scenario_message_number(rig->scenario, record->message));
        }
    }
    return order;
}

void assert_run(const char *expect, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Rig *rig = set_up(format, arguments);
    va_end(arguments);
    rig_run(rig);
    rig_expect(rig, expect);
    rig_free(rig);
}

Rig *rig_for_file(const char *path, const char **expect) {
    Arena arena = {0};
    Problems problems = {0};
    const Json *lesson = json_load(&(Reader){.arena = &arena, .problems = &problems}, path);
    assert_non_null(lesson);
    Text text = {0};
    json_print_line(json_get(lesson, "scenario"), &text);
    Rig *rig = rig_new("%s", text_string(&text));
    text_clear(&text);
    json_print_line(json_get(lesson, "expect"), &text);
    if (expect) {
        *expect = arena_string(&rig->arena, text_string(&text));
    }
    array_free(&text);
    problems_free(&problems);
    arena_free(&arena);
    return rig;
}
