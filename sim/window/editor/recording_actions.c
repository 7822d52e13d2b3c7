/* The actions of the Lesson tab: recording pages and questions, and trying the lesson. */
#include "sandbox/analysis/offered_metrics.h"
#include "window/editor/background_work.h"

const char *editor_picked_metric(Editor *editor, int64_t index) {
    if (index == METRIC_TYPED) {
        return arena_string(editor_arena(editor), overlay_answer(editor->overlay));
    }
    Metrics metrics =
        metrics_most_relevant(editor_arena(editor), playback_world(&editor->preview.playback));
    const char *path = metrics.items[index].path;
    array_free(&metrics);
    return path;
}

static void add_page(Editor *editor) {
    const PendingPage *new_page = &editor->new_page;
    const LessonItem added = {LIST_PAGES, json_count(list_get(editor_json(editor), LIST_PAGES))};
    const PlayPosition position = playback_stop(&editor->preview.playback);
    const Json *json =
        record_page(editor_arena(editor), new_page->lesson, new_page->last,
                    (RunMoment){playback_world(&editor->preview.playback), position.at_us},
                    new_page->metric.path ? &new_page->metric : NULL);
    /* The fork becomes the run itself, so that a later fault at an earlier time does not remove its
     * faults. */
    editor->previewed = editor->preview.playback.player_view->original ? NULL : editor->previewed;
    if (editor_commit(editor, json, "Add the page")) {
        playhead_seek_moment(&editor->preview.playback.playhead, 0, position);
        editor_show_in_panel(editor, TAB_LESSON, added);
    }
}

bool new_page_run_some(Editor *editor, Budget *budget) {
    if (editor->new_page.last && !prepared_page_end_some(editor->new_page.last, budget)) {
        return false;
    }
    if (editor->overlay->dialog == DIALOG_WAIT) {
        overlay_close(editor->overlay);
    }
    add_page(editor);
    pending_page_free(&editor->new_page);
    editor->pending.kind = PENDING_NOTHING;
    return true;
}

/* The dialog keeps the run at the moment that is being recorded. */
static void begin_recording_page(Editor *editor, Metric metric) {
    Lesson *lesson = document_lesson(&editor->document, editor_json(editor));
    editor->preview.playback.jump.active = false;
    playback_stop(&editor->preview.playback);
    editor->new_page = (PendingPage){lesson, record_last_page(lesson), metric};
    if (!new_page_run_some(editor, &(Budget){QUICK_WORK_EVENTS})) {
        editor->pending.kind = PENDING_ADD_PAGE;
        overlay_ask(editor->overlay, DIALOG_WAIT,
                    "acklab is running the earlier pages, to find where the new page begins.");
    }
}

void editor_try_lesson(Editor *editor) {
    if (document_updating_answers(&editor->document)) {
        editor->pending.kind = PENDING_TRYOUT;
        overlay_ask(editor->overlay, DIALOG_WAIT,
                    "acklab is updating the recorded answers after your edit.");
        return;
    }
    overlay_close(editor->overlay);
    editor_begin_check(editor, CHECK_TRYOUT);
    editor_begin_tryout(editor);
}

static void record_question(Editor *editor, const char *path) {
    Problems problems = {0};
    Metric metric;
    if (!metric_read(&(JsonReader){editor_arena(editor), &problems, NULL},
                     playback_scenario(&editor->preview.playback), path, NULL, &metric)) {
        editor_refuse(editor, problems_first(&problems));
    } else if (metric.field == METRIC_MESSAGE_FATE) {
        editor_refuse(editor,
                      "A prediction must be about a number, but the fate of a message is a word.");
    } else {
        begin_recording_page(editor, metric);
    }
    problems_free(&problems);
}

bool recording_act(Editor *editor, Action action) {
    switch (action.verb) {
    case ACTION_RECORD_PAGE:
        begin_recording_page(editor, (Metric){0});
        break;
    case ACTION_RECORD_QUESTION:
        record_question(editor, editor_picked_metric(editor, action.subject));
        break;
    case ACTION_ASK_METRIC:
        overlay_prompt(editor->overlay, "Metric",
                       "Type the path of a metric, such as queues.orders.ready.", "",
                       action_of((ActionKind)action.subject, METRIC_TYPED));
        break;
    case ACTION_TRY_LESSON:
        editor_try_lesson(editor);
        break;
    default:
        return false;
    }
    return true;
}
