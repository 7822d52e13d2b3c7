/* What a sandbox edits: a lesson's JSON, every earlier state of it, and the file that it is saved
 * in. Each state is a lesson that the reader accepts. */
#pragma once

#include "sandbox/record_lesson.h"

typedef struct {
    const Json *json;
    const char *what;   /* the edit that led to it: "Set prefetch" */
    bool stale_answers; /* its recorded questions have not been tied to the run yet */
} Revision;

/* It owns everything in it. Edits allocate in its arena, and share what they leave as it was. */
typedef struct {
    Arena arena;
    ARRAY(Revision) revisions;
    uint32_t present;
    const Json *baseline; /* as opened, or last saved; NULL if that is not known */
    const char *path;     /* NULL until it has a file */
    uint64_t stamp;       /* of that file, as last read or written */

    bool saved_stale_answers; /* the file is to be written again, once the baseline is tied */
    Lesson *stale_answers;    /* the state that is being tied; or NULL */
    AnswerUpdate answer_update;
} Document;

/* Copies a usable lesson's JSON. `path` is NULL unless it is what that file holds. */
Document document_open(const Json *json, const char *path);

/* Copies a usable lesson that was not saved. `stamp` is that of `path` when the work last read or
 * wrote it. If the file is still the same, Undo leads back to what it holds. */
Document document_restore(const Json *json, const char *path, uint64_t stamp);
void document_free(Document *document);

const Json *document_json(const Document *document);
const Json *document_scenario(const Document *document);

/* One of its states, read. The caller owns it, and frees it before the document. */
Lesson *document_lesson(const Document *document, const Json *json);

/* Makes that the present state, and begins to tie its recorded questions to the run again. If the
 * reader refuses it, nothing changes. `json` and `what` must be in the arena. */
bool document_commit(Document *document, const Json *json, const char *what, Problems *problems);

/* Whether the present state, or the one that was saved, has questions still to be tied. */
bool document_updating_answers(const Document *document);

/* One slice of that, the saved state first; its file is then written again. It fails if the file
 * cannot be written. */
bool document_update_answers_some(Document *document, Budget *budget, Problems *problems);

/* From 0 to 1, by estimate. */
double document_update_progress(const Document *document);

/* The edit that a step back (-1) would undo, or a step on (1) redo; NULL if there is none. */
const char *document_undo_label(const Document *document, int direction);
bool document_undo_or_redo(Document *document, int direction);

bool document_edited(const Document *document);

/* Whether closing it would lose something: it is edited, or its file has gone. */
bool document_unsaved(const Document *document);

/* Whether a save there would replace something that this document has not read. */
bool document_would_overwrite(const Document *document, const char *path);

/* Writes the whole file or nothing.  */
bool document_save(Document *document, const char *path, Problems *problems);

/* Takes its file's new content as a state of its own. */
bool document_reload(Document *document, Problems *problems);

/* A file in that folder that does not exist yet, named after the title. In the arena. */
const char *document_unused_path(Document *document, const char *folder);

/* The first error's message, in the arena; NULL if there is none. */
const char *first_error(Arena *arena, const Problems *problems);
