/* The progress of a learner who finished every lesson and incident of the first release still fits
 * the bundled lessons, however they have been reworded.
 *
 * That release's `acklab play` wrote the file. To keep it small, the `feedback` of each entry and
 * the repeated entries of the drill were removed. */
#include <string.h>

#include "base/memory.h"
#include "tutor/lesson_helpers.h"
#include "tutor/text/glossary.h"

enum {
    YEAR_SECONDS = 365 * 24 * 3600,
    RELEASED_LESSONS = 44,
};

static const struct {
    const char *released;
    const char *bundled;
} FOLDERS[] = {
    {"tests/released/format-1", "lessons"},
    {"tests/released/format-1/incidents", "lessons/incidents"},
};

static Course released[COUNT_OF(FOLDERS)];
static Course bundled[COUNT_OF(FOLDERS)];
static Progress *progress;

/* The entries go into a Progress that saves nothing, all on one day. */
static int load_all(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        assert_true(course_load(&released[i], FOLDERS[i].released, NULL));
        assert_true(course_load(&bundled[i], FOLDERS[i].bundled, NULL));
    }
    Progress *saved = progress_open("tests/released/progress/finished");
    assert_null(progress_save_error(saved));
    const ProgressEntries entries = progress_entries(saved);
    progress = progress_open(NULL);
    progress_set_now(progress, YEAR_SECONDS);
    ARRAY_EACH (const ProgressEntry, entry, &entries) {
        progress_add(progress, entry);
    }
    progress_free(saved);
    return 0;
}

static int free_all(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        course_free(&released[i]);
        course_free(&bundled[i]);
    }
    progress_free(progress);
    return 0;
}

static const Lesson *lesson_named(const char *id) {
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        ARRAY_EACH (Lesson *const, lesson, &bundled[i].lessons) {
            if (strcmp((*lesson)->id, id) == 0 && lesson_usable(*lesson)) {
                return *lesson;
            }
        }
    }
    fail_msg("there is no usable lesson %s", id);
    abort();
}

static const Page *page_named(const Lesson *lesson, const char *id) {
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        if (strcmp(page->id, id) == 0) {
            return page;
        }
    }
    fail_msg("%s has no page with the id \"%s\"", lesson->id, id);
    abort();
}

TEST(every_released_page_still_exists_and_is_of_the_same_kind) {
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        ARRAY_EACH (Lesson *const, old, &released[i].lessons) {
            ARRAY_EACH (const Page, old_page, &(*old)->all_pages) {
                const Page *page = page_named(lesson_named((*old)->id), old_page->id);
                if (!page->question != !old_page->question ||
                    !page->challenge != !old_page->challenge) {
                    fail_msg("%s: \"%s\" is another kind of page now", (*old)->id, page->id);
                }
            }
        }
    }
}

TEST(every_finished_lesson_is_still_finished) {
    uint32_t finished = 0;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++) {
        ARRAY_EACH (Lesson *const, old, &released[i].lessons) {
            if (!progress_of_lesson(progress, lesson_named((*old)->id)).finished) {
                fail_msg("%s is not finished any more", (*old)->id);
            }
            finished++;
        }
    }
    assert_int_equal(finished, RELEASED_LESSONS);
}

static bool tests_any_of(const Question *question, MisconceptionNames beliefs) {
    ARRAY_EACH (const char *const, belief, &beliefs) {
        if (question_tests(question, *belief)) {
            return true;
        }
    }
    return false;
}

/* The misconceptions show that the page still asks about the same thing. */
TEST(every_answer_still_belongs_to_its_page) {
    const ProgressEntries entries = progress_entries(progress);
    ARRAY_EACH (const ProgressEntry, entry, &entries) {
        const Lesson *lesson = lesson_named(entry->lesson);
        const Page *page = page_named(lesson, entry->page);
        const PageRecord record = progress_record(progress, lesson, page);
        assert_true(record.last && progress_entries_same_page(record.last, entry));
        assert_true(record.best >= entry->result);
        if (entry->tested.count && !tests_any_of(page->question, entry->tested)) {
            fail_msg("%s: \"%s\" asks about something else now", lesson->id, page->id);
        }
    }
}

TEST(every_old_misconception_is_explained_and_has_a_follow_up) {
    Reference reference;
    Problems problems = {0};
    reference_load(&reference, "assets/reference.json", &problems);
    Review review = review_make(progress, &bundled[0]);
    assert_true(review.open > 0);
    ARRAY_EACH (const Mistake, mistake, &review.mistakes) {
        assert_true(!mistake->misconception || reference_truth(&reference, mistake->misconception));
        assert_true(mistake->resolved_by || mistake->follow_up.page);
    }
    review_free(&review);
    reference_free(&reference);
    problems_free(&problems);
}

static void answer_anything(Player *player) {
    const PlayerView *view = player_view(player);
    player_finish_preparing(player);
    assert_int_equal(view->phase, PHASE_ASKING);
    must_accept(player,
                (PlayerCommand){view->page->question->kind == QUESTION_NUMBER ? COMMAND_ENTER_NUMBER
                                                                              : COMMAND_CHOOSE,
                                .number = 1});
    press(player);
    assert_int_equal(view->phase, PHASE_DONE);
}

/* This test adds entries, so it comes last. */
TEST(every_old_question_comes_back_in_review_and_the_numbers_agree) {
    progress_set_now(progress, (time_t)2 * YEAR_SECONDS);
    Review review = review_make(progress, &bundled[0]);
    const uint32_t due = review.due.count;
    uint32_t asked_before = 0;
    ARRAY_EACH (const QuestionPlace, place, &review.due) {
        asked_before += progress_record(progress, place->lesson, place->page).last != NULL;
    }
    assert_int_equal(asked_before, progress_course_score(progress, &bundled[0]).answered);

    Text text = {0};
    review_describe(&review, &text);
    assert_contains(text_string(&text), "One review asks 8 questions");
    array_free(&text);
    Player *player = player_for_review(&review, progress, 1);
    assert_int_equal(player_view(player)->page_states.count, review_length(&review));
    review_free(&review);
    while (!player_view(player)->finished) {
        answer_anything(player);
        must_accept(player, (PlayerCommand){.kind = COMMAND_CONTINUE});
    }
    player_free(player);

    review = review_make(progress, &bundled[0]);
    assert_true(review.due.count < due);
    review_free(&review);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_released_page_still_exists_and_is_of_the_same_kind),
        cmocka_unit_test(every_finished_lesson_is_still_finished),
        cmocka_unit_test(every_answer_still_belongs_to_its_page),
        cmocka_unit_test(every_old_misconception_is_explained_and_has_a_follow_up),
        cmocka_unit_test(every_old_question_comes_back_in_review_and_the_numbers_agree),
    };
    return cmocka_run_group_tests(tests, load_all, free_all);
}
