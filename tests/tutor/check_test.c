/* What proving a lesson finds. */
#include "tutor/check/lesson_check.h"

#include "base/memory.h"
#include "tutor/lesson_helpers.h"

static void assert_slices_find_the_same(const Lesson *lesson, const CheckResult *whole) {
    Text wanted = {0};
    text_add(&wanted, problems_text(&whole->problems));
    LessonCheck *checker = lesson_check_new(lesson);
    uint32_t slices = 1;
    for (; !lesson_check_run_some(checker, &(Budget){3}); slices++) {
        assert_true(lesson_check_progress(checker) >= 0 && lesson_check_progress(checker) <= 1);
    }
    assert_true(slices > 1 || whole->problems.errors);
    assert_string_equal(problems_text(&lesson_check_result(checker)->problems),
                        text_string(&wanted));
    lesson_check_free(checker);
    array_free(&wanted);
}

static void assert_reports(const char *json, Severity severity, const char *finding) {
    Lesson *lesson = load("a.json", json);
    CheckResult proof = lesson_check(lesson);
    if (finding) {
        assert_contains(problems_text(&proof.problems), finding);
        assert_contains(problems_text(&proof.problems), "a.json:1:");
        assert_int_equal(proof.problems.errors > 0, severity == SEVERITY_ERROR);
    } else {
        assert_string_equal(problems_text(&proof.problems), "");
    }
    assert_slices_find_the_same(lesson, &proof);
    problems_free(&proof.problems);
    lesson_free(lesson);
}

static void assert_finds(const char *json, const char *finding) {
    assert_reports(json, SEVERITY_ERROR, finding);
}

#define PREDICTING(right, wrong)                                                                   \
    WITH_PAGES("{'title': 'A', 'until': 'end', 'question': {'ask': 'Q', 'options': ["              \
               "{'text': 'a', 'right': true, 'when': {'queues.orders.ready': " right "}},"         \
               "{'text': 'b', 'when': {'queues.orders.ready': " wrong "}]}}")

TEST(a_wrongly_marked_option_is_reported_with_the_value_that_the_run_gave) {
    assert_finds(PREDICTING("3", "0}, 'feedback': 'No'"), NULL);
    assert_finds(PREDICTING("4", "0}, 'feedback': 'No'"),
                 "marked right, but queues.orders.ready is 3, and the expected value is 4");
    assert_finds(PREDICTING("3", "3}, 'feedback': 'No'"),
                 "not marked right, but it holds: queues.orders.ready is 3");
    assert_finds(
        WITH_PAGES(
            "{'title': 'A', 'question': {'ask': 'Q', 'options': [{'text': 'a', 'right': true, "
            "'when': {'queues.orders.ready': 3}}, {'text': 'b', 'when': {'events': 9}, 'feedback': "
            "'No'}]}}"),
        "with no \"until\" nothing runs");
}

TEST(an_option_needs_feedback) {
    assert_finds(PREDICTING("3", "0}"), "needs \"feedback\"");
}

#define COUNTING(value, vary)                                                                      \
    WITH_PAGES("{'title': 'A', 'until': 'end', 'vary': {'consumers.worker.prefetch': " vary "},"   \
               "'question': {'kind': 'number', 'ask': 'Q', 'metric': 'effects.email.applied',"     \
               "'otherwise': 'No', 'options': [{'right': true, 'value': " value "}]}}")

TEST(a_number_is_proved_for_every_varied_value) {
    assert_finds(COUNTING("'consumers.worker.prefetch'", "[1, 3, 4]"), NULL);
    assert_finds(COUNTING("7", "[2]"), "the run gives 2 for effects.email.applied");
    assert_finds(COUNTING("'consumers.worker.prefetch'", "[1, 3, 9, 4]"),
                 "\"consumers.worker.prefetch\": 9");
    assert_finds(COUNTING("'consumers.worker.prefetch'", "{'min': 1, 'max': 6}"),
                 "the run gives 5");
}

TEST(a_condition_must_be_reached_and_a_fault_must_lie_ahead) {
    assert_finds(WITH_PAGES("{'title': 'A', 'until': {'queues.orders.total': 9}}"),
                 "never reached");
    assert_finds(WITH_PAGES("{'title': 'A', 'until': '2s'}, {'title': 'B', 'until': '1s'}"),
                 "the run has already reached 2 s");
    assert_finds(WITH_PAGES("{'title': 'A', 'until': '2s'}, {'title': 'B', 'faults': [{'at': '1s', "
                            "'do': 'crash', 'target': 'worker'}]}"),
                 "before its page opens");
}

TEST(each_declared_version_is_played) {
    assert_finds(
        "{'format': 1, 'versions': ['4.2', '4.3'], " SHOP
        ", 'pages': [{'title': 'A', 'restart': {'duration': '2m', 'broker.consumer_timeout': "
        "'1s'}, 'until': 'end', 'expect': {'consumers.worker.channel_errors': 0}}]}",
        "is 1, and the expected value is 0 (on RabbitMQ 4.2)");
}

TEST(the_files_own_expectations_and_a_sweeps_are_proved) {
    assert_finds("{'format': 1, 'expect': {'queues.orders.ready': 0}, " SHOP "}",
                 "is 3, and the expected value is 0");
    assert_finds(
        WITH_PAGES("{'title': 'A', 'sweep': {'label': 'P', 'path': 'consumers.worker.prefetch', "
                   "'values': [1, 4], 'plot': [{'label': 'L', 'metric': 'events'}], 'expect': "
                   "{'4': {'queues.orders.ready': 4}}}}"),
        "is 1, and the expected value is 4");
}

#define FIXING(goal, attempts)                                                                     \
    WITH_PAGES("{'title': 'A', 'challenge': {'handler': {'path': 'consumers.worker.handler',"      \
               "'steps': {'email': {'effect': 'email'}, 'ack': 'ack'}},"                           \
               "'search': {'kinds': ['crash'], 'targets': ['worker']},"                            \
               "'goals': [{'text': 'G', 'every_fault': true, 'expect': {" goal "}}], " attempts    \
               "}}")
#define EMPTY "'queues.orders.total': 0"
#define ALL_SENT EMPTY ", 'effects.email.missing': 0"
#define SOLUTION "'solution': {'steps': ['email', 'ack']}"

TEST(a_challenge_must_be_solvable_and_not_solved_already) {
    assert_finds(FIXING(ALL_SENT, SOLUTION), NULL);
    assert_finds(FIXING(ALL_SENT, "'solution': {'steps': ['email']}"),
                 "does not meet the goal \"G\": 5 messages are in the orders queue. The goal is to "
                 "bring this number down to 0.");
    assert_finds(FIXING(ALL_SENT, "'solution': {'steps': ['ack', 'email']}"),
                 "does not meet the goal \"G\": It fails in");
    assert_finds(FIXING(ALL_SENT, SOLUTION ", 'start': {'steps': ['email', 'ack']}"),
                 "already solved at its start");
    assert_finds(
        FIXING(ALL_SENT, SOLUTION ", 'wrong': [{'steps': ['email', 'ack'], 'feedback': 'No'}]"),
        "listed as wrong");
}

TEST(a_goal_must_not_be_met_by_deleting_the_work) {
    assert_finds(FIXING(EMPTY, SOLUTION), "meet these goals by deleting the work");
}

#define ASKING(keys, options)                                                                      \
    WITH_PAGES("{'title': 'A', " keys "'question': {'ask': 'Q', 'options': [" options "]}}")
#define UNJUDGED "{'text': 'Five', 'right': true}, {'text': 'Two', 'feedback': 'No'}"
#define VARIED "'vary': {'consumers.worker.prefetch': [4]}, "

TEST(a_prediction_that_the_run_does_not_judge_gets_a_warning) {
    assert_reports(ASKING("'until': 'end', ", UNJUDGED), SEVERITY_WARNING,
                   "the run does not judge this");
    assert_finds(ASKING("'from': 'end', ", UNJUDGED), NULL);
    assert_finds(WITH_PAGES("{'title': 'Run', 'until': 'end'}, {'title': 'A', " VARIED
                            "'question': {'ask': 'Q', 'options': [" UNJUDGED "]}}"),
                 NULL);
}

TEST(varied_numbers_need_an_answer_that_the_run_judges) {
    assert_finds(ASKING("'from': 'end', " VARIED, UNJUDGED), "\"vary\" changes the run");
    assert_finds(ASKING("'until': 'end', " VARIED, UNJUDGED), "\"vary\" changes the run");

    /* The lesson still opens, and review keeps to the file's own numbers. */
    Lesson *lesson = load("a.json", ASKING("'until': 'end', " VARIED, UNJUDGED));
    assert_true(
        page_variant_is_valid((PageVariant){lesson, lesson->pages.items, VERSION_4_3, 0, NULL}));
    assert_false(
        page_variant_is_valid((PageVariant){lesson, lesson->pages.items, VERSION_4_3, 1, NULL}));
    lesson_free(lesson);
}

/* The run gives the prefetch, which is 2 unless it is varied. */
#define NUMBERS(keys, right, wrong)                                                                \
    WITH_PAGES("{'title': 'A', 'until': 'end', " keys "'question': {'kind': 'number', 'ask': 'Q'," \
               "'metric': 'effects.email.applied', 'otherwise': 'No', 'options': ["                \
               "{'value': " wrong ", 'feedback': 'No'}, {'value': " right ", 'right': true}]}}")

TEST(no_number_is_both_right_and_wrong) {
    assert_finds(NUMBERS("", "{'min': 1, 'max': 4}", "{'min': 5}"), NULL);
    assert_finds(NUMBERS("", "{'min': 1, 'max': 9}", "5"), "the answer 5 is wrong here, but");
    assert_finds(NUMBERS("", "{'max': 4}", "{'min': 3, 'max': 8}"), "the answer 3 is wrong");
    assert_finds(NUMBERS("", "{'max': 4}", "{'max': 1}"), "the answer 1 is wrong");
    assert_finds(NUMBERS("", "2", "2"), "the answer 2 is wrong");
    assert_finds(NUMBERS("", "2", "{'min': 1}"), "the answer 2 is wrong");
    assert_finds(NUMBERS("", "{'max': 9}", "'publishers.shop.count'"), "the answer 5 is wrong");
    assert_finds(NUMBERS("", "{}", "-1"), "marks every answer as right");
    assert_finds(NUMBERS("", "{'min': 0}", "-1"), "marks every answer as right");
    assert_finds(NUMBERS(VARIED, "'consumers.worker.prefetch'", "5"), NULL);
    assert_finds(NUMBERS(VARIED, "'consumers.worker.prefetch'", "4"),
                 "do not overlap (on RabbitMQ 4.3, with {\"consumers.worker.prefetch\": 4})");
}

#define EMAILS(right, wrong)                                                                       \
    "{'text': 'a', 'right': true, 'feedback': 'No', 'when': {'effects.email.applied': " right      \
    "}},"                                                                                          \
    "{'text': 'b', 'feedback': 'No', 'when': {'effects.email.applied': " wrong "}}"

TEST(the_conditions_of_a_right_and_a_wrong_option_do_not_overlap) {
    assert_finds(PREDICTING("{'min': 1, 'max': 4}", "5}, 'feedback': 'No'"), NULL);
    assert_finds(PREDICTING("{'min': 1, 'max': 9}", "5}, 'feedback': 'No'"), "do not overlap");
    assert_finds(PREDICTING("{'max': 4}", "{'min': 4}}, 'feedback': 'No'"), "do not overlap");
    assert_finds(PREDICTING("{'min': 0}", "5}, 'feedback': 'No'"), "is true in every run");
    assert_finds(
        ASKING("'until': 'end', " VARIED, EMAILS("{'max': '{consumers.worker.prefetch}'}", "3")),
        "do not overlap (on RabbitMQ 4.3, with");

    /* Where several options can be right, "at least 1" and "at least 3" are fair. */
    assert_finds(WITH_PAGES("{'title': 'A', 'until': 'end', 'question': {'kind': 'several', 'ask': "
                            "'Q', 'options': [" EMAILS("{'min': 1}", "{'min': 3}") "]}}"),
                 NULL);
}

#define CRASH "{'do': 'crash', 'target': 'worker', 'when': %s}"
#define PAGE(keys) WITH_PAGES("{'title': 'A', " keys "}")
#define SWEEP(expect)                                                                              \
    PAGE("'sweep': {'label': 'P', 'path': 'consumers.worker.prefetch', 'values': [1, 4], 'plot': " \
         "[{'label': 'L', 'metric': 'events'}], 'expect': " expect "}")
#define PREFETCHES                                                                                 \
    "'settings': [{'label': 'P', 'path': 'consumers.worker.prefetch', 'choices': [1, 5]}]"

TEST(an_empty_condition_opens_but_is_refused_wherever_it_stands) {
    static const char *const EMPTY_CONDITIONS[] = {"{}", "{'comment': 'to do'}"};
    static const char *const PLACES[] = {
        "{'format': 1, 'expect': %s, " SHOP "}",
        "{'format': 1, 'scenario': {'faults': [{'do': 'restart_broker', 'for': '1s', 'when': "
        "%s}]}}",
        PAGE("'expect': %s"),
        PAGE("'from': %s"),
        PAGE("'until': %s"),
        PAGE("'until': 'end', 'faults': [" CRASH "]"),
        PAGE("'restart': {'faults': [" CRASH "]}"),
        PAGE("'compare': [{'label': 'a'}, {'label': 'b', 'settings': {'faults': [" CRASH "]}}]"),
        SWEEP("%s"),
        SWEEP("{'4': %s}"),
        ASKING("", "{'text': 'a', 'right': true, 'when': %s},"
                   "{'text': 'b', 'feedback': 'No', 'when': {'events': 99}}"),
        PAGE("'challenge': {" PREFETCHES ", 'solution': {'settings': {'P': 5}}, 'goals': [{'text': "
             "'G', 'expect': {'queues.orders.ready': 0}}, {'text': 'H', 'expect': %s}]}"),
        "{'format': 1, " SHOP ", 'follow_ups': [{'title': 'A', 'expect': %s, 'question': {'ask': "
        "'Q', 'options': [" UNJUDGED "]}}]}",
    };
    Arena arena = {0};
    for (size_t place = 0; place < COUNT_OF(PLACES); place++) {
        for (size_t i = 0; i < COUNT_OF(EMPTY_CONDITIONS); i++) {
            assert_finds(arena_format(&arena, PLACES[place], EMPTY_CONDITIONS[i]),
                         "this condition is empty");
        }
    }
    arena_free(&arena);
}

#define SEARCHING(search, keys)                                                                    \
    "{'format': 1, " SHOP ", 'pages': [{'title': 'A', " keys "'challenge': {'search': {" search    \
    "},"                                                                                           \
    "'handler': {'path': 'consumers.worker.handler', 'steps': {'email': {'effect': 'email'}, "     \
    "'ack': 'ack'}}, 'goals': [{'text': 'G', 'every_fault': true, 'expect': {" ALL_SENT            \
    "}}], " SOLUTION "}}]}"

TEST(a_goal_under_every_fault_needs_a_fault) {
    static const char NO_FAULT[] = "no fault is placed, so the \"every_fault\" goal \"G\" tests";
    assert_finds(SEARCHING("'targets': ['worker'], 'kinds': ['crash']", ""), NULL);
    assert_finds(SEARCHING("'targets': ['shop'], 'kinds': ['kill_handler']", ""), NO_FAULT);
    assert_finds(SEARCHING("'targets': ['late'], 'kinds': ['crash']",
                           "'restart': {'consumers.late': {'queue': 'orders', 'start': '1d'}}, "),
                 "so nothing was tested");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrongly_marked_option_is_reported_with_the_value_that_the_run_gave),
        cmocka_unit_test(an_option_needs_feedback),
        cmocka_unit_test(a_number_is_proved_for_every_varied_value),
        cmocka_unit_test(a_condition_must_be_reached_and_a_fault_must_lie_ahead),
        cmocka_unit_test(each_declared_version_is_played),
        cmocka_unit_test(the_files_own_expectations_and_a_sweeps_are_proved),
        cmocka_unit_test(a_challenge_must_be_solvable_and_not_solved_already),
        cmocka_unit_test(a_goal_must_not_be_met_by_deleting_the_work),
        cmocka_unit_test(a_prediction_that_the_run_does_not_judge_gets_a_warning),
        cmocka_unit_test(varied_numbers_need_an_answer_that_the_run_judges),
        cmocka_unit_test(no_number_is_both_right_and_wrong),
        cmocka_unit_test(the_conditions_of_a_right_and_a_wrong_option_do_not_overlap),
        cmocka_unit_test(an_empty_condition_opens_but_is_refused_wherever_it_stands),
        cmocka_unit_test(a_goal_under_every_fault_needs_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
