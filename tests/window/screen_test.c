/* What stands around the stage: the steps, the tabs, the timeline, the links and the summary. */
#include <string.h>

#include "window/driver.h"
#include "window/playback/story_steps.h"

static const char LESSON[] = SOURCE_DIR "/tests/window/screen.json";

static const Playback *playback_of(const WindowDriver *driver) {
    return &app_session(driver->app)->playback;
}

static uint32_t current_step(const WindowDriver *driver) {
    return playhead_steps_reached(&playback_of(driver)->playhead);
}

static WindowDriver answered_wrongly(void) {
    WindowDriver driver = driver_with(LESSON);
    driver_click(&driver, "One time");
    driver_click(&driver, "Crash the worker");
    driver_wait(&driver);
    return driver;
}

TEST(steps_appear_as_they_happen) {
    WindowDriver driver = driver_with(LESSON);
    driver_key(&driver, SDLK_n);
    assert_shows(&driver, "Make your prediction first");
    assert_hides(&driver, "The process dies");
    driver_click(&driver, "One time");
    assert_hides(&driver, "Make your prediction first");
    driver_click(&driver, "Crash the worker");
    while (current_step(&driver) < 1) {
        driver_pass(&driver, 0.2);
    }
    assert_shows(&driver, "The process dies");
    assert_hides(&driver, "The card is charged again");
    assert_null(driver_find(&driver, "Step 3"));
    driver_wait(&driver);
    assert_shows(&driver, "The card is charged again");
    assert_shows(&driver, "your answer");
    assert_shows(&driver, "the crash was here");
    assert_non_null(driver_find(&driver, "Next: make a prediction"));
    driver_close(&driver);
}

TEST(every_link_to_a_step_goes_to_its_moment) {
    WindowDriver driver = answered_wrongly();
    driver_click(&driver, "The process dies");
    assert_int_equal(current_step(&driver), 1);
    assert_true(driver_metric(&driver, "consumers.worker.crashes") == 1);
    assert_shows(&driver, "The card is charged again");
    driver_click(&driver, "step 2");
    assert_int_equal(current_step(&driver), 2);
    assert_true(driver_metric(&driver, "queues.payments.ready") == 2);
    driver_click(&driver, "Step 3");
    assert_true(driver_metric(&driver, "effects.charge.duplicated") == 1);
    driver_chord(&driver, KMOD_SHIFT, SDLK_n);
    assert_int_equal(current_step(&driver), 2);
    driver_focus(&driver, "The process dies");
    driver_key(&driver, SDLK_RETURN);
    driver_key(&driver, SDLK_n);
    assert_int_equal(current_step(&driver), 2);

    driver_click(&driver, "Watch it again");
    assert_int_equal(current_step(&driver), 0);
    driver_wait(&driver);
    assert_int_equal(current_step(&driver), 3);
    driver_close(&driver);
}

TEST(steps_at_the_same_time_have_marks_of_their_own) {
    WindowDriver driver = answered_wrongly();
    const SDL_Rect first = driver_find(&driver, "Step 1")->box;
    assert_true(driver_find(&driver, "Step 2")->box.x >= first.x + first.w);
    const TrackScale scale = track_scale(playback_of(&driver));
    for (uint32_t i = 0; i < scale.count; i++) {
        assert_int_equal(track_time_at(&scale, scale.points[i].share), scale.points[i].at_us);
    }
    driver_close(&driver);
}

TEST(a_link_points_at_the_stage_or_opens_only_when_pressed) {
    WindowDriver driver = driver_with(LESSON);
    driver_focus(&driver, "the worker");
    assert_int_equal(playback_of(&driver)->pointed.kind, STAGE_TARGET_CONSUMER);
    driver_focus(&driver, "the guide");
    assert_int_equal(playback_of(&driver)->pointed.kind, STAGE_TARGET_NONE);
    assert_shows(&driver, "https://example.com/guide");
    assert_string_equal(driver_opened_address(), "");
    driver_click(&driver, "the guide");
    assert_string_equal(driver_opened_address(), "https://example.com/guide");
    driver_close(&driver);
}

TEST(a_term_keeps_its_meaning_until_the_question_is_answered) {
    WindowDriver driver = driver_with(LESSON);
    assert_contains(driver_find(&driver, "prefetch")->tip, "Click to look this up");
    driver_close(&driver);
    driver = answered_wrongly();
    assert_null(strstr(driver_find(&driver, "prefetch")->tip, "Click to look this up"));
    driver_close(&driver);
}

TEST(a_queue_shows_its_timeout_while_the_question_is_open) {
    WindowDriver driver = driver_with("tests/released/format-1/timeout-redelivery.json");
    driver_click(&driver, "2. ");
    driver_wait(&driver);
    assert_int_equal(playback_of(&driver)->player_view->phase, PHASE_ASKING);
    assert_shows(&driver, "timeout 15 s");
    driver_close(&driver);
}

TEST(the_tabs_are_those_of_the_page) {
    WindowDriver driver = answered_wrongly();
    assert_null(driver_find(&driver, "Sequence"));
    assert_null(driver_find(&driver, "Time"));
    driver_click(&driver, "Chart");
    assert_shows(&driver, "Unacked 1Ready 1Queuepayments");
    assert_shows(&driver, "Unacked 0Ready 0Queuearchive");

    driver_key(&driver, SDLK_END);
    driver_click(&driver, "Events");
    const Playback *playback = playback_of(&driver);
    const Region *highlighted =
        driver_find(&driver, text_string(&playback->event_log.key.sentence.what));
    assert_int_equal(playback->event_log.key.event, playback->story->steps[2].position.moments[0]);
    assert_int_equal(highlighted->kind, REGION_CONTROL);
    assert_false(SDL_RectEmpty(&highlighted->visible));
    driver_close(&driver);
}

TEST(the_timeline_shows_work_and_finish_times_only_after_the_answer) {
    WindowDriver driver = driver_with(LESSON);
    driver_click(&driver, "2. Two workers");
    assert_shows(&driver, "You can choose more than one answer.");
    assert_shows(&driver, "Closing time: 500 ms");
    assert_hides(&driver, "done at");
    assert_null(driver_find(&driver, "Code"));
    driver_click(&driver, "All are charged");
    driver_key(&driver, SDLK_RETURN);
    driver_wait(&driver);
    assert_shows(&driver, "not chosen");
    assert_shows(&driver, "done at 302 ms");
    assert_shows(&driver, "done at 604 ms");
    driver_close(&driver);
}

/* The timeline of a file's whole run. */
static Timeline timeline_of(const Lesson *lesson) {
    const PageRun run = {
        .scenario = lesson->scenario, .end = LAST_EVENT, .end_us = lesson->scenario->duration_us};
    Timeline timeline = {0};
    assert_true(lesson_usable(lesson));
    while (!timeline_read_some(&timeline, &run, &(Budget){1000})) {
    }
    return timeline;
}

static Lesson *lesson_with(const char *scenario) {
    char text[1024];
    snprintf(text, sizeof text, "{\"format\": 1, \"title\": \"T\", \"scenario\": {%s}}", scenario);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return lesson_load(scratch_file("timeline.json", text), NULL);
}

TEST(the_timeline_has_the_ack_deadline_and_the_check_that_follows_it) {
    Lesson *lesson =
        lesson_with("'duration': '70s', 'broker': {'version': '4.2', 'consumer_timeout': '15s'}, "
                    "'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q'}], "
                    "'consumers': [{'name': 'c', 'queue': 'q', 'handler': ['return']}]");
    Timeline timeline = timeline_of(lesson);
    const TimelineLane *lane = timeline.lanes.items;
    assert_int_equal(lane->deadlines.count, 2);
    assert_int_equal(lane->deadlines.items[0].kind, DEADLINE_ACK);
    assert_int_equal(lane->deadlines.items[0].due_us / SECOND, 15);
    assert_int_equal(lane->deadlines.items[1].kind, DEADLINE_CHECK);
    assert_int_equal(lane->deadlines.items[1].due_us / SECOND, 60);
    assert_int_equal(array_last(&lane->stretches)->activity, ACTIVITY_CHANNEL_CLOSED);
    assert_int_equal(lane->finished_us, NEVER);
    timeline_free(&timeline);
    lesson_free(lesson);
}

TEST(a_long_timeline_stays_small_and_keeps_its_busy_share) {
    Lesson *lesson =
        lesson_with("'duration': '10s', 'latency': '1ms', 'queues': [{'name': 'q'}], "
                    "'publishers': [{'name': 'p', 'routing_key': 'q', 'count': 3000}], "
                    "'consumers': [{'name': 'c', 'queue': 'q', 'prefetch': 1, "
                    "'handler': [{'work': '2ms'}, 'ack']}]");
    Timeline timeline = timeline_of(lesson);
    const TimelineLane *lane = timeline.lanes.items;
    assert_in_range(lane->stretches.count, 1, 2 * TIMELINE_RESOLUTION + 2);
    assert_in_range(lane->deadlines.count, 0, MAX_LANE_DEADLINES + DEADLINE_KIND_COUNT);
    /* Each 2 ms of work is followed by a round trip of 2 ms. */
    assert_in_range(timeline_busy_share(lane, 10 * SECOND) * 1000, 495, 505);
    timeline_free(&timeline);
    lesson_free(lesson);
}

TEST(a_diagnosis_links_to_its_lesson_by_title) {
    WindowDriver driver = answered_wrongly();
    driver_click(&driver, "ledger");
    const Region *link = driver_find(&driver, "Lesson: ");
    const char *title = driver.app->bundled.lessons.items[link->action.subject]->title;
    assert_contains(link->label, title);
    driver_click(&driver, "Lesson: ");
    assert_string_equal(playback_of(&driver)->player_view->lesson->title, title);
    driver_close(&driver);
}

TEST(a_lesson_ends_on_a_summary_with_successes_first) {
    WindowDriver driver = answered_wrongly();
    driver_click(&driver, "Next:");
    driver_click(&driver, "All are charged");
    driver_click(&driver, "The queue is empty");
    driver_key(&driver, SDLK_RETURN);
    driver_wait(&driver);
    driver_click(&driver, "Finish");
    assert_shows(&driver, "repeats the work");
    assert_shows(&driver, "1 of 2");
    assert_true(driver_find(&driver, "Two workers")->box.y <
                driver_find(&driver, "A crash")->box.y);
    driver_click(&driver, "A crash");
    assert_shows(&driver, "How often is payment 1 charged?");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_appear_as_they_happen),
        cmocka_unit_test(every_link_to_a_step_goes_to_its_moment),
        cmocka_unit_test(steps_at_the_same_time_have_marks_of_their_own),
        cmocka_unit_test(a_link_points_at_the_stage_or_opens_only_when_pressed),
        cmocka_unit_test(a_term_keeps_its_meaning_until_the_question_is_answered),
        cmocka_unit_test(a_queue_shows_its_timeout_while_the_question_is_open),
        cmocka_unit_test(the_tabs_are_those_of_the_page),
        cmocka_unit_test(the_timeline_shows_work_and_finish_times_only_after_the_answer),
        cmocka_unit_test(the_timeline_has_the_ack_deadline_and_the_check_that_follows_it),
        cmocka_unit_test(a_long_timeline_stays_small_and_keeps_its_busy_share),
        cmocka_unit_test(a_diagnosis_links_to_its_lesson_by_title),
        cmocka_unit_test(a_lesson_ends_on_a_summary_with_successes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
