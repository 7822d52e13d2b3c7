#include "browser/address.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/memory.h"
#include "platform/web/page.h"
#include "window/app/open.h"

static const char *percent_encoded(Ui *ui, const char *text) {
    Text encoded = {0};
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        text_format(&encoded, isalnum(*byte) || strchr("-_.", *byte) ? "%c" : "%%%02X", *byte);
    }
    const char *kept = ui_format(ui, "%s", text_string(&encoded));
    array_free(&encoded);
    return kept;
}

static const char *address_of_page(Ui *ui, const LessonSession *session) {
    return ui_format(ui, "lesson=%s&page=%u", percent_encoded(ui, session->lesson->id),
                     session->playback.player_view->page_index + 1);
}

const char *address_of_screen(App *app) {
    const LessonSession *session = &app->lesson;
    if (app->editor) {
        return "sandbox";
    }
    if (!session->lesson) {
        return session->player ? "review" : "";
    }
    return address_of_page(&app->ui, session);
}

bool address_leave_screen(App *app) {
    overlay_close(&app->overlay);
    if (app->editor && app->editor->trying) {
        app_act(app, action_of(ACTION_LEAVE_SCREEN, 0));
    }
    if (app->editor) {
        app_act(app, action_of(ACTION_LEAVE_SCREEN, 0));
    }
    return !app->editor;
}

static void open_page(App *app, int page) {
    const PlayerView *view = app->lesson.playback.player_view;
    if (!view || page == 0 || (uint32_t)page == view->page_index + 1) {
        return;
    }
    if (page < 0 || (uint32_t)page > view->page_states.count) {
        overlay_notice(&app->overlay, "The link names a page that this lesson does not have.");
    } else {
        app_act(app, action_of(ACTION_OPEN_PAGE, page - 1));
    }
}

/* The course on the home screen comes first, and then the bundled one. NULL if neither has it. */
static const char *path_of_lesson(App *app, const char *id) {
    for (CourseKind kind = 0; kind < COURSE_KIND_COUNT; kind++) {
        ARRAY_EACH (Lesson *const, lesson, &app_course(app, kind)->lessons) {
            if (strcmp((*lesson)->id, id) == 0) {
                return (*lesson)->path;
            }
        }
    }
    static const char *const FOLDERS[] = {"lessons", "lessons/incidents"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS) && !strchr(id, '/'); i++) {
        const char *path = ui_format(&app->ui, "%s/%s/%s.json", app->setup.share, FOLDERS[i], id);
        if (path_kind(path) == PATH_FILE) {
            return path;
        }
    }
    return NULL;
}

void address_open_lesson(App *app, const char *id, int page) {
    if (!app->lesson.lesson || strcmp(app->lesson.lesson->id, id) != 0) {
        session_close(&app->lesson);
        const char *path = path_of_lesson(app, id);
        if (!path) {
            overlay_notice(&app->overlay, "The link names a lesson that is not in this course.");
            return;
        }
        app_open_path(app, path);
    }
    open_page(app, page);
}

void address_open_shared_lesson(App *app, const char *path, int page) {
    session_close(&app->lesson);
    app_open_path(app, path);
    open_page(app, page);
}

void address_open_shared_moment(App *app, const char *path, PlayPosition position) {
    session_close(&app->lesson);
    Lesson *lesson = lesson_load(path, NULL);
    if (lesson_usable(lesson)) {
        app_edit_copy(app, lesson);
        playhead_seek_moment(&app->editor->preview.playback.playhead, 0, position);
        app_sync_editor(app);
    } else {
        overlay_problems(&app->overlay, "The scenario in this link cannot be opened",
                         &lesson->problems);
    }
    lesson_free(lesson);
}

static void share_json(const Json *json, const char *place) {
    Text text = {0};
    json_print_line(json, &text);
    page_share(place, text_string(&text));
    array_free(&text);
}

static void share_moment(App *app, Playback *playback) {
    const PlayerView *view = playback->player_view;
    const PageRun *run = &view->runs.items[playback->selection.run_index];
    const PlayPosition position = playback_stop(playback);
    Arena arena = {0};
    const Json *json =
        playback->purpose == PLAYBACK_PREVIEW && view->runs.count == 1
            ? editor_json(app->editor)
            : record_faults(&arena, record_scenario_only(&arena, view->lesson->title, run->json),
                            run);
    share_json(json, arena_format(&arena, "event=%" PRIu64 "&at=%" PRId64,
                                  (uint64_t)position.moment, (int64_t)position.at_us));
    arena_free(&arena);
}

/* A moment opens in the sandbox, which shows everything. So while a page is keeping its answer
 * back, the link leads to that page instead. It carries the lesson, unless every copy has it. */
void address_share(App *app) {
    LessonSession *session = app_session(app);
    const PlayerView *view = session->playback.player_view;
    const bool shows_run = view && view->runs.count && view->phase != PHASE_PREPARING &&
                           view->phase != PHASE_ASKING && !view->on_call;
    if (shows_run) {
        share_moment(app, &session->playback);
    } else if (view && session->lesson) {
        const char *place = address_of_page(&app->ui, session);
        if (session->lesson->bundled) {
            page_share(place, "");
        } else {
            share_json(session->lesson->json, place);
        }
    } else {
        overlay_notice(&app->overlay, "Answer the question first. Then you can share its run.");
    }
}
