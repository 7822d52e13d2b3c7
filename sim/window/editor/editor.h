/* The editor, which users know as the sandbox.
 *
 * It edits a Document. After each edit it gives the scenario to an ordinary LessonSession, the
 * preview, so the stage, the charts and the inspector are the same as in a lesson. */
#pragma once

#include "sandbox/analysis/break_search.h"
#include "sandbox/analysis/document_check.h"
#include "sandbox/editing/form.h"
#include "window/editor/autosave.h"
#include "window/editor/manual_consumer.h"
#include "window/editor/variations.h"
#include "window/session/session.h"

typedef enum {
    TAB_BUILD,
    TAB_SEARCH,
    TAB_COMPARE,
    TAB_SWEEP,
    TAB_LESSON,
    TAB_COUNT,
} EditorTab;

/* What the side panel shows. */
typedef struct {
    EditorTab tab;
    LessonItem item;     /* the entry whose form is open, or NO_ITEM */
    Selection selection; /* the selection that `item` was chosen for */
    bool editing;        /* a selected card shows its form, and not its inspector */
    const JsonPath *open_step;
    const JsonPath *expanded; /* the object whose rarely used fields are shown */
    bool list_expanded[LIST_COUNT];
    Form fields;
} FormState;

typedef struct {
    uint64_t seen_stamp;   /* the latest version of the file that has been dealt with */
    const char *save_path; /* where the save that is under way writes */
    Paths nearby;          /* the lesson files that the File menu lists */
} FileState;

/* Why `acklab check` is running, or is about to run. */
typedef enum {
    CHECK_NOTHING,
    CHECK_SAVED_FILE,
    CHECK_TRYOUT,
} CheckReason;

typedef struct {
    CheckReason reason;
    DocumentCheck document_check;
    const Json *tryout_json; /* the lesson that CHECK_TRYOUT is about */
} CheckState;

/* A page that will be added once the pages before it have been run. It owns the first two. */
typedef struct {
    Lesson *lesson;
    PreparedPage *last;
    Metric metric; /* with no path, the page asks nothing */
} PendingPage;

typedef enum {
    PENDING_NOTHING,
    PENDING_QUIT,
    PENDING_CLOSE,
    PENDING_OPEN,
    PENDING_RESTORE,
    PENDING_ADD_PAGE,
    PENDING_TRYOUT,
} PendingKind;

/* What the user has asked for, while a dialog asks about unsaved work or waits for long work.
 * Closing the dialog cancels it. */
typedef struct {
    PendingKind kind;
    const char *path; /* of the file to open, or of the recovery copy to restore */
    bool may_leave; /* the work is safe, so the app now quits, closes the editor or opens `path` */
} PendingStep;

/* It owns everything but the first three. Its other pointers lead into the document's arena. */
typedef struct {
    Ui *ui;
    Overlay *overlay;
    uint64_t *next_seed;

    Document document;
    Autosave autosave;
    ImportResult import;     /* has no `summary` unless the document was imported */
    const char *import_path; /* of the export, if all of a vhost was imported; otherwise NULL */
    const char *refusal;     /* why the latest edit was refused, or NULL */

    LessonSession preview;
    const Json
        *previewed;      /* the lesson that the preview has, with any faults that the user caused */
    uint32_t generation; /* of the preview's runs, when their faults were last recorded */
    LessonSession tryout; /* open while the author takes the lesson as a learner would */
    bool trying;
    Progress *progress; /* never saved, so nothing done here is on the learner's record */

    FormState form;
    FileState file;
    CheckState check;
    Variations variations;
    BreakSearch search; /* "Try to break it" */
    ManualConsumer manual;
    PendingPage new_page;
    PendingStep pending;
} Editor;

/* It takes over the document and its autosave. It uses the same Ui,
 * overlay and speed as `before`. The caller owns the result. */
Editor *editor_new(const LessonSession *before, uint64_t *next_seed, Document document,
                   Autosave autosave);

/* Any unsaved work stays in its recovery copy. */
void editor_free(Editor *editor);

static inline Arena *editor_arena(Editor *editor) {
    return &editor->document.arena;
}

static inline const Json *editor_json(const Editor *editor) {
    return document_json(&editor->document);
}

static inline const Json *editor_scenario(const Editor *editor) {
    return document_scenario(&editor->document);
}

static inline const JsonPath *editor_row_place(const Editor *editor, int64_t row) {
    return editor->form.fields.rows.items[row].place;
}

/* Call it after every action. It records new faults, follows the selection, builds the form and
 * starts the autosave. */
void editor_sync(Editor *editor);

/* Commits an edit and shows it. If the edit is refused, it shows why and returns false. */
bool editor_commit(Editor *editor, const Json *lesson, const char *what);

/* Shows the reason in the prompt if one is open, and otherwise in the side panel. */
void editor_refuse(Editor *editor, const char *reason);

/* Gives the preview what it should now show, unless it has that already. */
void editor_update_preview(Editor *editor);
void editor_restart_sweep(Editor *editor);
void editor_begin_tryout(Editor *editor);

/* Clears the selection, and shows that entry's form, or with NO_ITEM the tab itself. */
void editor_show_in_panel(Editor *editor, EditorTab tab, LessonItem item);

/* Returns whether the selection has a form. The broker's form is that of the whole scenario. */
bool editor_selected_item(const Editor *editor, LessonItem *item);

void pending_page_free(PendingPage *page);
