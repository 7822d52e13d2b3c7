#include "window/editor/actions.h"

#include "sandbox/editing/edit_value.h"
#include "window/editor/action_groups.h"
#include "window/editor/background_work.h"
#include "window/session/actions.h"

bool editor_act(Editor *editor, Action action) {
    if (editor->trying) {
        return file_act(editor, action);
    }
    editor->refusal = NULL;
    return file_act(editor, action) || form_act(editor, action) || variation_act(editor, action) ||
           recording_act(editor, action) || search_act(editor, action);
}

void editor_pause_for_user(Editor *editor) {
    if (editor->trying) {
        return;
    }
    const Action ack = manual_consumer_pause(&editor->manual, &editor->preview.playback);
    if (ack.verb && !editor->ui->pointing && !overlay_is_open(editor->overlay)) {
        editor->ui->focused = ack;
    }
}

bool editor_reload_file(Editor *editor) {
    Document *document = &editor->document;
    const uint64_t stamp = document->path ? file_stamp(document->path) : 0;
    if (stamp == editor->file.seen_stamp || editor->trying || overlay_is_open(editor->overlay)) {
        return false;
    }
    editor->file.seen_stamp = stamp;
    text_clear(&editor->preview.reload_error);
    Problems problems = {0};
    if (document_edited(document)) {
        overlay_notice(editor->overlay, "%s has changed on disk. Your unsaved edits are kept.",
                       path_name(document->path));
    } else if (document_reload(document, &problems)) {
        editor_update_preview(editor);
    }
    problems_describe(&problems, &editor->preview.reload_error);
    problems_free(&problems);
    editor_sync(editor);
    return true;
}

void editor_set_manual(Editor *editor, ClientId client, const char *name, bool by_hand) {
    const LessonItem item = item_named(editor_json(editor), LIST_CONSUMERS, name);
    editor->variations.compare_mode = COMPARE_NOTHING;
    editor->form.item = item;
    editor->form.editing = false;
    editor->preview.playback.selection = (Selection){SELECT_CLIENT, 0, client.index};
    if (item.list == LIST_COUNT) {
        editor_update_preview(editor);
    } else if (editor_commit(
                   editor,
                   edit_by_hand(editor_arena(editor), editor_json(editor), item.index, by_hand),
                   by_hand ? "Control the consumer by hand" : "Let the consumer run its handler")) {
        playhead_seek_start(&editor->preview.playback.playhead);
        editor->preview.playback.main_view = VIEW_STAGE;
        time_act(&editor->preview, action_of(ACTION_PLAY, 0));
    }
}

static void run_pending_step(Editor *editor) {
    if (editor->overlay->dialog == DIALOG_SAVING && !editor->document.saved_stale_answers) {
        editor_leave_now(editor);
    } else if (editor->pending.kind == PENDING_TRYOUT &&
               !document_updating_answers(&editor->document)) {
        editor_try_lesson(editor);
        editor_sync(editor);
    }
}

void editor_work_some(Editor *editor) {
    Budget budget = {WORK_BUDGET_EVENTS};
    if (!editor->trying) {
        sweep_run_some(&editor->variations.sweep, &(Budget){SWEEP_BUDGET_EVENTS});
        break_search_run_some(&editor->search, &(Budget){SEARCH_BUDGET_EVENTS});
    }
    if (editor->pending.kind == PENDING_ADD_PAGE) {
        if (new_page_run_some(editor, &budget)) {
            editor_sync(editor);
        }
    } else if (document_updating_answers(&editor->document)) {
        editor_update_answers_some(editor, &budget);
    } else if (editor->check.reason) {
        editor_check_some(editor, &budget);
    }
    run_pending_step(editor);
}
