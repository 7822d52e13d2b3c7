/* The story of a page, whether acklab finds it or its author writes it; and the keys around it. */
#include "tutor/check/lesson_check.h"
#include "tutor/lesson_helpers.h"
#include "tutor/story/story_search.h"

#define PAYMENTS(consumer)                                                                         \
    "'scenario': {'duration': '4s', 'queues': [{'name': 'payments'}],"                             \
    "'words': {'message': 'payment', 'effects': {'charge': {'done': 'charged'}}},"                 \
    "'publishers': [{'name': 'shop', 'routing_key': 'payments', 'count': 3}],"                     \
    "'consumers': [{'name': 'worker', 'queue': 'payments', 'prefetch': 1, 'restart_after': "       \
    "'1s'," consumer "}]}"
#define ACK_LAST "'handler': [{'work': '300ms'}, {'effect': 'charge'}, 'ack']"
#define LESSON(consumer, pages) "{'format': 1, " PAYMENTS(consumer) ", 'pages': [" pages "]}"
#define CHARGED "{'title': 'A', 'until': {'effects.charge.applied': 2}}, "
#define CRASH "'faults': [{'do': 'crash', 'target': 'worker'}], 'until': 'end'"
#define QUESTION                                                                                   \
    "'question': {'ask': 'Q', 'options': [{'text': 'once', 'feedback': 'It came back.'},"          \
    "{'text': 'twice', 'right': true}]}"

typedef struct {
    Lesson *lesson;
    Progress *progress;
    Player *player;
    const PlayerView *view;
} StoryFixture;

static StoryFixture open_page(const char *json, uint32_t page) {
    StoryFixture fixture = {load("a.json", json), .progress = progress_open(NULL)};
    fixture.player = player_new(fixture.lesson, fixture.progress, page, 1);
    player_finish_preparing(fixture.player);
    fixture.view = player_view(fixture.player);
    return fixture;
}

static void close_page(StoryFixture fixture) {
    player_free(fixture.player);
    progress_free(fixture.progress);
    lesson_free(fixture.lesson);
}

/* One step to a line, with a star before the key moment. */
static void assert_steps(const Story *story, const char *wanted) {
    assert_non_null(story);
    Text text = {0};
    for (uint32_t i = 0; story && i < story->count; i++) {
        text_format(&text, "%s%s\n", i == story->key ? "*" : "", story->steps[i].text);
    }
    assert_string_equal(text_string(&text), wanted);
    array_free(&text);
}

static void assert_key(const char *json, const char *step, const char *callout) {
    const StoryFixture fixture = open_page(json, 0);
    const Story *story = fixture.view->story;
    assert_in_range(story->count, 3, MAX_STORY_STEPS);
    assert_contains(story->steps[story->key].text, step);
    assert_contains(story->callout.text, callout);
    close_page(fixture);
}

TEST(a_found_story_follows_the_harmed_message_back_into_the_page_before) {
    const StoryFixture fixture =
        open_page(LESSON(ACK_LAST, CHARGED "{'title': 'B', " CRASH "}"), 1);
    const Story *story = fixture.view->story;
    assert_steps(story, "The worker receives payment 2\nPayment 2 is charged\nThe worker crashes\n"
                        "RabbitMQ requeues payment 2\nPayment 2 is delivered again\n"
                        "*Payment 2 is charged again\n");
    assert_true(story->steps[0].position.moments[0] < fixture.view->runs.items[0].start);
    assert_int_equal(story->callout.part.kind, STAGE_TARGET_EFFECT);
    assert_int_equal(story->callout.colour, STORY_COLOUR_HARM);
    assert_contains(story->callout.text, "crashed");
    close_page(fixture);
}

TEST(the_key_moment_is_the_most_important_event) {
#define WHOLE "{'title': 'A', 'until': 'end'}"
    assert_key(LESSON(ACK_LAST, WHOLE), "The ack arrives, and payment 1", "copy");
    assert_key(LESSON("'handler': [{'work': '1ms'}]", WHOLE), "prefetch of the worker is full",
               "ack");
    assert_key(LESSON("'handler': ['throw']", WHOLE), "throws for payment 1", "exception");
    assert_key(LESSON("'handler': [{'reject': {'requeue': false}}]", WHOLE), "drops payment 1", "");
    assert_key(LESSON("'handler': ['ack', {'work': '1s'}, {'effect': 'charge'}]",
                      "{'title': 'A', 'from': '500ms', " CRASH "}"),
               "Payment 1 is never charged", "crashed");
}

TEST(the_result_of_an_answered_exception_matters_more_than_the_exception) {
    assert_key(
        LESSON("'handler': [{'work': '300ms'}, 'throw'], 'on_error': [{'nack': {'requeue': true}}]",
               WHOLE),
        "RabbitMQ requeues payment 1", "has been requeued");
}

TEST(a_slow_attempt_is_held_where_it_misses_its_goal) {
    const StoryFixture fixture = open_page(
        LESSON(ACK_LAST, "{'title': 'A', 'restart': {'duration': '500ms'}, 'challenge': {"
                         "'settings': [{'label': 'At once', 'path': 'consumers.worker.instances',"
                         " 'choices': [1, 3]}],"
                         "'goals': [{'text': 'All', 'expect': {'effects.charge.missing': 0}}],"
                         "'solution': {'settings': {'At once': '3'}}}}"),
        0);
    press(fixture.player);
    const Story *story = fixture.view->story;
    assert_int_equal(story->steps[story->key].position.at_us, 500 * MILLISECOND);
    assert_contains(story->callout.text, "2 payments were not charged.");
    assert_int_equal(story->callout.part.kind, STAGE_TARGET_EFFECT);
    assert_contains(plain(fixture.player, fixture.view->feedback.items[0]),
                    "Look at the payments queue.");
    close_page(fixture);
}

TEST(an_ack_that_empties_the_broker_is_held_on_its_way) {
    const StoryFixture fixture = open_page(
        LESSON(ACK_LAST, "{'title': 'A', 'restart': {'publishers.shop.count': 1}, 'until': 'end'}"),
        0);
    const Story *story = fixture.view->story;
    assert_string_equal(story->steps[story->key].text, "The worker acks payment 1");
    assert_true(story->steps[story->key + 1].first_ack);
    close_page(fixture);
}

TEST(a_large_pipeline_has_the_same_story_in_slices) {
    Lesson *lesson = load(
        "a.json",
        "{'format': 1, 'scenario': {'duration': '60s', 'queues': [{'name': 'a'}, {'name': 'b'}],"
        "'publishers': [{'name': 'app', 'routing_key': 'a', 'count': 5000}], 'consumers': ["
        "{'name': 'mover', 'queue': 'a', 'instances': 200, 'prefetch': 1, 'restart_after': '1s',"
        " 'handler': [{'work': '100ms'}, {'publish': {'routing_key': 'b'}}, {'work': '50ms'}, "
        "'ack']},"
        "{'name': 'saver', 'queue': 'b', 'handler': [{'effect': 'save'}, 'ack']}],"
        "'faults': [{'at': '1.5s', 'do': 'crash', 'target': 'mover-7'}]}}");
    PreparedPage *page =
        prepared_page_new((PageVariant){lesson, lesson->pages.items, VERSION_4_3, 0, NULL}, NULL);
    prepared_page_run_some(page, UNBUDGETED);
    StorySearch *whole = story_search_new(&page->runs, &page->references.story);
    StorySearch *sliced = story_search_new(&page->runs, &page->references.story);
    assert_true(story_search_run_some(whole, UNBUDGETED));
    uint32_t slices = 1;
    for (; !story_search_run_some(sliced, &(Budget){1000}); slices++) {
        assert_null(story_search_result(sliced));
    }
    assert_in_range(slices, 100, 1000);
    const Story *story = story_search_result(whole);
    assert_contains(story->steps[story->key].text, "\"save\" is done again");
    for (uint32_t i = 0; i < story->count; i++) {
        assert_string_equal(story_search_result(sliced)->steps[i].text, story->steps[i].text);
    }
    story_search_free(whole);
    story_search_free(sliced);
    prepared_page_free(page);
    lesson_free(lesson);
}

#define AUTHORED                                                                                   \
    LESSON(ACK_LAST, CHARGED                                                                       \
           "{'title': 'B', " CRASH                                                                 \
           ", 'action': {'label': 'Crash it', 'part': 'consumers.worker'},"                        \
           "'story': [{'at': {'event': 'effect', 'number': 2}, 'earlier': true, 'text': 'One'},"   \
           "{'at': {'event': 'disconnected', 'client': 'worker'}, 'text': 'Two'},"                 \
           "{'at': {'event': 'requeued', 'queue': 'payments'}, 'key': true},"                      \
           "{'at': '1s', 'text': '{queues.payments.ready} wait'},"                                 \
           "{'at': {'effects.charge.duplicated': 1}, 'text': 'Five'}, {'at': 'end'}],"             \
           "'callout': {'title': 'Back', 'part': 'effects.charge', 'tone': 'good'}, " QUESTION "," \
           "'after': 'See [**the** queue](queues.payments), [this](step:3), [a guide]"             \
           "(https://example.com/a_(b)) and [not](file:///etc/passwd) [1].'}, {'title': 'C'}")

TEST(an_action_waits_for_the_answer_and_hides_the_story_until_it_is_pressed) {
    const StoryFixture fixture = open_page(AUTHORED, 1);
    const PlayerView *view = fixture.view;
    assert_string_equal(view->button, "Crash it");
    assert_int_equal(view->action.part.on[0].kind, STAGE_TARGET_CONSUMER);
    assert_false(view->can_continue);
    choose(fixture.player, "once");
    assert_null(view->story);
    assert_true(view->future_hidden);
    press(fixture.player);
    assert_null(view->action.label);
    assert_steps(
        view->story,
        "One\nTwo\n*RabbitMQ requeues payment 2\n2 wait\nFive\nNo message is left in RabbitMQ\n");
    assert_int_equal(view->story->steps[1].position.moments[0],
                     view->story->steps[2].position.moments[0]);
    assert_string_equal(view->story->callout.title, "Back");
    assert_int_equal(view->story->callout.colour, STORY_COLOUR_DONE);
    assert_int_equal(view->story->callout.part.kind, STAGE_TARGET_EFFECT);
    close_page(fixture);
}

TEST(playing_does_not_press_an_action) {
    const StoryFixture fixture = open_page(
        LESSON(ACK_LAST, CHARGED "{'title': 'B', 'action': {'label': 'Go'}, " CRASH "}"), 1);
    assert_false(player_do(fixture.player, (PlayerCommand){.kind = COMMAND_WATCH}));
    assert_true(fixture.view->future_hidden && fixture.view->can_continue);
    close_page(fixture);
}

TEST(an_answer_and_its_explanation_are_there_after_next_and_back) {
    const StoryFixture fixture = open_page(AUTHORED, 1);
    choose(fixture.player, "once");
    press(fixture.player);
    press(fixture.player);
    assert_int_equal(fixture.view->page_index, 2);
    must_accept(fixture.player, (PlayerCommand){.kind = COMMAND_GO_BACK});
    assert_int_equal(fixture.view->phase, PHASE_DONE);
    assert_false(fixture.view->question.right);
    assert_string_equal(plain(fixture.player, fixture.view->feedback.items[0]), "It came back.");
    close_page(fixture);
}

TEST(links_become_spans_with_a_target) {
    const StoryFixture fixture = open_page(AUTHORED, 1);
    must_accept(fixture.player, (PlayerCommand){.kind = COMMAND_REVEAL});
    Prose prose = {0};
    player_prose(fixture.player, fixture.view->page->after, &prose);
    const ProseSpan *spans = prose.blocks.items[0].phrases.items;
    assert_null(spans[0].link);
    assert_int_equal(spans[1].style, STYLE_BOLD);
    assert_ptr_equal(spans[1].link, spans[2].link);
    assert_int_equal(spans[1].link->part.on[0].kind, STAGE_TARGET_QUEUE);
    assert_int_equal(spans[4].link->step, 2);
    assert_int_equal(spans[6].link->kind, LINK_WEB);
    assert_string_equal(plain(fixture.player, fixture.view->page->after),
                        "See the queue, this (step 3), a guide (https://example.com/a_(b)) and "
                        "[not](file:///etc/passwd) [1].");
    prose_free(&prose);
    close_page(fixture);
}

TEST(a_failed_attempt_gets_its_cause_and_a_solved_one_is_kept) {
    const StoryFixture fixture = open_page(
        LESSON(ACK_LAST, "{'title': 'A', 'restart': {'publishers.shop.count': 1}, 'challenge': {"
                         "'handler': {'path': 'consumers.worker.handler', 'steps': {'ack': 'ack',"
                         " 'charge': {'effect': 'charge'},"
                         " 'key': {'effect': {'name': 'charge', 'idempotency_key': true}}}},"
                         "'goals': [{'text': 'Once', 'every_fault': true, 'expect':"
                         " {'effects.charge.missing': 0, 'effects.charge.duplicated': 0}}],"
                         "'search': {'kinds': ['crash'], 'targets': ['worker']},"
                         "'start': {'steps': ['charge', 'ack'], 'feedback': 'Mine.'},"
                         "'solution': {'steps': ['key', 'ack']}}}, {'title': 'B'}"),
        0);
    const PlayerView *view = fixture.view;
    press(fixture.player);
    assert_int_equal(view->feedback.count, 2);
    assert_string_equal(plain(fixture.player, view->feedback.items[0]), "Mine.");
    assert_contains(plain(fixture.player, view->feedback.items[1]), "Payment 1 was charged twice.");
    assert_lacks(plain(fixture.player, view->feedback.items[1]), "idempoten");
    assert_string_equal(view->challenge.trials.items[view->challenge.replayed].place,
                        "after charge, before ack");
    assert_contains(view->story->steps[view->story->key].text, "charged again");

    must_accept(fixture.player, (PlayerCommand){.kind = COMMAND_HINT});
    press(fixture.player);
    press(fixture.player);
    must_accept(fixture.player, (PlayerCommand){.kind = COMMAND_GO_BACK});
    player_finish_preparing(fixture.player);
    assert_int_equal(view->phase, PHASE_DONE);
    assert_string_equal(view->challenge.handler.items[0].label, "key");
    close_page(fixture);
}

TEST(mistakes_in_the_keys_of_a_story_are_located) {
#define PAGE(keys) LESSON(ACK_LAST, "{'title': 'A', " keys "}")
#define STORY(steps) PAGE("'until': '1s', 'story': [" steps "]")
    static const char *const CASES[][2] = {
        {STORY("{'at': {'event': 'acekd'}}"), "did you mean \"acked\""},
        {STORY("{'at': {'event': 'ack', 'queue': 'payment'}}"), "did you mean \"payments\""},
        {STORY("{'at': {'event': 'ack', 'client': 3}}"), "string"},
        {STORY("{'at': {'event': 'ack', 'message': 'shop-9'}}"), "shop-9"},
        {STORY("{'at': '1s', 'side': 'second'}"), "does not compare"},
        {STORY("{'at': '0s', 'key': true}, {'at': '1s', 'key': true}"), "only one"},
        {STORY("{'at': '0s'}, {'at': '1s', 'earlier': true}"), "on the first step"},
        {STORY(""), "no steps"},
        {STORY("{'at': {}}"), "condition is empty"},
        {STORY("{'at': {'event': 'crashed'}}"), "add \"earlier\""},
        {STORY("{'at': '2s'}"), "does not reach"},
        {STORY("{'at': {'event': 'acked', 'message': 'shop-2'}},"
               "{'at': {'event': 'acked', 'message': 'shop-1'}}"),
         "the step before it"},
        {PAGE("'text': '[a](queues.nope)'"), "nope"},
        {PAGE("'after': '[a](step:1)'"), "needs a \"story\""},
        {PAGE("'story': [{'at': '0s'}], 'after': '[a](step:2)'"), "1 to 1"},
        {PAGE("'story': [{'at': '0s'}], 'text': '[a](step:1)'"), "not seen yet"},
        {PAGE("'callout': {'part': 'worker'}"), "consumers.worker"},
        {PAGE("'action': {'label': 'Go'}, 'until': 'end'"), "would do nothing"},
        {PAGE("'action': {'label': 'Go'}, 'faults': [{'do': 'crash', 'target': 'worker'}]"),
         "needs \"until\""},
        {PAGE("'action': {'label': 'Go'}, 'from': '3s', 'until': 'end',"
              "'faults': [{'do': 'hang', 'target': 'worker'}]"),
         "does nothing when"},
        {PAGE("'details': ['tag']"), "did you mean \"tags\""},
        {PAGE("'timeline': {'label': 'Goal'}"), "add \"goal\""},
        {PAGE("'restart': {'words.effects.charge.symbol': 'ab'}"), "one character"},
        {LESSON(
             "'handler': [{'effect': {'name': 'charge', 'once': true, 'idempotency_key': true}}]",
             "{'title': 'A'}"),
         "only one of these"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Lesson *lesson = load_any("a.json", CASES[i][0]);
        CheckResult result = lesson_usable(lesson) ? lesson_check(lesson) : (CheckResult){0};
        const Problems *problems = lesson_usable(lesson) ? &result.problems : &lesson->problems;
        assert_contains(problems_text(problems), CASES[i][1]);
        assert_contains(problems_text(problems), "a.json:1:");
        problems_free(&result.problems);
        lesson_free(lesson);
    }
}

TEST(details_last_and_a_timeline_does_not) {
    Lesson *lesson =
        load("a.json", LESSON(ACK_LAST, "{'title': 'A', 'takeaway': 'Ack.'},"
                                        "{'title': 'B', 'details': ['tags'],"
                                        " 'timeline': {'goal': '2s'}}, {'title': 'C'}"));
    const Page *pages = lesson->pages.items;
    assert_true(pages[0].details[DETAIL_ROUTING] && !pages[2].details[DETAIL_ROUTING]);
    assert_true(pages[2].details[DETAIL_TAGS]);
    assert_true(pages[1].timeline.shown && !pages[2].timeline.shown);
    assert_int_equal(pages[1].timeline.goal_us, 2 * SECOND);
    assert_ptr_equal(lesson->learned.items[0], pages[0].takeaway);
    assert_string_equal(lesson->scenario->words.messages, "payments");
    lesson_free(lesson);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_found_story_follows_the_harmed_message_back_into_the_page_before),
        cmocka_unit_test(the_key_moment_is_the_most_important_event),
        cmocka_unit_test(the_result_of_an_answered_exception_matters_more_than_the_exception),
        cmocka_unit_test(a_slow_attempt_is_held_where_it_misses_its_goal),
        cmocka_unit_test(an_ack_that_empties_the_broker_is_held_on_its_way),
        cmocka_unit_test(a_large_pipeline_has_the_same_story_in_slices),
        cmocka_unit_test(an_action_waits_for_the_answer_and_hides_the_story_until_it_is_pressed),
        cmocka_unit_test(playing_does_not_press_an_action),
        cmocka_unit_test(an_answer_and_its_explanation_are_there_after_next_and_back),
        cmocka_unit_test(links_become_spans_with_a_target),
        cmocka_unit_test(a_failed_attempt_gets_its_cause_and_a_solved_one_is_kept),
        cmocka_unit_test(mistakes_in_the_keys_of_a_story_are_located),
        cmocka_unit_test(details_last_and_a_timeline_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
