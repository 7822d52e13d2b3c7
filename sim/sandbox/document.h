/* Holds what the sandbox edits: a lesson's JSON, its earlier revisions for Undo, and its file.
 * Every revision is a lesson that the reader accepts. */
#pragma once

#include "sandbox/record_lesson.h"

typedef struct {
    const Json *json;
    const char *what;   /* the edit that led to it: "Set prefetch" */
    bool stale_answers; /* the answers of its recorded questions may not match the run yet */
} Revision;

/* A document owns all of its members. Edits allocate in its arena, and share unchanged parts. */
typedef struct {
    Arena arena;
    ARRAY(Revision) revisions;
    uint32_t present;
    const Json *baseline; /* as opened, or last saved; NULL if that is not known */
    const char *path;     /* NULL until it has a file */
    uint64_t stamp;       /* of that file, as last read or written */

    bool saved_stale_answers;   /* the file must be written again when its answers are updated */
    AnswerUpdate answer_update; /* the document owns its lesson */
} Document;

/* Copies the JSON of a usable lesson. `path` is the file that holds this JSON, or NULL. */
Document document_open(const Json *json, const char *path);

/* Copies a usable lesson that was not saved. `stamp` is that of `path` when the work last read or
 * wrote it. If the file is still the same, Undo leads back to what it holds. */
Document document_restore(const Json *json, const char *path, uint64_t stamp);
void document_free(Document *document);

const Json *document_json(const Document *document);
const Json *document_scenario(const Document *document);

/* Reads a revision as a lesson. The caller owns the lesson, and frees it before the document. */
Lesson *document_lesson(const Document *document, const Json *json);

/* Makes `json` the current revision, and starts to update the answers of its recorded questions. If
 * the reader refuses it, nothing changes. `json` and `what` must be in the arena. */
bool document_commit(Document *document, const Json *json, const char *what, Problems *problems);

/* Returns whether the current revision or the saved one has answers that still need an update. */
bool document_updating_answers(const Document *document);

/* Does a part of that update. The saved revision comes first, and its file is then written again.
 * Returns false if the file cannot be written. */
bool document_update_answers_some(Document *document, Budget *budget, Problems *problems);

/* Estimates the progress of the update, from 0 to 1. */
double document_update_progress(const Document *document);

/* Names the edit that Undo (-1) or Redo (1) would change. Returns NULL if there is none. */
const char *document_undo_label(const Document *document, int direction);
bool document_undo_or_redo(Document *document, int direction);

bool document_edited(const Document *document);

/* Returns whether closing would lose work, because it is edited or its file has changed. */
bool document_unsaved(const Document *document);

/* Returns whether saving to `path` would replace content that this document has not read. */
bool document_would_overwrite(const Document *document, const char *path);

/* Writes the whole file, or leaves it unchanged. */
bool document_save(Document *document, const char *path, Problems *problems);

/* Reads the file again, and adds its content as a new revision. */
bool document_reload(Document *document, Problems *problems);

/* Returns an unused path in the folder, named after the title. It is in the document's arena. */
const char *document_unused_path(Document *document, const char *folder);

/* Copies the message of the first error into the arena. Returns NULL if there is no error. */
const char *first_error(Arena *arena, const Problems *problems);
