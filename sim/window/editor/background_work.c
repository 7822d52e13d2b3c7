#include "window/editor/background_work.h"

#include "platform/process.h"
#include "window/common/style.h"

void editor_check_some(Editor *editor, Budget *budget) {
    Document *document = &editor->document;
    const bool saved = editor->check.reason == CHECK_SAVED_FILE;
    const Json *state = saved ? document->baseline : editor->check.tryout_json;
    if (document->saved_stale_answers ||
        !document_check_run_some(&editor->check.document_check, document, state, budget)) {
        return;
    }
    editor->check.reason = CHECK_NOTHING;
    if (editor->check.document_check.first_problem && saved) {
        overlay_notice(editor->overlay,
                       "Your work is saved in %s, but it does not pass acklab check.",
                       document->path);
    } else if (editor->check.document_check.first_problem) {
        overlay_notice(editor->overlay, "%s",
                       sentence_text(editor->ui, editor->check.document_check.first_problem));
    }
}

void editor_begin_check(Editor *editor, CheckReason why) {
    editor->check.reason = why;
    editor->check.tryout_json = editor_json(editor);
    editor_check_some(editor, &(Budget){QUICK_WORK_EVENTS});
}

void editor_update_answers_some(Editor *editor, Budget *budget) {
    Document *document = &editor->document;
    const Json *before = editor_json(editor);
    const uint64_t stamp = document->stamp;
    Problems problems = {0};
    const bool failed = !document_update_answers_some(document, budget, &problems);
    editor->file.seen_stamp = document->stamp == stamp ? editor->file.seen_stamp : document->stamp;
    if (failed) {
        editor->check.reason = CHECK_NOTHING;
        overlay_notice(editor->overlay, "The new answers are not saved in %s: %s.", document->path,
                       problems_first(&problems));
    }
    problems_free(&problems);
    if (failed && editor->overlay->dialog == DIALOG_SAVING) {
        overlay_close(editor->overlay);
    }
    if (failed || editor_json(editor) != before) {
        editor_sync(editor);
    }
}

void editor_finish_save(Editor *editor) {
    while (editor->document.saved_stale_answers && !signal_received()) {
        editor_update_answers_some(editor, &(Budget){WORK_BUDGET_EVENTS});
    }
}

bool editor_working(const Editor *editor) {
    return (!editor->trying &&
            (sweep_running(&editor->variations.sweep) || break_search_running(&editor->search))) ||
           editor->new_page.lesson || document_updating_answers(&editor->document) ||
           editor->check.reason || autosave_busy(&editor->autosave);
}

const char *editor_work_text(const Editor *editor, float *share) {
    if (editor->new_page.last) {
        *share = (float)page_runs_progress(&editor->new_page.last->runs);
        return "Running the pages so far…";
    }
    if (document_updating_answers(&editor->document)) {
        *share = (float)document_update_progress(&editor->document);
        return "Updating the recorded answers…";
    }
    *share = editor->check.document_check.checker
                 ? (float)lesson_check_progress(editor->check.document_check.checker)
                 : 0;
    return editor->check.reason ? "Running acklab check…" : NULL;
}
