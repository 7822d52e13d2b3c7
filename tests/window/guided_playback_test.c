/* Guided playback of every page, frame by frame and with nothing drawn. Time is counted in frames.
 */
#include "base/min_max.h"
#include "testing.h"
#include "tutor/lesson/course.h"
#include "tutor/player/challenge_attempt.h"
#include "window/session/actions.h"

#define FRAME_S (1.0 / 60)
#define MIN_STEP_S 0.5
#define MAX_PAGE_S 12.0
#define WORDS_PER_S 4.0 /* the usual speed of silent reading */

typedef struct {
    Ui ui;
    Overlay overlay;
    Progress *progress;
    LessonSession session;
} GuidedFixture;

/* What one playback showed. */
typedef struct {
    double total_s;
    double step_s[MAX_STORY_STEPS]; /* for how long the picture stood still at each step */
    double slowest_event_s;
} Viewing;

static void open_page(GuidedFixture *fixture, const Lesson *lesson, uint32_t page) {
    *fixture = (GuidedFixture){.progress = progress_open(NULL)};
    fixture->session = (LessonSession){.ui = &fixture->ui, .overlay = &fixture->overlay};
    session_begin(&fixture->session, player_new(lesson, fixture->progress, page, 1), lesson);
    session_finish_preparing(&fixture->session);
}

static void close_page(GuidedFixture *fixture) {
    session_close(&fixture->session);
    progress_free(fixture->progress);
}

static void run_page(LessonSession *session) {
    session_do(session, (PlayerCommand){.kind = COMMAND_CHOOSE});
    session_do(session, (PlayerCommand){.kind = COMMAND_ENTER_NUMBER});
    assert_true(session_do(session, (PlayerCommand){.kind = COMMAND_CONTINUE}));
    while (session_do(session, (PlayerCommand){.kind = COMMAND_JUDGE})) {
    }
}

static bool stands_at(const Playhead *playhead, const StoryPosition *position) {
    bool there =
        playhead_now_us(playhead) == position->at_us && playhead_animation_fraction(playhead) == 0;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        there &= world_events(history_world(playhead->tracks[i].history)) == position->moments[i];
    }
    return there;
}

static Viewing watch(LessonSession *session) {
    const Playback *playback = &session->playback;
    const Playhead *playhead = &playback->playhead;
    Viewing viewing = {0};
    do {
        session_advance(session, FRAME_S);
        session_tick(session);
        viewing.total_s += FRAME_S;
        viewing.slowest_event_s =
            MAX(viewing.slowest_event_s, playhead->pace.wall_s + playhead->pace.change_s);
        const uint32_t step = playhead_current_step(playhead);
        if (step != NO_INDEX && stands_at(playhead, &playback->story->steps[step].position)) {
            viewing.step_s[step] += playhead_holds_key(playhead) ? MIN_STEP_S : FRAME_S;
        }
    } while (playhead->motion != PLAY_STATE_PAUSED && viewing.total_s < 2 * MAX_PAGE_S);
    return viewing;
}

/* The first playback begins at the page's start, so only `again` shows the steps before that. */
static void check_viewing(const LessonSession *session, Viewing viewing, bool again) {
    const Playback *playback = &session->playback;
    const PlayerView *view = playback->player_view;
    const Story *story = playback->story;
    for (uint32_t i = 0; i < story->count; i++) {
        const bool earlier = guide_stop_events(&playback->playhead.guide.stops[i]) <=
                                 playback->playhead.guide.start_events &&
                             story->steps[i].position.at_us <= view->runs.items[0].start_us;
        if (viewing.step_s[i] < MIN_STEP_S && (again || !earlier)) {
            fail_msg("%s, page %u: step %u shows for %.2f s", view->lesson->path,
                     view->page_index + 1, i + 1, viewing.step_s[i]);
        }
    }
    if (viewing.total_s > MAX_PAGE_S || !playhead_holds_key(&playback->playhead) ||
        !playback_callout(playback) || view->phase == PHASE_WATCHING) {
        fail_msg("%s, page %u: it plays for %.1f s, or does not hold its key moment",
                 view->lesson->path, view->page_index + 1, viewing.total_s);
    }
}

/* The attempt before this one has been watched. */
static void check_solution(LessonSession *session) {
    while (session_do(session, (PlayerCommand){.kind = COMMAND_HINT}) &&
           !attempt_equal(&session->playback.player_view->challenge.attempt,
                          &session->playback.player_view->page->challenge->solution.attempt)) {
    }
    session_finish_preparing(session);
    run_page(session);
    check_viewing(session, watch(session), false);
    assert_int_equal(session->playback.player_view->phase, PHASE_DONE);
}

static Viewing check_page(const Lesson *lesson, uint32_t page, bool reduced_motion) {
    GuidedFixture fixture;
    open_page(&fixture, lesson, page);
    LessonSession *session = &fixture.session;
    Viewing viewing = {0};
    const Page *shown = session->playback.player_view->page;
    if (page_has_run(shown)) {
        session->playback.playhead.reduced_motion = reduced_motion;
        run_page(session);
        viewing = watch(session);
        check_viewing(session, viewing, false);
        playhead_watch_again(&session->playback.playhead);
        check_viewing(session, watch(session), true);
    }
    if (shown->challenge) {
        check_solution(session);
    }
    close_page(&fixture);
    return viewing;
}

static void check_folder(const char *folder) {
    Course course;
    assert_true(course_load(&course, folder, NULL));
    assert_true(course.lessons.count > 10);
    ARRAY_EACH (Lesson *const, lesson, &course.lessons) {
        const uint32_t pages = (*lesson)->pages.count + ((*lesson)->cases.count ? 2 : 0);
        for (uint32_t page = 0; page < pages; page++) {
            check_page(*lesson, page, false);
        }
    }
    course_free(&course);
}

TEST(every_bundled_page_shows_each_step_and_holds_its_key_moment) {
    check_folder("lessons");
    check_folder("lessons/incidents");
}

TEST(so_does_every_released_page) {
    check_folder("tests/released/format-1");
    check_folder("tests/released/format-1/incidents");
}

TEST(reduced_motion_jumps_from_step_to_step) {
    Lesson *lesson = lesson_load("tests/released/format-1/idempotent-retries.json", NULL);
    for (uint32_t page = 0; page < lesson->pages.count; page++) {
        assert_true(check_page(lesson, page, true).slowest_event_s == 0);
    }
    lesson_free(lesson);
}

TEST(the_first_ack_is_the_slowest_event_of_the_first_lesson) {
    Lesson *lesson = lesson_load("lessons/ready-unacked-total.json", NULL);
    const double first_ack_s = check_page(lesson, 2, false).slowest_event_s;
    assert_true(first_ack_s >= 3);
    for (uint32_t page = 0; page < lesson->pages.count; page++) {
        assert_true(check_page(lesson, page, false).slowest_event_s <= first_ack_s);
    }
    lesson_free(lesson);
}

static double reading_time_s(const LessonSession *session, Markup markup) {
    Prose prose = {0};
    Text text = {0};
    player_prose(session->player, markup, &prose);
    prose_plain(&prose, &text);
    double words = text.count > 0;
    ARRAY_EACH (const char, letter, &text) {
        words += *letter == ' ' || *letter == '\n';
    }
    array_free(&text);
    prose_free(&prose);
    return words / WORDS_PER_S;
}

/* It counts each playback, and the reading of each page's text, question and explanation. */
TEST(the_learner_acks_and_then_crashes_the_worker_in_the_first_minute) {
    Lesson *lesson = lesson_load("lessons/ready-unacked-total.json", NULL);
    double passed_s = 0;
    uint32_t actions = 0;
    for (uint32_t index = 0; actions < 2; index++) {
        GuidedFixture fixture;
        open_page(&fixture, lesson, index);
        LessonSession *session = &fixture.session;
        const Page *page = session->playback.player_view->page;
        passed_s += reading_time_s(session, page->text) +
                    reading_time_s(session, page->question ? page->question->ask : NULL);
        if (page->action.label) {
            assert_string_equal(page->action.label,
                                actions++ ? "Crash the worker" : "Send the ack");
            print_message("\"%s\" comes after %.0f s\n", page->action.label, passed_s);
            assert_true(passed_s <= 60);
        }
        run_page(session);
        passed_s += watch(session).total_s + reading_time_s(session, page->after);
        close_page(&fixture);
    }
    lesson_free(lesson);
}

TEST(play_goes_on_from_the_key_moment_and_back_returns_to_it) {
    Lesson *lesson = lesson_load("tests/released/format-1/idempotent-retries.json", NULL);
    GuidedFixture fixture;
    open_page(&fixture, lesson, 1);
    LessonSession *session = &fixture.session;
    Playhead *playhead = &session->playback.playhead;
    assert_null(session->playback.story);
    run_page(session);
    watch(session);
    assert_false(playhead_at_end(playhead));
    playhead_play(playhead);
    assert_true(watch(session).total_s < 4);
    assert_true(playhead_at_end(playhead));
    assert_null(playback_callout(&session->playback));
    session_do(session, (PlayerCommand){.kind = COMMAND_CONTINUE});
    session_do(session, (PlayerCommand){.kind = COMMAND_GO_BACK});
    assert_true(playhead_holds_key(playhead));
    close_page(&fixture);
    lesson_free(lesson);
}

TEST(a_run_with_200_consumers_and_50000_messages_takes_no_longer) {
    Lesson *lesson = lesson_load(
        scratch_file(
            "large.json",
            "{\"format\": 1, \"scenario\": {\"duration\": \"40s\", \"queues\": [{\"name\": \"q\"}],"
            "\"publishers\": [{\"name\": \"app\", \"routing_key\": \"q\", \"count\": 50000}],"
            "\"consumers\": [{\"name\": \"w\", \"queue\": \"q\", \"instances\": 200, \"prefetch\": "
            "5,"
            "\"handler\": [{\"effect\": \"e\"}, {\"work\": \"100ms\"}, \"ack\"]}],"
            "\"faults\": [{\"at\": \"20s\", \"do\": \"crash\", \"target\": \"w-9\"}]}}"),
        NULL);
    check_page(lesson, 0, false);
    lesson_free(lesson);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bundled_page_shows_each_step_and_holds_its_key_moment),
        cmocka_unit_test(so_does_every_released_page),
        cmocka_unit_test(reduced_motion_jumps_from_step_to_step),
        cmocka_unit_test(the_first_ack_is_the_slowest_event_of_the_first_lesson),
        cmocka_unit_test(the_learner_acks_and_then_crashes_the_worker_in_the_first_minute),
        cmocka_unit_test(play_goes_on_from_the_key_moment_and_back_returns_to_it),
        cmocka_unit_test(a_run_with_200_consumers_and_50000_messages_takes_no_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
