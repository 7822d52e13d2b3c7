/* The misconception log, and what is due when. */
#include <stdio.h>

#include "base/memory.h"
#include "platform/file.h"
#include "tutor/lesson_helpers.h"

enum {
    NOON = 12 * 3600,
    DAY_SECONDS = 24 * 3600,
};

#define QUESTION(belief)                                                                           \
    "'question': {'ask': 'Q', 'options': [{'text': 'yes', 'right': true},"                         \
    "{'text': 'no', 'feedback': 'Because', 'misconception': '" belief "'},"                        \
    "{'text': 'slip', 'feedback': 'Look again'}]}"

typedef struct {
    Course course;
    const Lesson *lesson;
    Progress *progress;
    Review review;
} ReviewFixture;

static ReviewFixture open_desk(void) {
    assert_true(folder_create(scratch_path("course"), NULL));
    json_file("course/a.json",
              "{'format': 1, " SHOP ", 'pages': ["
              "{'title': 'First', " QUESTION(
                  "M") "},"
                       "{'title': 'Second', 'text': 'Again', 'recap': 'Prefetch "
                       "{consumers.worker.prefetch}', 'vary': {'consumers.worker.prefetch': "
                       "{'min': 10, 'max': 99}}, " QUESTION(
                           "N") "}],"
                                "'follow_ups': [{'title': 'Spare', " QUESTION("M") "}]}");
    json_file("course/b.json", WITH_PAGES("{'title': 'Only'}"));
    ReviewFixture desk = {.progress = progress_open(NULL)};
    assert_true(course_load(&desk.course, scratch_path("course"), NULL));
    desk.lesson = desk.course.lessons.items[0];
    progress_set_now(desk.progress, NOON);
    return desk;
}

static const Review *review_on(ReviewFixture *desk, time_t day) {
    progress_set_now(desk->progress, NOON + day * DAY_SECONDS);
    review_free(&desk->review);
    desk->review = review_make(desk->progress, &desk->course);
    return &desk->review;
}

static void close_desk(ReviewFixture *desk) {
    review_free(&desk->review);
    progress_free(desk->progress);
    course_free(&desk->course);
}

TEST(only_a_different_question_answered_later_resolves_a_misconception) {
    ReviewFixture desk = open_desk();
    answer_page(desk.lesson, desk.progress, 0, "no");
    answer_page(desk.lesson, desk.progress, 0, "yes");
    answer_page(desk.lesson, desk.progress, 1, "yes");
    const Review *review = review_on(&desk, 0);
    assert_int_equal(review->open, 1);
    assert_int_equal(review->follow_ups, 1);
    assert_string_equal(review->mistakes.items->follow_up.page->title, "Spare");

    Player *player = player_for_review(review, desk.progress, 1);
    choose(player, "yes");
    press(player);
    press(player);
    assert_true(player_view(player)->finished);
    player_free(player);
    assert_int_equal(review_on(&desk, 0)->open, 0);
    assert_string_equal(review->mistakes.items->resolved_by->page, "Spare");

    answer_page(desk.lesson, desk.progress, 0, "no");
    assert_int_equal(review_on(&desk, 0)->open, 1);
    assert_int_equal(review->due.count, 0); /* its follow-up has only just been asked */
    close_desk(&desk);
}

TEST(a_slip_is_resolved_by_the_same_question) {
    ReviewFixture desk = open_desk();
    answer_page(desk.lesson, desk.progress, 0, "slip");
    assert_int_equal(review_on(&desk, 0)->due.count, 0);
    assert_int_equal(review_on(&desk, 1)->due.count, 1);
    answer_page(desk.lesson, desk.progress, 0, "yes");
    assert_int_equal(review_on(&desk, 1)->open, 0);
    close_desk(&desk);
}

TEST(right_answers_come_back_at_growing_intervals) {
    static const time_t rests[] = {3, 7, 21, 60, 180, 180};
    ReviewFixture desk = open_desk();
    time_t day = 0;
    for (size_t i = 0; i < COUNT_OF(rests); i++) {
        answer_page(desk.lesson, desk.progress, 0, "yes");
        answer_page(desk.lesson, desk.progress, 0, "yes"); /* twice in a day counts once */
        day += rests[i];
        assert_int_equal(review_on(&desk, day - 1)->due.count, 0);
        assert_int_equal(review_on(&desk, day)->due.count, 1);
    }
    answer_page(desk.lesson, desk.progress, 0, "slip");
    assert_int_equal(review_on(&desk, day + 1)->due.count, 1);
    close_desk(&desk);
}

TEST(review_asks_with_the_recap_and_other_numbers) {
    ReviewFixture desk = open_desk();
    answer_page(desk.lesson, desk.progress, 1, "yes");
    uint32_t prefetches[2];
    for (uint64_t seed = 0; seed < 2; seed++) {
        Player *player = player_for_review(review_on(&desk, 3), desk.progress, seed);
        const PlayerView *view = player_view(player);
        prefetches[seed] = view->runs.items->scenario->consumers.items->prefetch;
        assert_in_range(prefetches[seed], 10, 99);
        assert_contains(plain(player, view->page->text), count_describe(prefetches[seed]).text);
        player_free(player);
    }
    assert_int_not_equal(prefetches[0], prefetches[1]);
    close_desk(&desk);
}

TEST(the_log_outlives_a_removed_lesson) {
    ReviewFixture desk = open_desk();
    answer_page(desk.lesson, desk.progress, 0, "no");
    course_free(&desk.course);
    assert_int_equal(remove(scratch_path("course/a.json")), 0);
    assert_true(course_load(&desk.course, scratch_path("course"), NULL));
    const Review *review = review_on(&desk, 9);
    assert_string_equal(review->mistakes.items->entry->feedback, "Because");
    assert_null(review->mistakes.items->follow_up.page);
    assert_int_equal(review->due.count, 0);
    close_desk(&desk);
}

TEST(continue_leads_to_the_lesson_in_hand_and_then_the_next) {
    ReviewFixture desk = open_desk();
    answer_page(desk.lesson, desk.progress, 0, "no");
    assert_string_equal(progress_next_lesson(desk.progress, &desk.course)->id, "a");
    answer_page(desk.lesson, desk.progress, 1, "yes");
    assert_string_equal(progress_next_lesson(desk.progress, &desk.course)->id, "b");
    close_desk(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_different_question_answered_later_resolves_a_misconception),
        cmocka_unit_test(a_slip_is_resolved_by_the_same_question),
        cmocka_unit_test(right_answers_come_back_at_growing_intervals),
        cmocka_unit_test(review_asks_with_the_recap_and_other_numbers),
        cmocka_unit_test(the_log_outlives_a_removed_lesson),
        cmocka_unit_test(continue_leads_to_the_lesson_in_hand_and_then_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
