/* "Try to break it": starting the search, and putting a failing run on the stage. */
#include <string.h>

#include "window/editor/editor.h"

/* A fault that was added only to be watched is not part of the user's design. */
static void start_search(Editor *editor) {
    if (editor->search.fault_remains) {
        editor_commit(
            editor,
            break_search_without_replay(&editor->search, editor_arena(editor), editor_json(editor)),
            "Remove the search's fault");
    }
    break_search_begin(&editor->search, editor_json(editor));
    editor_show_in_panel(editor, TAB_SEARCH, NO_ITEM);
}

static void play_from(Editor *editor, Micros at_us) {
    const Bookmark bookmark = {at_us, 0};
    if (editor->preview.resuming) {
        editor->preview.bookmark = bookmark;
    } else {
        playhead_seek_bookmark(&editor->preview.playback.playhead, bookmark);
        playhead_play(&editor->preview.playback.playhead);
    }
}

/* One failing run replaces another, so that a single Undo leads back to the user's scenario. */
static void show_failure(Editor *editor, uint32_t index) {
    BreakSearch *attempt = &editor->search;
    const BreakRow *row = &attempt->rows.items[index];
    static const char EDIT[] = "Show a failing run";
    const char *last_edit = document_undo_label(&editor->document, -1);
    if (attempt->replaying && last_edit && strcmp(last_edit, EDIT) == 0) {
        document_undo_or_redo(&editor->document, -1);
    }
    attempt->chosen = index;
    editor->variations.compare_mode = COMPARE_NOTHING;
    if (editor_commit(editor,
                      break_search_with_replay(attempt, editor_arena(editor), editor_json(editor)),
                      EDIT)) {
        play_from(editor, row->fault_us);
    }
}

bool search_act(Editor *editor, Action action) {
    BreakSearch *attempt = &editor->search;
    if (action.verb == ACTION_TOGGLE_SEARCH && break_search_running(attempt)) {
        break_search_free(attempt);
    } else if (action.verb == ACTION_TOGGLE_SEARCH) {
        start_search(editor);
    } else if (action.verb == ACTION_SHOW_FAILURE) {
        show_failure(editor, (uint32_t)action.subject);
    } else {
        return false;
    }
    return true;
}
