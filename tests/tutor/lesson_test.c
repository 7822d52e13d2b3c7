/* Reading lessons, folders of them, and their prose. */
#include <string.h>

#include "base/memory.h"
#include "platform/file.h"
#include "tutor/lesson_helpers.h"

#define ASKING(question) WITH_PAGES("{'title': 'A', 'question': {'ask': 'Q', " question "}}")
#define FIXING(more)                                                                               \
    WITH_PAGES("{'title': 'A', 'challenge': {'goals': [{'text': 'G', 'expect': {}}], " more "}}")
#define PREFETCH "'settings': [{'label': 'P', 'path': 'consumers.worker.prefetch', 'choices': "

TEST(a_mistake_in_a_page_is_named_and_located) {
    static const char *const cases[][2] = {
        {WITH_PAGES("{'title': 'A', 'untl': 'end'}"), "did you mean \"until\""},
        {WITH_PAGES("{'title': 'A'}, {'title': 'A'}"), "also known as \"A\""},
        {WITH_PAGES("{'title': 'A', 'text': '{queues.order.ready}'}"), "did you mean \"orders\""},
        {WITH_PAGES("{'title': 'A', 'until': '4s'}"), "the run ends at 3 s"},
        {WITH_PAGES("{'title': 'A', 'spotlight': 'worker'}"), "did you mean \"consumers.worker\""},
        {WITH_PAGES("{'title': 'A', 'spotlight': 'nobody'}"), "names no part; write"},
        {WITH_PAGES("{'title': 'A', 'text': '{queues.orders.arguments.x-max-length}'}"),
         "gives no number or string"},
        {WITH_PAGES("{'title': 'A', 'text': '{queues.orders.redy}'}"), "did you mean \"ready\""},
        {WITH_PAGES("{'title': 'A', 'compare': [{'label': 'a'}]}"), "exactly two sides"},
        {WITH_PAGES("{'title': 'A', 'compare': [{'label': 'a'}, {'label': 'b'}], 'expect': "
                    "{'events': 1}}"),
         "write \"first.events\""},
        {WITH_PAGES("{'title': 'A', 'expect': {'events': '{consumers.worker.nope}'}}"),
         "gives no number"},
        {WITH_PAGES("{'title': 'A', 'vary': {'seed': [1]}}"),
         "only when a question is asked again"},
        {WITH_PAGES("{'title': 'A', 'vary': {'seed': {'min': 3, 'max': 1}}}"), "above \"max\""},
        {WITH_PAGES("{'title': 'A', 'vary': {'seed': []}}"), "from 1 to 12 values"},
        {WITH_PAGES(
             "{'title': 'A', 'sweep': {'label': 'S', 'path': 'seed', 'values': [1], 'plot': []}}"),
         "2 to 16 values"},
        {ASKING("'options': [{'text': 'a'}, {'text': 'b'}]"), "no option is marked"},
        {ASKING("'options': [{'text': 'a', 'right': true}, {'text': 'b', 'right': true}]"),
         "2 options are marked"},
        {ASKING("'options': [{'text': 'a', 'right': true, 'when': {}}, {'text': 'b'}]"),
         "needs \"when\""},
        {ASKING("'kind': 'number', 'options': [{'value': 1, 'right': true}]"), "needs \"metric\""},
        {FIXING(PREFETCH "{'low': 1, 'high': 9}}], 'solution': {}"), "say where \"P\" starts"},
        {FIXING("'solution': {}"), "needs \"settings\" or a \"handler\""},
        {FIXING(PREFETCH "{'low': 1}}], 'solution': {'settings': {'P': 'lov'}}"),
         "did you mean \"low\""},
        {FIXING(PREFETCH "[1, 'x']}], 'solution': {}"), "\"x\""},
        {"{'format': 1, " SHOP ", 'follow_ups': [{'title': 'A'}]}", "needs a \"question\""},
        {"{'format': 1, " SHOP ", 'versions': ['3.13']}", "runs on 4.3"},
        {"{'format': 2, 'anything': 1}", "use a newer acklab"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lesson *lesson = load_any("bad.json", cases[i][0]);
        assert_false(lesson_usable(lesson));
        assert_contains(problems_text(&lesson->problems), cases[i][1]);
        assert_contains(problems_text(&lesson->problems), "bad.json:1:");
        lesson_free(lesson);
    }
}

TEST(mistakes_in_the_scenario_and_in_pages_are_found_in_one_pass) {
    Lesson *lesson = load_any(
        "bad.json",
        "{'format': 1, 'scenario': {'duration': 300, 'queues': [{'name': 'orders'}]}, "
        "'expect': {'queues.orders.redy': 0}, 'pages': ["
        "{'title': 'A', 'txt': 'a', 'until': '2m', 'after': '{queues.order.ready}'}, "
        "{'title': 'B', 'challenge': {'hint': [], 'settings': [{'label': 'S', 'path': 'seed', "
        "'choices': [1, 2]}], 'solution': {'settings': {'S': 3}}, "
        "'goals': [{'text': 'G', 'expect': {'queues.orders.totl': 0}}]}}]}");
    static const char *const findings[] = {
        "needs a unit",   "mean \"ready\"",     "mean \"text\"", "mean \"orders\"",
        "mean \"hints\"", "\"3\" is not among", "mean \"total\""};
    for (size_t i = 0; i < COUNT_OF(findings); i++) {
        assert_contains(problems_text(&lesson->problems), findings[i]);
    }
    assert_int_equal(lesson->problems.list.count, COUNT_OF(findings));
    lesson_free(lesson);
}

TEST(a_mistake_that_hides_the_run_brings_no_false_errors) {
    static const char *const cases[] = {
        WITH_PAGES("{'title': 'A', 'restrat': {'queues.new': {}}}, {'title': 'B', 'text': "
                   "'{queues.new.ready}'}"),
        WITH_PAGES(
            "{'title': 'A', 'compar': [{'label': 'a'}, {'label': 'b'}], 'text': '{first.events}'}"),
        FIXING("'settings': [{'label': 'P', 'pth': 'seed', 'choices': [1, 2]}], 'solution': {}"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lesson *lesson = load_any("bad.json", cases[i]);
        assert_int_equal(lesson->problems.list.count, 1);
        lesson_free(lesson);
    }
}

TEST(a_page_is_warned_of_an_unknown_argument_and_not_of_an_idle_setting) {
    Lesson *lesson = load_any(
        "a.json", WITH_PAGES("{'title': 'A', 'restart': {'consumers.worker.auto_ack': true, "
                             "'queues.orders.arguments.x-overflw': 'reject-publish'}}"));
    assert_true(lesson_usable(lesson));
    assert_int_equal(lesson->problems.list.count, 1);
    assert_contains(problems_text(&lesson->problems), "did you mean \"x-overflow\"");
    lesson_free(lesson);
}

TEST(choices_in_a_list_are_their_own_labels) {
    Lesson *lesson =
        load("a.json", FIXING(PREFETCH "[1, 10]}], 'solution': {'settings': {'P': 10}}"));
    const Challenge *challenge = lesson->pages.items->challenge;
    assert_int_equal(challenge->solution.attempt.choices[0], 1);
    assert_true(json_get(challenge->settings.items->choices, "10")->number == 10);
    lesson_free(lesson);
}

TEST(panels_last_until_a_page_says_otherwise) {
    Lesson *lesson = load(
        "a.json", WITH_PAGES("{'title': 'A'}, {'title': 'B', 'panels': ['log']}, {'title': 'C'}"));
    assert_true(lesson->pages.items[0].panels[PANEL_CHART]);
    assert_true(lesson->pages.items[2].panels[PANEL_LOG]);
    assert_false(lesson->pages.items[2].panels[PANEL_CHART]);
    lesson_free(lesson);
}

TEST(a_file_with_no_pages_runs_its_whole_scenario) {
    Lesson *lesson = load("bare.json", "{'format': 1, " SHOP "}");
    Lesson *copy = lesson_from_json("sandbox", lesson->json);
    assert_string_equal(lesson->title, "bare");
    assert_int_equal(copy->pages.count, 1);
    assert_true(page_has_run(copy->pages.items));
    lesson_free(copy);
    lesson_free(lesson);
}

TEST(a_folder_is_a_course_and_a_broken_lesson_does_not_stop_it) {
    assert_true(folder_create(scratch_path("mine"), NULL));
    json_file("mine/a.json", "{'format': 1, 'chapter': 'Late', 'order': 5, " SHOP "}");
    json_file("mine/b.json", "{'format': 1, 'chapter': 'Early', 'order': 9, " SHOP "}");
    json_file("mine/c.json", "{'format': 1, 'chapter': 'Early', 'order': 1, " SHOP "}");
    json_file("mine/broken.json", "{");
    json_file("mine/notes.txt", "{");
    Course course;
    assert_true(course_load(&course, scratch_path("mine"), NULL));
    static const char *const ids[] = {"c", "b", "a", "broken"};
    assert_int_equal(course.lessons.count, COUNT_OF(ids));
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        assert_string_equal(course.lessons.items[i]->id, ids[i]);
        assert_string_equal(course.lessons.items[i]->course, "mine");
        assert_int_equal(lesson_usable(course.lessons.items[i]), i < 3);
    }
    assert_int_equal(course.chapters.items[0].count, 2);
    course_free(&course);
    assert_false(course_load(&course, scratch_path("missing"), NULL));
    course_free(&course);
}

TEST(prose_has_styles_lists_code_metrics_and_settings) {
    Lesson *lesson =
        load("a.json",
             WITH_PAGES(
                 "{'title': 'A', 'from': 'end', 'text': ['**Ready** `is` {queues.orders.ready} of "
                 "{publishers.shop.count}, {{a} 2**3', '- by {duration}', '```', '{x}', '```']}"));
    Progress *progress = progress_open(NULL);
    Player *player = player_new(lesson, progress, 0, 1);
    assert_string_equal(plain(player, lesson->pages.items->text),
                        "Ready is 3 of 5, {a} 2**3\n- by 3 s\n    {x}");
    Prose prose = {0};
    player_prose(player, lesson->pages.items->text, &prose);
    const ProseSpan *phrases = prose.blocks.items[0].phrases.items;
    assert_int_equal(phrases[0].style, STYLE_BOLD);
    assert_int_equal(phrases[2].style, STYLE_CODE);
    assert_int_equal(phrases[4].style, STYLE_METRIC);
    prose_free(&prose);
    player_free(player);
    progress_free(progress);
    lesson_free(lesson);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_in_a_page_is_named_and_located),
        cmocka_unit_test(mistakes_in_the_scenario_and_in_pages_are_found_in_one_pass),
        cmocka_unit_test(a_mistake_that_hides_the_run_brings_no_false_errors),
        cmocka_unit_test(a_page_is_warned_of_an_unknown_argument_and_not_of_an_idle_setting),
        cmocka_unit_test(choices_in_a_list_are_their_own_labels),
        cmocka_unit_test(panels_last_until_a_page_says_otherwise),
        cmocka_unit_test(a_file_with_no_pages_runs_its_whole_scenario),
        cmocka_unit_test(a_folder_is_a_course_and_a_broken_lesson_does_not_stop_it),
        cmocka_unit_test(prose_has_styles_lists_code_metrics_and_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
