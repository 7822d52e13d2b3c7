#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "sandbox/analysis/document_check.h"
#include "sandbox/editing/edit_value.h"
#include "sandbox/editing/form.h"
#include "sandbox/record_lesson.h"
#include "scenario/reader/read.h"
#include "testing.h"

/* Written with single quotes. */
static const char *const SHOP =
    "{'format': 1, 'versions': ['4.3'], 'scenario': {'duration': '5s',"
    "'exchanges': [{'name': 'orders', 'type': 'fanout'}, {'name': 'dlx'}],"
    "'queues': [{'name': 'orders', 'arguments': {'x-dead-letter-exchange': 'dlx',"
    "  'x-dead-letter-routing-key': 'orders'}},"
    " {'name': 'orders.retry', 'arguments': {'x-dead-letter-exchange': '',"
    "  'x-dead-letter-routing-key': 'orders'}}],"
    "'bindings': [{'source': 'orders', 'destination': 'orders'},"
    " {'source': 'dlx', 'destination': 'orders.retry', 'routing_key': 'orders'}],"
    "'policies': [{'name': 'p', 'pattern': '^orders$', 'definition': {'max-length': 50}}],"
    "'publishers': [{'name': 'shop', 'exchange': 'orders', 'count': 6, 'every': '100ms'},"
    " {'name': 'till', 'routing_key': 'orders'}],"
    "'consumers': [{'name': 'worker', 'queue': 'orders', 'instances': 2, 'restart_after': '1s',"
    "  'handler': [{'work': '300ms'}, {'effect': 'ship'}, 'ack']}],"
    "'faults': [{'do': 'crash', 'target': 'worker-2',"
    "  'after': {'step': 'effect', 'message': 'shop-2'}}]}}";

static const char *const PAGES =
    "[{'title': 'One', 'text': '{queues.orders.ready} {queues.orders.retry.ready} orders',"
    " 'spotlight': 'consumers.worker-1', 'restart': {'consumers.worker.queue': 'orders'},"
    " 'until': 'end', 'expect': {'messages.shop-1.fate': 'acked', 'queues.orders.total': 0}}]";

static const Json *parsed(Arena *arena, const char *text) {
    char *json = arena_string(arena, text);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return json_literal(arena, json);
}

static Document shop(bool paged) {
    Arena arena = {0};
    const Json *json = parsed(&arena, SHOP);
    const Json *pages = paged ? parsed(&arena, PAGES) : NULL;
    Document document = document_open(
        json_path_set(&arena, json, json_path_member(&arena, &LESSON_ROOT_PATH, "pages"), pages),
        NULL);
    arena_free(&arena);
    return document;
}

/* Returns why the edit is refused, or NULL. */
static const char *commit(Document *document, const Json *json, const char *what) {
    Problems problems = {0};
    const bool committed = document_commit(document, json, what, &problems);
    const char *refusal = first_error(&document->arena, &problems);
    assert_int_equal(committed, refusal == NULL);
    problems_free(&problems);
    return refusal;
}

static const char *type_at(Document *document, const JsonPath *place, const char *typed) {
    Arena *arena = &document->arena;
    const Json *value = value_from_text(arena, place->type, typed);
    return commit(document, edit_set(arena, document_json(document), place, value), "Set");
}

static const char *set(Document *document, LessonItem item, const char *key, const char *typed) {
    Arena *arena = &document->arena;
    return type_at(document, json_path_member(arena, item_json_path(arena, item), key), typed);
}

static const char *objection_to(Document *document) {
    DocumentCheck document_check = {0};
    while (!document_check_run_some(&document_check, document, document_json(document),
                                    &(Budget){50})) {
    }
    return document_check.first_problem;
}

static void assert_fine(const char *complaint) {
    assert_string_equal(complaint ? complaint : "", "");
}

static void assert_has(Document *document, const char *path, const char *json) {
    const Json *value = scenario_get(document_scenario(document), path);
    if (!json_equal(value, json ? parsed(&document->arena, json) : NULL)) {
        fail_msg("%s is %s", path,
                 value ? value_to_text(&document->arena, &ANY_TYPE, value) : "absent");
    }
}

static EventNumber events_of(const Document *document) {
    Lesson *lesson = document_lesson(document, document_json(document));
    History *history = history_new(lesson->scenario, (Faults){0}, lesson->scenario->duration_us);
    const EventNumber events = history_moment_at(history, lesson->scenario->duration_us);
    history_free(history);
    lesson_free(lesson);
    return events;
}

TEST(renaming_anything_changes_nothing_but_the_name) {
    Document document = shop(true);
    const EventNumber events = events_of(&document);
    for (LessonListKind list = 0; list < LIST_FAULTS; list++) {
        for (uint32_t i = 0;
             list != LIST_BINDINGS && item_get(document_json(&document), (LessonItem){list, i});
             i++) {
            assert_fine(set(&document, (LessonItem){list, i}, "name",
                            arena_format(&document.arena, "new.%s+%u", list_noun(list), i)));
            assert_fine(objection_to(&document));
            assert_int_equal(events_of(&document), events);
        }
    }
    assert_has(&document, "faults.1.target", "'new.consumer+0-2'");
    assert_has(&document, "policies.1.pattern", "'^new\\\\.queue\\\\+0$'");
    document_free(&document);
}

TEST(a_queues_new_name_spares_its_namesakes) {
    Document document = shop(true);
    assert_fine(set(&document, (LessonItem){LIST_QUEUES, 0}, "name", "jobs"));
    assert_has(&document, "bindings.1", "{'source': 'orders', 'destination': 'jobs'}");
    assert_has(&document, "bindings.2.routing_key", "'orders'");
    assert_has(&document, "queues.1.arguments.x-dead-letter-routing-key", "'orders'");
    assert_has(&document, "queues.2.arguments.x-dead-letter-routing-key", "'jobs'");
    assert_has(&document, "publishers.till.routing_key", "'jobs'");
    assert_string_equal(
        json_get_text(item_get(document_json(&document), (LessonItem){LIST_PAGES, 0}), "text"),
        "{queues.jobs.ready} {queues.orders.retry.ready} orders");
    document_free(&document);
}

static const char *remove_first(Document *document, LessonListKind list) {
    return commit(document,
                  item_remove(&document->arena, document_json(document), (LessonItem){list, 0}),
                  "Remove");
}

TEST(what_depends_on_an_entry_goes_with_it_unless_a_page_needs_it) {
    Document document = shop(false);
    assert_fine(remove_first(&document, LIST_PUBLISHERS));
    assert_has(&document, "faults", NULL);
    document_undo_or_redo(&document, -1);
    assert_fine(remove_first(&document, LIST_QUEUES));
    assert_has(&document, "consumers", NULL);
    assert_has(&document, "faults", NULL);
    assert_has(&document, "bindings.1.source", "'dlx'");
    document_free(&document);

    document = shop(true);
    assert_contains(remove_first(&document, LIST_QUEUES), "pages");
    assert_false(document_edited(&document));
    document_free(&document);
}

TEST(a_value_brings_along_what_must_agree_with_it) {
    Document document = shop(false);
    Arena *arena = &document.arena;
    const LessonItem fault = {LIST_FAULTS, 0};
    assert_fine(set(&document, fault, "at", "2s"));
    assert_fine(set(&document, fault, "do", "partition"));
    assert_has(&document, "faults.1", "{'at': '2s', 'do': 'partition', 'target': 'worker-2'}");
    assert_fine(set(&document, fault, "do", "restart_broker"));
    assert_has(&document, "faults.1.target", NULL);
    assert_fine(set(&document, (LessonItem){LIST_BINDINGS, 0}, "destination", "dlx"));
    assert_has(&document, "bindings.1.destination_type", "'exchange'");
    assert_fine(type_at(&document,
                        json_path_member(arena, json_path_in_scenario(arena, "broker"), "version"),
                        "3.13"));
    assert_int_equal(json_count(json_get(document_json(&document), "versions")), 2);
    document_free(&document);
}

TEST(an_edit_after_an_undo_drops_the_redo) {
    Document document = shop(false);
    const LessonItem worker = {LIST_CONSUMERS, 0};
    assert_false(document_undo_or_redo(&document, -1));
    assert_fine(set(&document, worker, "prefetch", "1"));
    assert_fine(set(&document, worker, "prefetch", "1"));
    assert_non_null(set(&document, worker, "prefetch", "-1"));
    assert_true(document_undo_or_redo(&document, -1));
    assert_false(document_edited(&document));
    assert_fine(set(&document, worker, "prefetch", "2"));
    assert_false(document_undo_or_redo(&document, 1));
    assert_fine(set(&document, worker, "prefetch", " "));
    assert_false(document_edited(&document));
    document_free(&document);
}

TEST(what_is_shown_for_typing_reads_back_the_same) {
    Arena arena = {0};
    const Json *texts = parsed(
        &arena, "['', '12', 'true', ' a ', 'a\\nb', '\\'q\\'', '[1]', '{x}', 'a=b', ['x', 'y']]");
    ARRAY_EACH (const Json, text, &texts->children) {
        const char *spelled = value_to_text(&arena, &MARKUP_TYPE, text);
        assert_true(json_equal(value_from_text(&arena, &MARKUP_TYPE, spelled), text));
    }
    assert_int_equal(value_from_text(&arena, &VERSION_TYPE, "4.2")->kind, JSON_STRING);
    assert_int_equal(value_from_text(&arena, &NAME_TYPE, "true")->kind, JSON_STRING);
    assert_int_equal(
        values_from_text(&arena, &ANY_TYPE, "1s, {\"min\": 1, \"max\": 2},").children.count, 2);
    arena_free(&arena);
}

static void record_at(Document *document, EventNumber moment, MetricField field, const char *path) {
    Lesson *lesson = document_lesson(document, document_json(document));
    History *history = history_new(lesson->scenario, (Faults){0}, lesson->scenario->duration_us);
    history_seek(history, moment);
    const RunMoment at = {history_world(history), world_now_us(history_world(history))};
    PreparedPage *last = record_last_page(lesson);
    while (last && !prepared_page_end_some(last, &(Budget){7})) {
    }
    const Json *json =
        record_page(&document->arena, lesson, last, at, path ? &(Metric){path, field, 0, 1} : NULL);
    prepared_page_free(last);
    history_free(history);
    lesson_free(lesson);
    assert_fine(commit(document, json, "Record"));
}

TEST(pages_recorded_at_any_moments_pass_the_check) {
    Rng rng = {.seed = 1};
    for (int round = 0; round < 6; round++) {
        Document document = shop(round % 2);
        for (int page = 0; page < 6; page++) {
            const bool timed = page == 3;
            record_at(&document, (EventNumber)rng_below(&rng, 4) * rng_below(&rng, 25),
                      timed ? METRIC_CONSUMER_MEAN_LATENCY_MS : METRIC_QUEUE_UNACKED,
                      timed      ? "consumers.worker-1.mean_latency_ms"
                      : page % 2 ? "queues.orders.unacked"
                                 : NULL);
        }
        assert_fine(objection_to(&document));
        document_free(&document);
    }
}

TEST(a_recorded_answer_follows_later_edits) {
    Document document = shop(false);
    record_at(&document, 1000, METRIC_PUBLISHER_PUBLISHED, "publishers.shop.published");
    for (const char *count = "5372"; *count; count++) {
        assert_fine(set(&document, (LessonItem){LIST_PUBLISHERS, 0}, "count", (char[]){*count, 0}));
        assert_fine(objection_to(&document));
    }
    document_free(&document);
}

TEST(every_field_of_every_table_is_in_its_form) {
    Document document = shop(false);
    Form form = {0};
    for (LessonListKind list = 0; list < LIST_PAGES; list++) {
        const JsonPath *entry = item_json_path(&document.arena, (LessonItem){list, 0});
        form_build(&form, document_json(&document), entry, entry, NULL);
        for (const JsonField *field = entry->type->fields; field->key || field->type; field++) {
            uint32_t rows = 0;
            ARRAY_EACH (const FormRow, row, &form.rows) {
                rows += field->key && row->kind <= FORM_HEADING &&
                        json_path_has_key(row->place, field->key);
            }
            /* A framework's settings have their own rows, once a framework is chosen. */
            assert_int_equal(rows, field->key && strcmp(field->key, "vhost") != 0 &&
                                       strcmp(field->key, "settings") != 0);
        }
    }
    form_free(&form);
    document_free(&document);
}

TEST(anything_can_be_added_to_an_empty_scenario) {
    for (LessonListKind list = 0; list < LIST_FAULTS; list++) {
        Arena arena = {0};
        Document document = document_open(parsed(&arena, "{'format': 1, 'scenario': {}}"), NULL);
        for (int i = 0; i < 2; i++) {
            assert_fine(commit(&document, item_add(&arena, document_json(&document), list), "Add"));
        }
        assert_int_equal(json_count(list_get(document_json(&document), list)), 2);
        document_free(&document);
        arena_free(&arena);
    }
}

TEST(a_fresh_path_is_named_after_the_title_and_is_free) {
    Arena arena = {0};
    Document document =
        document_open(record_scenario_only(&arena, "../Ack, or not?", parsed(&arena, "{}")), NULL);
    const char *path = document_unused_path(&document, scratch_path(""));
    assert_string_equal(path, scratch_path("ack-or-not.json"));
    assert_true(document_save(&document, path, NULL));
    assert_false(document_would_overwrite(&document, path));
    assert_string_equal(document_unused_path(&document, scratch_path("")),
                        scratch_path("ack-or-not-2.json"));
    assert_int_equal(remove(path), 0);
    assert_true(document_unsaved(&document));
    document_free(&document);
    arena_free(&arena);
}

TEST(a_framework_brings_its_settings_into_the_form_and_takes_them_away_again) {
    Arena arena = {0};
    Form form = {0};
    const JsonPath *worker = item_json_path(&arena, (LessonItem){LIST_CONSUMERS, 0});
    const JsonPath *client = json_path_member(&arena, worker, "client");
    const Json celery = json_string("celery");
    const Json *lesson = edit_set(&arena, parsed(&arena, SHOP), client, &celery);
    form_build(&form, lesson, worker, NULL, NULL);
    ARRAY_EACH (const FormRow, row, &form.rows) {
        if (json_path_has_key(row->place, "task_acks_late")) {
            lesson = edit_set(&arena, lesson, row->place,
                              value_choices(&arena, lesson, row->place).children.items);
        } else if (json_path_has_key(row->place, "prefetch")) {
            assert_string_equal(default_label(&arena, row->place), "4 each");
        }
    }
    assert_true(
        json_get(json_get(json_path_get(lesson, worker), "settings"), "task_acks_late")->boolean);
    lesson = edit_set(&arena, lesson, client, NULL);
    assert_null(json_get(json_path_get(lesson, worker), "settings"));
    form_free(&form);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renaming_anything_changes_nothing_but_the_name),
        cmocka_unit_test(a_queues_new_name_spares_its_namesakes),
        cmocka_unit_test(what_depends_on_an_entry_goes_with_it_unless_a_page_needs_it),
        cmocka_unit_test(a_value_brings_along_what_must_agree_with_it),
        cmocka_unit_test(an_edit_after_an_undo_drops_the_redo),
        cmocka_unit_test(what_is_shown_for_typing_reads_back_the_same),
        cmocka_unit_test(pages_recorded_at_any_moments_pass_the_check),
        cmocka_unit_test(a_recorded_answer_follows_later_edits),
        cmocka_unit_test(every_field_of_every_table_is_in_its_form),
        cmocka_unit_test(anything_can_be_added_to_an_empty_scenario),
        cmocka_unit_test(a_fresh_path_is_named_after_the_title_and_is_free),
        cmocka_unit_test(a_framework_brings_its_settings_into_the_form_and_takes_them_away_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
