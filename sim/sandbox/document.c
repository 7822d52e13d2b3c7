#include "sandbox/document.h"

#include <ctype.h>

#include "platform/file.h"

enum {
    LONGEST_FILE_NAME = 60
};

static Json deep_copy(Arena *arena, const Json *json) {
    Json *children = arena_new(arena, (json->children.count + 1) * sizeof *children);
    for (uint32_t i = 0; i < json->children.count; i++) {
        children[i] = deep_copy(arena, &json->children.items[i]);
    }
    return (Json){.kind = json->kind,
                  .key = json->key ? arena_string(arena, json->key) : NULL,
                  .text = json->text ? arena_string(arena, json->text) : NULL,
                  .number = json->number,
                  .boolean = json->boolean,
                  .children = {children, json->children.count}};
}

static void push_revision(Document *document, Revision revision) {
    document->present += document->revisions.count > 0;
    document->revisions.count = document->present;
    array_push(&document->revisions, revision);
}

static void take_as_baseline(Document *document, const Json *json, const char *what) {
    document->baseline = json_keep(&document->arena, deep_copy(&document->arena, json));
    document->saved_stale_answers = false;
    push_revision(document, (Revision){document->baseline, what, false});
}

Document document_open(const Json *json, const char *path) {
    Document document = {0};
    take_as_baseline(&document, json, NULL);
    if (path) {
        document.path = path_resolved(&document.arena, path);
        document.stamp = file_stamp(path);
    }
    return document;
}

Document document_restore(const Json *json, const char *path, uint64_t stamp) {
    Document document = {.stamp = stamp};
    Arena *arena = &document.arena;
    document.path = path ? arena_string(arena, path) : NULL;
    Lesson *saved = path && file_stamp(path) == stamp ? lesson_load(path, NULL) : NULL;
    if (saved && lesson_usable(saved)) {
        take_as_baseline(&document, saved->json, NULL);
    }
    lesson_free(saved);
    const char *what = document.baseline ? "Restore unsaved work" : NULL;
    push_revision(&document, (Revision){json_keep(arena, deep_copy(arena, json)), what, true});
    return document;
}

static void stop_update(Document *document) {
    prepared_page_free(document->answer_update.setup);
    lesson_free(document->answer_update.lesson);
    document->answer_update = (AnswerUpdate){0};
}

void document_free(Document *document) {
    stop_update(document);
    arena_free(&document->arena);
    array_free(&document->revisions);
}

const Json *document_json(const Document *document) {
    return document->revisions.items[document->present].json;
}

const Json *document_scenario(const Document *document) {
    return json_get(document_json(document), "scenario");
}

Lesson *document_lesson(const Document *document, const Json *json) {
    return lesson_from_json(document->path ? document->path : "Sandbox", json);
}

const char *first_error(Arena *arena, const Problems *problems) {
    const char *message = problems_first(problems);
    return message ? arena_string(arena, message) : NULL;
}

/* Returns the revision whose answers need an update next, or NULL. */
static const Json *revision_to_update(const Document *document) {
    const Revision *present = &document->revisions.items[document->present];
    return document->saved_stale_answers ? document->baseline
           : present->stale_answers      ? present->json
                                         : NULL;
}

bool document_updating_answers(const Document *document) {
    return revision_to_update(document) != NULL;
}

/* The document becomes the owner of the lesson. */
static void begin_update(Document *document, Lesson *lesson) {
    stop_update(document);
    document->answer_update = (AnswerUpdate){lesson, lesson->json, 0, NULL};
}

static bool write_revision(Document *document, const Json *json, const char *path,
                           Problems *problems) {
    Text text = {0};
    json_print_file(json, &text);
    const bool written = file_replace(path, text.items, text.count, problems);
    array_free(&text);
    if (written) {
        document->baseline = json;
        document->path = path_resolved(&document->arena, path);
        document->stamp = file_stamp(path);
    }
    return written;
}

/* If this fails, the updated revision differs from the file, so it counts as unsaved. */
static bool save_again(Document *document, const Json *updated, Problems *problems) {
    document->saved_stale_answers = false;
    if (json_equal(updated, document->baseline)) {
        document->baseline = updated;
        return true;
    }
    return file_stamp(document->path) == document->stamp
               ? write_revision(document, updated, document->path, problems)
               : problem_add(problems, "another program has changed it");
}

bool document_update_answers_some(Document *document, Budget *budget, Problems *problems) {
    const Json *stale = revision_to_update(document);
    if (stale &&
        (!document->answer_update.lesson || document->answer_update.lesson->json != stale)) {
        begin_update(document, document_lesson(document, stale));
    }
    if (!stale || !record_update_answers_some(&document->arena, &document->answer_update, budget)) {
        return true;
    }
    const Json *updated = document->answer_update.json;
    stop_update(document);
    ARRAY_EACH (Revision, revision, &document->revisions) {
        *revision =
            revision->json == stale ? (Revision){updated, revision->what, false} : *revision;
    }
    return !document->saved_stale_answers || save_again(document, updated, problems);
}

double document_update_progress(const Document *document) {
    return document->answer_update.setup ? page_runs_progress(&document->answer_update.setup->runs)
                                         : 0;
}

bool document_commit(Document *document, const Json *json, const char *what, Problems *problems) {
    Arena *arena = &document->arena;
    if (json_equal(json, document_json(document))) {
        return true;
    }
    json = json_keep(arena, *json);
    Lesson *lesson = document_lesson(document, json);
    const char *refusal = problems_first(&lesson->problems);
    if (refusal) {
        const bool broke =
            lesson->scenario && !json_equal(lesson->scenario_json, document_scenario(document));
        problem_add(problems, broke ? "the lesson's pages or \"expect\" would break: %s" : "%s",
                    refusal);
        lesson_free(lesson);
        return false;
    }
    push_revision(document, (Revision){lesson->json, what, true});
    if (document->saved_stale_answers) {
        lesson_free(lesson);
    } else {
        begin_update(document, lesson);
        document_update_answers_some(document, &(Budget){QUICK_WORK_EVENTS}, NULL);
    }
    return true;
}

const char *document_undo_label(const Document *document, int direction) {
    const uint32_t index = document->present + (direction > 0);
    return index < document->revisions.count ? document->revisions.items[index].what : NULL;
}

bool document_undo_or_redo(Document *document, int direction) {
    const bool possible = document_undo_label(document, direction) != NULL;
    document->present += possible ? (uint32_t)direction : 0;
    if (!document_updating_answers(document)) {
        stop_update(document);
    }
    return possible;
}

bool document_edited(const Document *document) {
    const Json *json = document_json(document);
    return json != document->baseline && !json_equal(json, document->baseline);
}

bool document_unsaved(const Document *document) {
    return document_edited(document) ||
           (document->path && file_stamp(document->path) != document->stamp);
}

bool document_would_overwrite(const Document *document, const char *path) {
    const uint64_t stamp = file_stamp(path);
    return stamp != 0 && stamp != document->stamp;
}

bool document_save(Document *document, const char *path, Problems *problems) {
    const bool written = write_revision(document, document_json(document), path, problems);
    if (written) {
        document->saved_stale_answers = document->revisions.items[document->present].stale_answers;
    }
    return written;
}

bool document_reload(Document *document, Problems *problems) {
    const uint64_t stamp = file_stamp(document->path);
    Lesson *lesson = lesson_load(document->path, NULL);
    const bool usable = lesson_usable(lesson);
    if (usable) {
        take_as_baseline(document, lesson->json, "Reload the file");
        document->stamp = stamp;
    } else {
        problems_take_errors(problems, &lesson->problems, "");
    }
    lesson_free(lesson);
    return usable;
}

/* "The forgotten ack" becomes "the-forgotten-ack". */
static const char *file_name_for(Arena *arena, const char *title) {
    char *name = arena_new(arena, LONGEST_FILE_NAME + 2);
    size_t length = 0;
    for (const char *next = title ? title : ""; *next && length < LONGEST_FILE_NAME; next++) {
        const unsigned char byte = (unsigned char)*next;
        if (byte < 128 && isalnum(byte)) {
            if (length && !isalnum((unsigned char)next[-1])) {
                name[length++] = '-';
            }
            name[length++] = (char)tolower(byte);
        }
    }
    return length ? name : "lesson";
}

const char *document_unused_path(Document *document, const char *folder) {
    Arena *arena = &document->arena;
    const char *name = file_name_for(arena, json_get_text(document_json(document), "title"));
    const char *path = path_join(arena, folder, arena_format(arena, "%s.json", name));
    for (uint32_t number = 2; path_kind(path) != PATH_MISSING; number++) {
        path = path_join(arena, folder, arena_format(arena, "%s-%u.json", name, number));
    }
    return path;
}
