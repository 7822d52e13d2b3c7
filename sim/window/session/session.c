#include "window/session/session.h"

#include "platform/file.h"
#include "window/common/scroll_area.h"

enum {
    CHECK_BUDGET_EVENTS = 40000 /* in one tick */
};

static void begin_page(LessonSession *session) {
    Playback *playback = &session->playback;
    playback->selection = (Selection){0};
    playback->main_view = VIEW_STAGE;
    playback->chosen_tab = PANEL_TAB_NONE;
    playback->tab_size =
        playback->tab_size == TAB_PANEL_LARGE ? TAB_PANEL_USUAL : playback->tab_size;
    playback->text_size = TEXT_PANEL_USUAL;
    playback->plot_seen = session->resuming = false;
    textbox_set(&session->number, "");
    session->ui->focused = (Action){0};
    for (ScrollArea area = SCROLL_PAGE; area <= SCROLL_TRIALS; area++) {
        session->ui->scrolls[area] = (Scroll){0};
    }
}

static void stop_check(LessonSession *session) {
    lesson_check_free(session->checker);
    session->checker = NULL;
}

void session_close(LessonSession *session) {
    playback_clear(&session->playback);
    stop_check(session);
    player_free(session->player);
    lesson_free(session->owned);
    arena_free(&session->faults);
    array_free(&session->number.text);
    array_free(&session->reload_error);
    *session = (LessonSession){session->ui, session->overlay, .client = session->client,
                               .playback = session->playback};
}

void session_begin(LessonSession *session, Player *player, const Lesson *lesson) {
    session_close(session);
    session->player = player;
    session->lesson = lesson;
    if (session->client) {
        player_do(player, (PlayerCommand){COMMAND_SET_CLIENT, .client = session->client});
    }
    session->stamp = lesson ? file_stamp(lesson->path) : 0;
    begin_page(session);
    playback_sync(&session->playback, player_view(session->player));
}

static void resume_when_ready(LessonSession *session) {
    if (session->resuming && session->playback.player_view->phase != PHASE_PREPARING) {
        session->resuming = false;
        playhead_seek_bookmark(&session->playback.playhead, session->bookmark);
    }
}

void session_replace_lesson(LessonSession *session, Lesson *lesson) {
    if (!session->resuming && session->playback.playhead.track_count > 0) {
        session->bookmark = playhead_bookmark(&session->playback.playhead);
        session->resuming = true;
    }
    stop_check(session);
    if (session->overlay->menu) {
        overlay_close(session->overlay);
    }
    player_reload(session->player, lesson);
    session->playback.verdict_hidden = false;
    lesson_free(session->owned);
    session->lesson = session->owned = lesson;
    text_clear(&session->reload_error);
    session->playback.selection = (Selection){0};
    playback_sync(&session->playback, player_view(session->player));
    resume_when_ready(session);
}

bool session_reload_file(LessonSession *session) {
    const uint64_t stamp = session->lesson ? file_stamp(session->lesson->path) : 0;
    if (!session->lesson || stamp == session->stamp) {
        return false;
    }
    Lesson *lesson = lesson_load(session->lesson->path, session->lesson->settings);
    session->check_failed = lesson_usable(lesson);
    if (lesson_usable(lesson)) {
        session_replace_lesson(session, lesson);
        session->checker = lesson_check_new(lesson);
    } else {
        stop_check(session);
        text_clear(&session->reload_error);
        problems_describe(&lesson->problems, &session->reload_error);
        lesson_free(lesson);
    }
    session->stamp = stamp;
    return true;
}

static void follow_command(LessonSession *session, const PlayerView *before,
                           PlayerCommand command) {
    Playback *playback = &session->playback;
    const PlayerView *view = playback->player_view;
    /* A notice that asks for an answer goes away when the learner answers or leaves. */
    if (before->future_hidden && command.kind != COMMAND_PREPARE) {
        session->overlay->notice_s = 0;
    }
    if (before->phase == PHASE_JUDGING && view->challenge.trials.count) {
        playback->chosen_tab = PANEL_TAB_NONE;
    }
    if (view->phase == PHASE_WATCHING && playback->tab_size == TAB_PANEL_LARGE &&
        (command.kind == COMMAND_CONTINUE || command.kind == COMMAND_REPLAY)) {
        playback->tab_size = TAB_PANEL_USUAL;
    }
    if (command.kind == COMMAND_WATCHED) {
        playback->steps_seen = MAX_STORY_STEPS;
    }
}

bool session_do(LessonSession *session, PlayerCommand command) {
    const PlayerView before = *session->playback.player_view;
    if (!player_do(session->player, command)) {
        return false;
    }
    const PlayerView *view = session->playback.player_view;
    const bool rerun = view->generation != before.generation;
    const bool turns = command.kind == COMMAND_GO_BACK || command.kind == COMMAND_OPEN_PAGE ||
                       command.kind == COMMAND_SET_VERSION ||
                       (command.kind == COMMAND_SET_CLIENT && rerun) ||
                       view->page_index != before.page_index;
    if (turns) {
        begin_page(session);
    } else if (rerun && command.kind != COMMAND_FORK) {
        session->playback.selection = (Selection){0};
    }
    follow_command(session, &before, command);
    session->playback.verdict_hidden =
        view->phase == PHASE_WATCHING &&
        (session->playback.verdict_hidden || before.phase == PHASE_JUDGING);
    playback_sync(&session->playback, view);
    const bool begins = view->phase == PHASE_WATCHING && (rerun || before.phase != PHASE_WATCHING);
    if (begins && command.kind != COMMAND_WATCH && !playhead_at_end(&session->playback.playhead)) {
        playhead_play(&session->playback.playhead);
    }
    const bool opens = turns || before.phase == PHASE_PREPARING;
    if (opens && view->phase == PHASE_DONE && page_has_run(view->page) && !session->resuming) {
        playback_show_key(&session->playback);
    }
    resume_when_ready(session);
    return true;
}

void session_set_client(LessonSession *session, const ClientFile *client) {
    const bool changes = client != session->client;
    session->client = client;
    if (changes && session->player) {
        session_do(session, (PlayerCommand){COMMAND_SET_CLIENT, .client = client});
    }
}

bool session_wants_number(const LessonSession *session) {
    const PlayerView *view = session->playback.player_view;
    return view && view->phase == PHASE_ASKING && view->page->question->kind == QUESTION_NUMBER;
}

void session_type_number(LessonSession *session, const char *typed) {
    if (*typed == '\b') {
        textbox_key(&session->number, (SDL_Keysym){.sym = SDLK_BACKSPACE});
    } else {
        textbox_insert(&session->number, typed);
    }
    const char *text = text_string(&session->number.text);
    session_do(session,
               (PlayerCommand){.kind = COMMAND_ENTER_NUMBER, .number = number_from_text(text)});
}

static void check_some(LessonSession *session) {
    if (session->checker &&
        lesson_check_run_some(session->checker, &(Budget){CHECK_BUDGET_EVENTS})) {
        const Problems *problems = &lesson_check_result(session->checker)->problems;
        if (problems->errors) {
            problems_describe(problems, &session->reload_error);
        }
        stop_check(session);
    }
}

void session_tick(LessonSession *session) {
    const PlayerView *view = session->playback.player_view;
    if (view->phase != PHASE_PREPARING && !playback_seeking(&session->playback)) {
        check_some(session);
    }
    if (session->playback.playhead.motion == PLAY_STATE_PLAYING &&
        session->playback.text_size == TEXT_PANEL_LARGE) {
        session->playback.text_size = TEXT_PANEL_USUAL;
    }
    if (view->phase == PHASE_JUDGING) {
        session_do(session, (PlayerCommand){.kind = COMMAND_JUDGE});
    } else if (view->phase == PHASE_PREPARING || view->story_pending) {
        session_do(session, (PlayerCommand){.kind = COMMAND_PREPARE});
    }
    if (view->phase == PHASE_WATCHING && playback_watched(&session->playback)) {
        session_do(session, (PlayerCommand){.kind = COMMAND_WATCHED, .stay = true});
    }
}

bool session_working(const LessonSession *session) {
    const PlayerView *view = session->playback.player_view;
    return view && (view->phase == PHASE_PREPARING || view->phase == PHASE_JUDGING ||
                    view->story_pending || session->checker);
}

void session_finish_preparing(LessonSession *session) {
    while (session_do(session, (PlayerCommand){.kind = COMMAND_PREPARE})) {
    }
}
