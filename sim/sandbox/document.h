/* What a sandbox edits: a lesson's JSON, every earlier state of it, and the file that it is saved
 * in. Each state is a lesson that the reader accepts. */
#pragma once

#include "tutor/lesson.h"

typedef struct {
    const Json *json;
    const char *what; /* the edit that led to it: "Set prefetch" */
} Revision;

/* It owns everything in it. Edits allocate in its arena, and share what they leave as it was. */
typedef struct {
    Arena arena;
    ARRAY(Revision) revisions;
    uint32_t present;
    const Json *baseline; /* as opened, or last saved */
    const char *path;     /* NULL until it has a file */
    uint64_t stamp;       /* of that file, as last read or written */
} Document;

/* Copies a usable lesson's JSON. `path` is NULL unless it is what that file holds. */
Document document_open(const Json *json, const char *path);
void document_free(Document *document);

const Json *document_json(const Document *document);
const Json *document_scenario(const Document *document);

/* The present state, read. The caller owns it, and frees it before the document. */
Lesson *document_lesson(const Document *document);

/* Makes that the present state, with its recorded questions tied to the run again. If the reader
 * refuses it, nothing changes, and the reason is returned. All three are in the arena. */
const char *document_commit(Document *document, const Json *json, const char *what);

/* The edit that a step back (-1) would undo, or a step on (1) redo; NULL if there is none. */
const char *document_edit_toward(const Document *document, int direction);
bool document_step(Document *document, int direction);

bool document_edited(const Document *document);

/* Whether closing it would lose something: it is edited, or its file has gone. */
bool document_unsaved(const Document *document);

/* Whether a save there would replace something that this document has not read. */
bool document_would_overwrite(const Document *document, const char *path);

/* Writes the whole file or nothing. Returns NULL, or the reason for failing. */
const char *document_save(Document *document, const char *path);

/* Takes its file's new content as a state of its own; or appends what is wrong with the file. */
bool document_reload(Document *document, Text *errors);

/* A file in that folder that does not exist yet, named after the title. In the arena. */
const char *document_fresh_path(Document *document, const char *folder);

/* The first error's message, in the arena; NULL if there is none. */
const char *first_error(Arena *arena, const Problems *problems);

/* The first thing that `acklab check` would object to, in the arena; NULL if nothing. */
const char *document_objection(Document *document);
