/* The actions for the editor's file: saving it, and asking before unsaved work would be lost. */
#include <string.h>

#include "window/editor/background_work.h"

enum {
    MAX_FILES_LISTED = 10
};

static void ask_to_wait_for_save(Editor *editor) {
    overlay_ask(editor->overlay, DIALOG_SAVING,
                ui_format(editor->ui,
                          "Your edits are saved in %s. acklab is still updating the recorded "
                          "answers in that file.",
                          path_name(editor->document.path)));
}

void editor_leave_now(Editor *editor) {
    overlay_close(editor->overlay);
    editor->pending.may_leave = true;
}

static void leave_after_save(Editor *editor) {
    if (editor->pending.kind && editor->document.saved_stale_answers) {
        ask_to_wait_for_save(editor);
    } else {
        editor_leave_now(editor);
    }
}

void editor_ask_to_leave(Editor *editor, PendingKind kind, const char *path) {
    editor->pending =
        (PendingStep){kind, .path = path ? arena_string(editor_arena(editor), path) : NULL};
    if (!document_unsaved(&editor->document)) {
        leave_after_save(editor);
        return;
    }
    const char *file = editor->document.path;
    overlay_ask(editor->overlay, DIALOG_UNSAVED,
                file ? ui_format(editor->ui, "Your latest changes are not saved in %s.", file)
                     : "Your work in the sandbox is not saved in a file yet.");
    editor->ui->focused = action_of(ACTION_SAVE, 1);
}

const char *nearby_folder(Arena *arena, const Editor *editor) {
    const char *path = editor ? editor->document.path : NULL;
    return path ? arena_format(arena, "%.*s", (int)(path_name(path) - path), path)
                : path_join(arena, path_resolved(arena, "."), "");
}

static void list_nearby_files(Editor *editor) {
    Arena *frame = &editor->ui->frame;
    const char **listed = arena_new(editor_arena(editor), MAX_FILES_LISTED * sizeof *listed);
    uint32_t count = 0;
    Paths entries;
    folder_list(frame, nearby_folder(frame, editor), &entries, NULL);
    for (uint32_t i = 0; i < entries.count && count < MAX_FILES_LISTED; i++) {
        if (is_lesson_path(entries.items[i])) {
            listed[count++] = arena_string(editor_arena(editor), entries.items[i]);
        }
    }
    editor->file.nearby = (Paths){listed, count};
}

static void ask_save_path(Editor *editor, const char *path) {
    overlay_prompt_path(editor->overlay, FILE_TO_SAVE, "Save as a lesson file",
                        "Choose a folder, and a name for the file. If the file exists, acklab asks "
                        "before it replaces it.",
                        path, action_of(ACTION_SAVE_TYPED, 0));
}

static bool is_own_file(Editor *editor, const char *path) {
    const char *own = editor->document.path;
    return own && strcmp(own, path_resolved(&editor->ui->frame, path)) == 0;
}

/* A document has one file, so a save to the old file is finished before it gets a new one. */
static void write_file(Editor *editor) {
    if (!is_own_file(editor, editor->file.save_path)) {
        editor_finish_save(editor);
    }
    Problems problems = {0};
    if (!document_save(&editor->document, editor->file.save_path, &problems)) {
        ask_save_path(editor, editor->file.save_path);
        overlay_show_error(editor->overlay,
                           ui_format(editor->ui,
                                     "acklab cannot write the file: %s. Your work is still here.",
                                     problems_first(&problems)));
        problems_free(&problems);
        return;
    }
    editor->file.seen_stamp = editor->document.stamp;
    text_clear(&editor->preview.reload_error);
    overlay_notice(editor->overlay, "Your work is saved in %s.", editor->document.path);
    editor_begin_check(editor, CHECK_SAVED_FILE);
    leave_after_save(editor);
}

static void save_to(Editor *editor, const char *path) {
    editor->file.save_path = arena_string(editor_arena(editor), path);
    if (is_own_file(editor, path) && !document_unsaved(&editor->document)) {
        overlay_notice(editor->overlay, "There are no changes to save in %s.", path_name(path));
        editor_begin_check(editor, CHECK_SAVED_FILE);
        leave_after_save(editor);
    } else if (path_kind(path) == PATH_FILE && document_would_overwrite(&editor->document, path)) {
        const bool changed = is_own_file(editor, path);
        overlay_ask(editor->overlay, DIALOG_REPLACE,
                    ui_format(editor->ui,
                              changed
                                  ? "%s has changed since you opened it. If you replace it, those "
                                    "changes are lost."
                                  : "%s already exists. If you replace it, its contents are lost.",
                              path));
    } else {
        write_file(editor);
    }
}

static void save_typed(Editor *editor) {
    const char *path = overlay_path_to_save(editor->overlay);
    if (path) {
        save_to(editor, is_lesson_path(path) ? path : ui_format(editor->ui, "%s.json", path));
    }
}

static void save(Editor *editor, bool ask_path) {
    Document *document = &editor->document;
    if (document->path && !ask_path) {
        save_to(editor, document->path);
    } else {
        ask_save_path(editor,
                      document_unused_path(document, nearby_folder(&editor->ui->frame, editor)));
    }
}

bool file_act(Editor *editor, Action action) {
    switch (action.verb) {
    case ACTION_QUIT:
        editor_ask_to_leave(editor, PENDING_QUIT, NULL);
        return true;
    case ACTION_LEAVE_SCREEN:
        if (editor->trying) {
            return false;
        }
        editor_ask_to_leave(editor, PENDING_CLOSE, NULL);
        return true;
    case ACTION_SAVE:
    case ACTION_SAVE_AS:
        save(editor, action.verb == ACTION_SAVE_AS);
        return true;
    case ACTION_SAVE_TYPED:
        save_typed(editor);
        return true;
    case ACTION_REPLACE_FILE:
        write_file(editor);
        return true;
    case ACTION_DISCARD:
        leave_after_save(editor);
        return true;
    case ACTION_STOP_WAITING:
        editor_leave_now(editor);
        return true;
    case ACTION_OPEN_MENU: /* the app opens it */
        if (action.subject == MENU_FILE) {
            list_nearby_files(editor);
        }
        return false;
    default:
        return false;
    }
}
