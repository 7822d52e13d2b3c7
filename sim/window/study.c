#include "window/study.h"

#include "base/memory.h"
#include "platform/file.h"
#include "window/sandbox.h"

enum {
    PROOF_BUDGET = 40000 /* events a tick */
};

const PlayerView *study_view(const App *app) {
    return player_view(app->study.player);
}

static void begin_page(App *app) {
    Theatre *theatre = &app->theatre;
    theatre->selection = (Selection){0};
    theatre->view = VIEW_STAGE;
    theatre->log_tab = LOG_EVENTS;
    theatre->plotted = app->study.resuming = false;
    textbox_set(&app->study.number, "");
    app->ui.focused = (Action){0};
    for (Area area = AREA_PAGE; area <= AREA_TRIALS; area++) {
        app->ui.scrolls[area] = (Scroll){0};
    }
}

static void stop_proving(Study *study) {
    prover_free(study->prover);
    study->prover = NULL;
}

void study_close(App *app) {
    Study *study = &app->study;
    theatre_clear(&app->theatre);
    stop_proving(study);
    player_free(study->player);
    lesson_free(study->owned);
    arena_free(&study->faults);
    array_free(&study->number.text);
    prose_free(&study->prose);
    array_free(&study->reload_error);
    *study = (Study){0};
}

void study_begin(App *app, Player *player, const Lesson *lesson) {
    study_close(app);
    app->study = (Study){player, lesson, .stamp = lesson ? file_stamp(lesson->path) : 0};
    begin_page(app);
    theatre_sync(&app->theatre, study_view(app));
}

void study_open(App *app, const Lesson *lesson, uint32_t page) {
    study_begin(app, player_new(lesson, app->progress, page, app->setup.seed++), lesson);
}

static void open_review(App *app) {
    Review review = review_make(app->progress, app_shelf(app, SHELF_COURSE));
    if (review.due.count) {
        study_begin(app, player_for_review(&review, app->progress, app->setup.seed++), NULL);
    }
    review_free(&review);
}

void study_open_file(App *app, const char *path) {
    Lesson *lesson = lesson_load(path, NULL);
    if (sandbox_suits(lesson)) {
        sandbox_open_lesson(app, lesson);
        lesson_free(lesson);
    } else if (lesson_usable(lesson)) {
        study_open(app, lesson, progress_standing(app->progress, lesson).next_page);
        app->study.owned = lesson;
    } else {
        overlay_problems(app, "This lesson cannot be opened", &lesson->problems);
        lesson_free(lesson);
    }
}

static void resume_when_ready(App *app) {
    Study *study = &app->study;
    if (study->resuming && study_view(app)->phase != PHASE_PREPARING) {
        study->resuming = false;
        playhead_seek_bookmark(&app->theatre.playhead, study->bookmark);
    }
}

void study_replace(App *app, Lesson *lesson) {
    Study *study = &app->study;
    if (!study->resuming && app->theatre.playhead.reel_count > 0) {
        study->bookmark = playhead_bookmark(&app->theatre.playhead);
        study->resuming = true;
    }
    stop_proving(study);
    if (app->overlay.menu) {
        overlay_close(app);
    }
    player_reload(study->player, lesson);
    study->suspense = false;
    lesson_free(study->owned);
    study->lesson = study->owned = lesson;
    text_clear(&study->reload_error);
    app->theatre.selection = (Selection){0};
    theatre_sync(&app->theatre, study_view(app));
    resume_when_ready(app);
}

bool study_reload(App *app) {
    if (app->sandbox) {
        return sandbox_reload(app);
    }
    Study *study = &app->study;
    const uint64_t stamp = study->lesson ? file_stamp(study->lesson->path) : 0;
    if (!study->lesson || stamp == study->stamp) {
        return false;
    }
    Lesson *lesson = lesson_load(study->lesson->path, study->lesson->settings);
    study->disproved = lesson_usable(lesson);
    if (lesson_usable(lesson)) {
        study_replace(app, lesson);
        app->shelves_read = false;
        study->prover = prover_new(lesson);
    } else {
        stop_proving(study);
        text_clear(&study->reload_error);
        problems_describe(&lesson->problems, &study->reload_error);
        lesson_free(lesson);
    }
    study->stamp = stamp;
    return true;
}

bool study_do(App *app, Command command) {
    const PlayerView before = *study_view(app);
    if (!player_do(app->study.player, command)) {
        return false;
    }
    const PlayerView *view = study_view(app);
    const bool rerun = view->generation != before.generation;
    const bool turns = command.kind == DO_GO_BACK || command.kind == DO_OPEN_PAGE ||
                       command.kind == DO_SET_VERSION || view->page_index != before.page_index;
    if (turns) {
        begin_page(app);
    } else if (rerun && command.kind != DO_FORK) {
        app->theatre.selection = (Selection){0};
    }
    app->study.suspense =
        view->phase == PHASE_WATCHING && (app->study.suspense || before.phase == PHASE_JUDGING);
    theatre_sync(&app->theatre, view);
    const bool begins = view->phase == PHASE_WATCHING && (rerun || before.phase != PHASE_WATCHING);
    if (begins && command.kind != DO_WATCH && !playhead_at_end(&app->theatre.playhead)) {
        playhead_play(&app->theatre.playhead);
    }
    resume_when_ready(app);
    return true;
}

bool study_wants_number(const App *app) {
    const PlayerView *view = app->study.player ? study_view(app) : NULL;
    return view && view->phase == PHASE_ASKING && view->page->question->kind == QUESTION_NUMBER;
}

void study_type(App *app, const char *typed) {
    if (*typed == '\b') {
        textbox_key(&app->study.number, (SDL_Keysym){.sym = SDLK_BACKSPACE});
    } else {
        textbox_insert(&app->study.number, typed);
    }
    const char *text = text_string(&app->study.number.text);
    study_do(app, (Command){.kind = DO_ENTER_NUMBER, .number = number_typed(text)});
}

static void prove_some(Study *study) {
    if (study->prover && prover_run_some(study->prover, &(Budget){PROOF_BUDGET})) {
        const Problems *problems = &prover_proof(study->prover)->problems;
        if (problems->errors) {
            problems_describe(problems, &study->reload_error);
        }
        stop_proving(study);
    }
}

void study_tick(App *app) {
    const PlayerView *view = study_view(app);
    if (view->phase != PHASE_PREPARING && !theatre_seeking(&app->theatre)) {
        prove_some(&app->study);
    }
    if (view->phase == PHASE_PREPARING) {
        study_do(app, (Command){.kind = DO_PREPARE});
    } else if (view->phase == PHASE_JUDGING) {
        study_do(app, (Command){.kind = DO_JUDGE});
    } else if (view->phase == PHASE_WATCHING && playhead_at_end(&app->theatre.playhead)) {
        study_do(app, (Command){.kind = DO_WATCHED});
    }
}

bool study_working(const App *app) {
    const PlayerView *view = app->study.player ? study_view(app) : NULL;
    return view &&
           (view->phase == PHASE_PREPARING || view->phase == PHASE_JUDGING || app->study.prover);
}

void study_settle(App *app) {
    while (study_do(app, (Command){.kind = DO_PREPARE})) {
    }
}

static void announce_finish(App *app) {
    const PlayerView *view = study_view(app);
    uint32_t right = 0;
    ARRAY_EACH (const PageState, state, &view->page_states) {
        right += *state == PAGE_RIGHT;
    }
    if (view->reviewing) {
        overlay_notice(app, "Review done: %u of %u right", right, view->page_states.count);
    } else {
        overlay_notice(app, "Finished: %s", view->lesson->title);
    }
}

static void go_on(App *app) {
    app->theatre.selection = (Selection){0};
    if (study_view(app)->phase == PHASE_WATCHING) {
        playhead_seek_end(&app->theatre.playhead);
        return;
    }
    study_do(app, (Command){.kind = DO_GO_ON});
    if (study_view(app)->finished) {
        announce_finish(app);
        study_close(app);
    }
}

static void open_from_shelf(App *app, const Lesson *lesson) {
    if (lesson) {
        study_open_file(app, lesson->path);
    }
}

/* The verbs that are one command each. */
static const struct {
    Verb verb;
    CommandKind kind;
} COMMANDS[] = {
    {VERB_GO_BACK, DO_GO_BACK},
    {VERB_OPEN_PAGE, DO_OPEN_PAGE},
    {VERB_CHOOSE, DO_CHOOSE},
    {VERB_SET_VERSION, DO_SET_VERSION},
    {VERB_SET, DO_SET},
    {VERB_ADD_STEP, DO_ADD_STEP},
    {VERB_MOVE_STEP, DO_MOVE_STEP},
    {VERB_REMOVE_STEP, DO_REMOVE_STEP},
    {VERB_DRAG_STEP, DO_MOVE_STEP},
    {VERB_HINT, DO_HINT},
    {VERB_REPLAY, DO_REPLAY},
    {VERB_DROP_FORK, DO_DROP_FORK},
};

bool study_act(App *app, Action action) {
    if (action.verb == VERB_OPEN_LESSON) {
        open_from_shelf(app, app_shelf(app, (Shelf)action.subject)->lessons.items[action.detail]);
        return true;
    }
    if (action.verb == VERB_CONTINUE || (action.verb == VERB_GO_ON && !app->study.player)) {
        open_from_shelf(app, progress_next_lesson(app->progress, app_shelf(app, SHELF_COURSE)));
        return true;
    }
    if (action.verb == VERB_GO_ON) {
        go_on(app);
        return true;
    }
    if (action.verb == VERB_REVIEW) {
        open_review(app);
        return true;
    }
    if (action.verb == VERB_TYPE_DIGIT) {
        study_type(app, (char[]){(char)action.subject, 0});
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS) && app->study.player; i++) {
        if (action.verb == (int)COMMANDS[i].verb) {
            study_do(app, (Command){.kind = COMMANDS[i].kind,
                                    .index = (uint32_t)action.subject,
                                    .to = (uint32_t)action.detail});
            return true;
        }
    }
    return false;
}
