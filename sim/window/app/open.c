#include "window/app/open.h"

#include "window/app/recovery.h"
#include "window/editor/action_groups.h"
#include "window/editor/actions.h"

static Sentences keep_sentences(Arena *arena, Sentences sentences) {
    const char **kept = arena_new(arena, (sentences.count + 1) * sizeof *kept);
    for (uint32_t i = 0; i < sentences.count; i++) {
        kept[i] = arena_string(arena, sentences.items[i]);
    }
    return (Sentences){kept, sentences.count};
}

static void open_editor(App *app, const Json *lesson, const char *path) {
    app_open_editor(app, document_open(lesson, path), (RecoveryFile){0});
}

void app_open_page(App *app, const Lesson *lesson, uint32_t page) {
    session_begin(&app->lesson, player_new(lesson, app->progress, page, app->setup.seed++), lesson);
}

static void open_review(App *app) {
    Review review = review_make(app->progress, app_course(app, COURSE_LESSONS));
    if (review.due.count) {
        session_begin(&app->lesson, player_for_review(&review, app->progress, app->setup.seed++),
                      NULL);
    }
    review_free(&review);
}

static void open_lesson_file(App *app, const char *path) {
    Lesson *lesson = lesson_load(path, NULL);
    if (is_for_editor(lesson)) {
        app_edit_lesson(app, lesson);
        lesson_free(lesson);
    } else if (lesson_usable(lesson)) {
        app_open_page(app, lesson, progress_of_lesson(app->progress, lesson).next_page);
        app->lesson.owned = lesson;
    } else {
        overlay_problems(&app->overlay, "This lesson cannot be opened", &lesson->problems);
        lesson_free(lesson);
    }
}

static void open_course_lesson(App *app, const Lesson *lesson, bool touring) {
    if (lesson) {
        app->home.touring = touring;
        open_lesson_file(app, lesson->path);
    }
}

void app_edit_scenario(App *app, const char *title, const Json *scenario) {
    Arena arena = {0};
    open_editor(app, record_scenario_only(&arena, title, scenario), NULL);
    arena_free(&arena);
}

void app_edit_copy(App *app, const Lesson *lesson) {
    Arena arena = {0};
    const Json copy =
        json_with(&arena, lesson->json, json_keyed("scenario", *lesson->scenario_json));
    open_editor(app, &copy, NULL);
    arena_free(&arena);
}

static void open_starter_scenario(App *app) {
    Lesson *lesson =
        lesson_load(ui_format(&app->ui, "%s/assets/sandbox.json", app->setup.share), NULL);
    if (lesson_usable(lesson)) {
        open_editor(app, lesson->json, NULL);
    } else {
        overlay_problems(&app->overlay, "acklab cannot read some of its own files",
                         &lesson->problems);
    }
    lesson_free(lesson);
}

/* Opens the editor at the lesson's present moment, if the learner may see what comes next. */
static bool edit_present_moment(App *app) {
    const PlayerView *view = app->lesson.playback.player_view;
    if (view && view->phase == PHASE_PREPARING) {
        overlay_notice(&app->overlay, "Wait until the page is ready.");
        return false;
    }
    if (!view || !view->runs.count) {
        open_starter_scenario(app);
        return app->editor != NULL;
    }
    if (view->phase == PHASE_ASKING) {
        overlay_notice(&app->overlay,
                       "Answer the question first. The sandbox would show you the answer.");
        return false;
    }
    const PageRun *run = &view->runs.items[app->lesson.playback.selection.run_index];
    const PlayPosition position = playback_stop(&app->lesson.playback);
    Arena arena = {0};
    const Json *bare = record_scenario_only(&arena, view->lesson->title, run->json);
    open_editor(app, record_faults(&arena, bare, run), NULL);
    arena_free(&arena);
    playhead_seek_moment(&app->editor->preview.playback.playhead, 0, position);
    return true;
}

bool is_for_editor(const Lesson *lesson) {
    return lesson_usable(lesson)
               ? !json_count(list_get(lesson->json, LIST_PAGES)) && !lesson->cases.count
               : lesson->json && is_definitions(lesson->json);
}

/* The path and the choice may belong to the open editor, which this replaces. */
static void import_definitions(App *app, const char *path, ImportChoice choice) {
    Arena scratch = {0};
    Problems problems = {0};
    ImportResult made;
    const JsonReader reader = {&scratch, &problems, NULL};
    const char *whole_export = choice.queue ? NULL : arena_string(&scratch, path);
    const Json *definitions = json_load(&reader, path);
    choice.vhost = choice.vhost ? arena_string(&scratch, choice.vhost) : NULL;
    choice.queue = choice.queue ? arena_string(&scratch, choice.queue) : NULL;
    choice.client = app->lesson.client ? app->lesson.client->name : NULL;
    if (definitions && definitions_import(&reader, definitions, choice, &made)) {
        open_editor(app, made.lesson, NULL);
        Arena *arena = editor_arena(app->editor);
        app->editor->import =
            (ImportResult){NULL, arena_string(arena, made.vhost), arena_string(arena, made.summary),
                           keep_sentences(arena, made.left_out), keep_sentences(arena, made.traps)};
        app->editor->import_path = whole_export ? arena_string(arena, whole_export) : NULL;
        overlay_open_dialog(&app->overlay, DIALOG_IMPORT, 0);
    } else if (choice.queue && app->overlay.dialog == DIALOG_PROMPT) {
        editor_refuse(app->editor, problems_first(&problems));
    } else {
        overlay_problems(&app->overlay, "This export cannot be imported", &problems);
    }
    problems_free(&problems);
    arena_free(&scratch);
}

/* Only the dialog of a new import offers this, so the editor has no work that could be lost. */
static void import_queue(App *app, int64_t position) {
    const Editor *editor = app->editor;
    const char *queue = position == QUEUE_TYPED
                            ? overlay_answer(&app->overlay)
                            : item_title(&app->ui.frame, editor_json(editor),
                                         (LessonItem){LIST_QUEUES, (uint32_t)position});
    import_definitions(app, editor->import_path, (ImportChoice){editor->import.vhost, queue, NULL});
}

void app_edit_lesson(App *app, const Lesson *lesson) {
    if (lesson_usable(lesson)) {
        open_editor(app, lesson->json, lesson->path);
    } else if (is_for_editor(lesson)) {
        import_definitions(app, lesson->path, (ImportChoice){0});
    } else {
        overlay_problems(&app->overlay, "This lesson cannot be opened", &lesson->problems);
    }
}

static void open_course_folder(App *app, const char *folder) {
    app_use_folder(app, folder);
    app_close_editor(app);
    session_close(&app->lesson);
}

static void edit_path_now(App *app, const char *path) {
    overlay_close(&app->overlay);
    if (path_kind(path) == PATH_FOLDER) {
        open_course_folder(app, path);
        return;
    }
    Lesson *lesson = lesson_load(path, NULL);
    app_edit_lesson(app, lesson);
    lesson_free(lesson);
}

/* The work is saved or discarded by now, so its recovery copy is removed. If the editor stays open
 * after all, because the next file cannot be read, the work gets a new copy. */
static void leave_editor(App *app) {
    Editor *editor = app->editor;
    const PendingStep step = editor->pending;
    editor->pending = (PendingStep){0};
    autosave_set(&editor->autosave, (UnsavedWork){0});
    if (step.kind == PENDING_QUIT) {
        autosave_flush(&editor->autosave);
        editor->autosave.data = NULL; /* so that discarded work gets no new copy */
        app->quitting = true;
    } else if (step.kind == PENDING_CLOSE) {
        app_close_editor(app);
    } else if (step.kind == PENDING_OPEN) {
        edit_path_now(app, ui_format(&app->ui, "%s", step.path));
    } else if (step.kind == PENDING_RESTORE) {
        app_restore_copy(app, step.path);
    }
}

void app_sync_editor(App *app) {
    if (app->editor && app->editor->pending.may_leave) {
        leave_editor(app);
    }
    if (app->editor) {
        editor_sync(app->editor);
    }
    app_offer_recovery_if_due(app);
}

void app_edit_path(App *app, const char *path) {
    if (app->editor) {
        editor_ask_to_leave(app->editor, PENDING_OPEN, path);
        app_sync_editor(app);
    } else {
        edit_path_now(app, path);
    }
}

void app_refuse_to_open(App *app) {
    overlay_notice(&app->overlay,
                   "This window shows real programs. To open a lesson or the sandbox, "
                   "start acklab a second time.");
}

void app_open_path(App *app, const char *path) {
    overlay_close(&app->overlay);
    if (app->live.source) {
        app_refuse_to_open(app);
    } else if (app->editor || path_kind(path) == PATH_FOLDER) {
        app_edit_path(app, path);
    } else {
        app->home.touring = false;
        open_lesson_file(app, path);
    }
}

static void ask_open(App *app) {
    const bool has_file = app->editor && app->editor->document.path;
    overlay_prompt_path(&app->overlay, FILE_TO_OPEN, app->editor ? "Open in the sandbox" : "Open",
                        "Choose a lesson file, a folder of lessons, or a RabbitMQ "
                        "definitions export. You can also drop it on this window.",
                        has_file ? nearby_folder(&app->ui.frame, app->editor) : "",
                        action_of(ACTION_OPEN_TYPED, 0));
}

static void open_typed(App *app) {
    const char *path = overlay_path(&app->overlay);
    if (path_kind(path) == PATH_MISSING) {
        overlay_show_error(&app->overlay, "There is no such file or folder.");
    } else {
        app_open_path(app, path);
    }
}

/* The lesson opens behind the editor, which first asks about any work that is not saved. */
static void open_advised_lesson(App *app, const Lesson *lesson) {
    app_open_page(app, lesson, 0);
    if (app->editor) {
        editor_ask_to_leave(app->editor, PENDING_CLOSE, NULL);
    }
}

/* From a lesson, this opens the editor first. */
static void toggle_manual(App *app, ClientId client) {
    const Scenario *scenario = playback_scenario(&app_session(app)->playback);
    const ConsumerSpec *spec =
        scenario->instances.items[client_target(scenario, client).first].spec;
    if (app->editor || edit_present_moment(app)) {
        editor_set_manual(app->editor, client, spec->client.name, !spec->by_hand);
    }
}

static void open_next_lesson(App *app) {
    app->home.chapter = ALL_CHAPTERS;
    const Lesson *next = NULL;
    if (app->lesson.lesson) {
        app_course(app, COURSE_LESSONS);
        next = home_next_lesson(&app->home, app->lesson.lesson);
    }
    session_close(&app->lesson);
    open_course_lesson(app, next, app->home.touring);
}

static void take_tour(App *app) {
    const Course *course = app_course(app, COURSE_LESSONS);
    const Lesson *next = progress_next_on_tour(app->progress, course);
    open_course_lesson(app, next ? next : course_lesson_after(course, NULL, true), true);
}

static void open_lesson_at(App *app, CourseKind kind, int64_t position, bool touring) {
    open_course_lesson(app, app_course(app, kind)->lessons.items[position], touring);
}

/* The actions that choose a lesson of the course. */
static bool course_act(App *app, Action action) {
    const bool at_course = !app_session(app)->player && app->home.tab == HOME_COURSE;
    const bool at_summary = app->lesson.player && app->lesson.playback.player_view->finished;
    if (action.verb == ACTION_OPEN_LESSON) {
        open_lesson_at(app, (CourseKind)action.subject, action.detail, false);
    } else if (action.verb == ACTION_OPEN_CHEAT_SHEET_LESSON) {
        open_lesson_at(app, COURSE_LESSONS, action.detail, false);
    } else if (action.verb == ACTION_OPEN_TOUR_LESSON) {
        open_lesson_at(app, COURSE_LESSONS, action.subject, true);
    } else if (action.verb == ACTION_CONTINUE_COURSE ||
               (action.verb == ACTION_GO_ON && at_course)) {
        app_course(app, COURSE_LESSONS);
        const Lesson *next = home_lesson_to_continue(&app->home);
        open_course_lesson(app, next, next && home_continues_tour(&app->home));
    } else if (action.verb == ACTION_TAKE_TOUR) {
        take_tour(app);
    } else if (!app->editor &&
               (action.verb == ACTION_NEXT_LESSON || (action.verb == ACTION_GO_ON && at_summary))) {
        open_next_lesson(app);
    } else {
        return false;
    }
    return true;
}

bool open_act(App *app, Action action) {
    if (action.verb == ACTION_OPEN_BUNDLED_COURSE) {
        open_course_folder(app, NULL);
    } else if (action.verb == ACTION_REVIEW) {
        open_review(app);
    } else if (action.verb == ACTION_OPEN_EDITOR && !app->editor) {
        edit_present_moment(app);
    } else if (action.verb == ACTION_TOGGLE_MANUAL) {
        toggle_manual(app, (ClientId){(uint32_t)action.subject});
    } else if (action.verb == ACTION_OPEN_ADVISED_LESSON) {
        open_advised_lesson(app, app->bundled.lessons.items[action.subject]);
    } else if (action.verb == ACTION_ASK_OPEN) {
        ask_open(app);
    } else if (action.verb == ACTION_OPEN_TYPED) {
        open_typed(app);
    } else if (action.verb == ACTION_CHOOSE_FILE) {
        app_act(app, overlay_choose_file(&app->overlay, action.subject));
    } else if (action.verb == ACTION_ASK_IMPORT_QUEUE) {
        overlay_prompt(&app->overlay, "Import only one queue", "Type the name of the queue.", "",
                       action_of(ACTION_IMPORT_QUEUE, QUEUE_TYPED));
    } else if (action.verb == ACTION_IMPORT_QUEUE) {
        import_queue(app, action.subject);
    } else if (action.verb == ACTION_OPEN_LISTED) {
        app_edit_path(app, app->editor->file.nearby.items[action.subject]);
    } else {
        return course_act(app, action);
    }
    return true;
}
