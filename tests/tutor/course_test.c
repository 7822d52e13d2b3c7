/* The bundled course and its reference, held to the standards in docs/learning.md. Each test lists
 * everything that falls short. */
#include <stdio.h>
#include <string.h>

#include "base/min_max.h"
#include "platform/file.h"
#include "tutor/check/lesson_check.h"
#include "tutor/lesson/page_client.h"
#include "tutor/lesson_helpers.h"
#include "tutor/text/glossary.h"

static Course course;
static Reference reference;
static Text shortfalls;

static int load_course(void **state) {
    (void)state;
    Problems problems = {0};
    reference_load(&reference, "assets/reference.json", &problems);
    return !course_load(&course, "lessons", NULL) || problems.errors;
}

static int free_course(void **state) {
    (void)state;
    course_free(&course);
    reference_free(&reference);
    array_free(&shortfalls);
    return 0;
}

static void require(bool holds, const char *where, const char *what) {
    if (!holds) {
        text_format(&shortfalls, "%s: %s\n", where, what);
    }
}

static void assert_no_shortfalls(void) {
    const uint32_t count = shortfalls.count;
    fputs(text_string(&shortfalls), stderr);
    text_clear(&shortfalls);
    assert_int_equal(count, 0);
}

static bool has_style(Markup markup, SpanStyle style) {
    Prose prose = {0};
    reference_prose(markup, &prose);
    bool found = false;
    ARRAY_EACH (const ProseBlock, block, &prose.blocks) {
        ARRAY_EACH (const ProseSpan, phrase, &block->phrases) {
            found |= phrase->style == style;
        }
    }
    prose_free(&prose);
    return found;
}

TEST(every_lesson_is_proved) {
    ARRAY_EACH (Lesson *const, each, &course.lessons) {
        const Lesson *lesson = *each;
        require(lesson->problems.list.count == 0, lesson->id, problems_text(&lesson->problems));
        CheckResult proof = lesson_usable(lesson) ? lesson_check(lesson) : (CheckResult){0};
        require(proof.problems.list.count == 0, lesson->id, problems_text(&proof.problems));
        problems_free(&proof.problems);
    }
    assert_no_shortfalls();
}

static void require_the_whole_loop(const Lesson *lesson) {
    uint32_t predictions = 0;
    bool fixes = false;
    bool varies = false;
    bool concludes = false;
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        const bool spare = page >= lesson->follow_ups.items && page < lesson->cases.items;
        predictions += !spare && page->question && question_is_decided_by_run(page->question);
        varies |= page->vary != NULL;
        fixes |= page->challenge != NULL;
        concludes |= has_style(page->takeaway, STYLE_CODE);
        require(!page->challenge || (page->challenge->hints.count && page->challenge->wrong.count),
                lesson->id, "a challenge needs hints and a tempting wrong attempt");
        require(!page->question || page->recap || page_restarts(page) ||
                    page == lesson->pages.items,
                page->title, "a question that goes on from an earlier page needs a recap");
    }
    require(predictions >= 2, lesson->id, "needs two predictions");
    require(fixes, lesson->id, "needs a challenge");
    require(varies, lesson->id, "needs a question with vary");
    require(concludes, lesson->id, "needs a takeaway with a real call or setting");
}

TEST(every_lesson_has_the_whole_loop) {
    for (uint32_t i = 0; i < course.lessons.count; i++) {
        const Lesson *lesson = course.lessons.items[i];
        require(*lesson->summary && *lesson->chapter && json_get(lesson->json, "versions"),
                lesson->id, "needs a summary, a chapter and versions");
        require(lesson->minutes >= 4 && lesson->minutes <= 8, lesson->id,
                "must take 4 to 8 minutes");
        require(i == 0 || lesson->order > course.lessons.items[i - 1]->order, lesson->id,
                "needs an order of its own");
        require_the_whole_loop(lesson);
    }
    assert_no_shortfalls();
}

TEST(each_chapter_has_a_page_on_which_the_learner_acts) {
    ARRAY_EACH (Lesson *const, first, &course.lessons) {
        bool acts = false;
        ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
            ARRAY_EACH (const Page, page, &(*lesson)->pages) {
                acts |= page->action.label && strcmp((*lesson)->chapter, (*first)->chapter) == 0;
            }
        }
        require(acts, (*first)->chapter, "needs a page with an action");
    }
    assert_no_shortfalls();
}

TEST(every_page_that_runs_has_its_own_story_and_callout) {
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        ARRAY_EACH (const Page, page, &(*lesson)->pages) {
            require(!page_has_run(page) || (page->story.count && page->callout.title), page->title,
                    "needs a story and a callout");
        }
    }
    assert_no_shortfalls();
}

/* The code of such a client would run one handler, beside a stage that shows several. */
TEST(no_page_runs_handlers_at_once_with_a_client_that_cannot) {
    Arena arena = {0};
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        ARRAY_EACH (const Page, page, &(*lesson)->all_pages) {
            const ClientNames clients = page_clients(*lesson, page);
            for (uint32_t i = 0;
                 i < clients.count && (page_restarts(page) || page == (*lesson)->pages.items);
                 i++) {
                const PageVariant variant = {*lesson, page, (*lesson)->scenario->broker.version, 0,
                                             client_name_at(clients.items[i])};
                PageRuns runs;
                assert_true(page_runs_begin(
                    QUIET_READER(&arena), variant, page,
                    page->challenge ? &page->challenge->solution.attempt : NULL, &runs));
                ARRAY_EACH (const ConsumerSpec, consumer,
                            &runs.items[runs.count - 1].scenario->consumers) {
                    require(consumer->concurrency == 1 || !consumer->client.profile->one_handler,
                            page->title, variant.client);
                }
                arena_free(&arena);
            }
        }
    }
    assert_no_shortfalls();
}

static bool right_is_longest(const Question *question) {
    size_t longest[2] = {0};
    ARRAY_EACH (const QuestionOption, option, &question->options) {
        const size_t length = option->text->text ? strlen(option->text->text) : SIZE_MAX;
        longest[option->right] = MAX(longest[option->right], length);
    }
    return longest[true] > longest[false];
}

TEST(picking_the_longest_option_passes_no_lesson) {
    uint32_t all_asked = 0;
    uint32_t all_won = 0;
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        uint32_t asked = 0;
        uint32_t won = 0;
        ARRAY_EACH (const Page, page, &(*lesson)->all_pages) {
            if (page->question && page->question->kind == QUESTION_ONE) {
                asked++;
                won += right_is_longest(page->question);
            }
        }
        require(won * 2 <= asked, (*lesson)->id, "the right option is too often the longest");
        all_asked += asked;
        all_won += won;
    }
    require(all_won * 5 <= all_asked * 2, "the course", "the longest option beats a guess");
    assert_no_shortfalls();
}

static uint32_t questions_on(const char *belief) {
    uint32_t count = 0;
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        ARRAY_EACH (const Page, page, &(*lesson)->all_pages) {
            count += page->question && question_tests(page->question, belief);
        }
    }
    return count;
}

TEST(every_misconception_is_known_and_has_a_follow_up) {
    ARRAY_EACH (const Misconception, known, &reference.misconceptions) {
        require(questions_on(known->belief) >= 2, known->belief, "needs two questions");
    }
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        ARRAY_EACH (const Page, page, &(*lesson)->all_pages) {
            for (uint32_t i = 0; page->question && i < page->question->options.count; i++) {
                const char *belief = page->question->options.items[i].misconception;
                require(!belief || reference_truth(&reference, belief), belief,
                        "is not in assets/reference.json");
            }
        }
    }
    assert_no_shortfalls();
}

static void require_lesson(const char *id) {
    bool found = id == NULL;
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        found = found || strcmp((*lesson)->id, id) == 0;
    }
    require(found, id, "is no lesson");
}

TEST(the_reference_leads_to_lessons_and_the_cheat_sheet_page_has_its_rows) {
    Text rows = {0};
    Text page = {0};
    ARRAY_EACH (const GlossaryTerm, term, &reference.glossary) {
        require_lesson(term->lesson);
    }
    ARRAY_EACH (const CheatSheetRow, row, &reference.cheat_sheet) {
        require_lesson(row->lesson);
        text_format(&rows, "| %s | %s | %s | `%s` |\n", row->symptom->text, row->cause->text,
                    row->fix->text, row->lesson);
    }
    assert_true(file_read("docs/cheat-sheet.md", 100000, &page, NULL));
    require(strstr(text_string(&page), text_string(&rows)), "docs/cheat-sheet.md should have",
            text_string(&rows));
    array_free(&rows);
    array_free(&page);
    assert_no_shortfalls();
}

TEST(a_misconception_keeps_its_saved_name_and_is_shown_in_plain_words) {
    assert_string_equal(reference_belief_text(&reference, "An ack timeout fires on the dot"),
                        "RabbitMQ acts at the exact moment of an ack timeout");
    assert_string_equal(reference_belief_text(&reference, "An author's own"), "An author's own");
}

TEST(the_first_use_of_a_term_is_marked) {
    Prose prose = {0};
    Text marked = {0};
    reference_prose(&(Json){JSON_STRING, .text = "Acks, an ack timeout, an ack, a packet: ready, "
                                                 "**Ready**, `basic.qos`, `my.nack`."},
                    &prose);
    reference_mark_terms(&reference, &prose);
    ARRAY_EACH (const ProseSpan, phrase, &prose.blocks.items->phrases) {
        text_format(&marked, phrase->term ? "[%s=%s]" : "%s%s", phrase->text,
                    phrase->term ? phrase->term->name : "");
    }
    assert_string_equal(text_string(&marked),
                        "[Acks=ack], an [ack timeout=ack timeout], an ack, a packet: ready, "
                        "[Ready=Ready], [basic.qos=prefetch], my.nack.");
    array_free(&marked);
    prose_free(&prose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesson_is_proved),
        cmocka_unit_test(every_lesson_has_the_whole_loop),
        cmocka_unit_test(each_chapter_has_a_page_on_which_the_learner_acts),
        cmocka_unit_test(every_page_that_runs_has_its_own_story_and_callout),
        cmocka_unit_test(no_page_runs_handlers_at_once_with_a_client_that_cannot),
        cmocka_unit_test(picking_the_longest_option_passes_no_lesson),
        cmocka_unit_test(every_misconception_is_known_and_has_a_follow_up),
        cmocka_unit_test(the_reference_leads_to_lessons_and_the_cheat_sheet_page_has_its_rows),
        cmocka_unit_test(a_misconception_keeps_its_saved_name_and_is_shown_in_plain_words),
        cmocka_unit_test(the_first_use_of_a_term_is_marked),
    };
    return cmocka_run_group_tests(tests, load_course, free_course);
}
