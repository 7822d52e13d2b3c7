#include "sandbox/recovery.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text/utf8.h"
#include "platform/clock.h"
#include "platform/file.h"

enum {
    RECOVERY_FORMAT = 1
};

UnsavedWork unsaved_work(const Document *document) {
    return document_unsaved(document)
               ? (UnsavedWork){document_json(document), document->path, document->stamp}
               : (UnsavedWork){0};
}

static const char *lock_path(Arena *arena, const char *path) {
    return arena_format(arena, "%.*s.lock", (int)(strlen(path) - strlen(".json")), path);
}

static bool lock_copy(RecoveryFile *file, const char *path, Problems *problems) {
    Arena arena = {0};
    const bool tried = file_try_lock(lock_path(&arena, path), &file->lock, problems);
    arena_free(&arena);
    if (file->lock) {
        text_add(&file->path, path);
    }
    return tried;
}

bool recovery_take(RecoveryFile *file, const char *path, Problems *problems) {
    return lock_copy(file, path, problems) &&
           (file->lock || problem_add(problems, "Another acklab window is using it"));
}

void recovery_release(RecoveryFile *file) {
    file_unlock(file->lock);
    array_free(&file->path);
    *file = (RecoveryFile){0};
}

bool recovery_remove(RecoveryFile *file, Problems *problems) {
    const bool removed = !file->lock || file_remove(text_string(&file->path), problems);
    if (file->lock && removed) {
        Arena arena = {0};
        file_remove(lock_path(&arena, text_string(&file->path)), NULL);
        arena_free(&arena);
    }
    recovery_release(file);
    return removed;
}

/* The name is the current time, so names sort by age and are never used twice. */
static bool take_new_name(RecoveryFile *file, Arena *arena, const char *data, Problems *problems) {
    const int64_t second_ns = 1000000000;
    const int64_t now_ns = clock_now_ns();
    const char *folder = path_join(arena, data, "recovery");
    const char *name = arena_format(arena, "%" PRId64 "-%09" PRId64 ".json", now_ns / second_ns,
                                    now_ns % second_ns);
    return folder_create(folder, problems) &&
           recovery_take(file, path_join(arena, folder, name), problems);
}

/* JSON holds only UTF-8. If the path is not UTF-8, the work is restored without its path. */
static Json copy_json(Arena *arena, UnsavedWork work) {
    JsonArray members = {0};
    json_add(&members, "format", json_number(RECOVERY_FORMAT));
    json_add(&members, "time", json_number((double)clock_now()));
    if (work.path && is_utf8(work.path)) {
        json_add(&members, "path", json_string(work.path));
        json_add(&members, "stamp", json_string(arena_format(arena, "%" PRIx64, work.stamp)));
    }
    json_add(&members, "lesson", *work.lesson);
    return json_end_object(arena, &members);
}

bool recovery_write(RecoveryFile *file, const char *data, UnsavedWork work, Problems *problems) {
    Arena arena = {0};
    bool written = file->lock || take_new_name(file, &arena, data, problems);
    if (written) {
        const Json json = copy_json(&arena, work);
        Text text = {0};
        json_print_line(&json, &text);
        written = file_replace(text_string(&file->path), text.items, text.count, problems);
        array_free(&text);
    }
    arena_free(&arena);
    return written;
}

static const char *local_time_text(Arena *arena, const Json *seconds) {
    const bool valid = seconds && seconds->number > 0 && seconds->number < UINT32_MAX;
    return valid ? arena_string(arena, clock_format_local((time_t)seconds->number).text)
                 : "an unknown date";
}

static void read_work(Arena *arena, const Json *json, RecoveredWork *recovered) {
    const char *path = json_get_text(json, "path");
    const char *stamp = json_get_text(json, "stamp");
    const UnsavedWork work = {json_get(json, "lesson"), path,
                              stamp ? strtoull(stamp, NULL, 16) : 0};
    Lesson *lesson = lesson_from_json(path ? path : "Sandbox", work.lesson);
    recovered->damage = first_error(arena, &lesson->problems);
    if (!recovered->damage) {
        recovered->title = arena_string(arena, lesson->title);
        recovered->time = local_time_text(arena, json_get(json, "time"));
        recovered->work = work;
        recovered->file_changed = path && file_stamp(path) != work.stamp;
    }
    lesson_free(lesson);
}

RecoveredWork recovered_work_read(Arena *arena, const char *path) {
    RecoveredWork recovered = {.path = arena_string(arena, path)};
    Problems problems = {0};
    const Json *json = json_load(&(JsonReader){arena, &problems, NULL}, recovered.path);
    const Json *format = json_get(json, "format");
    if (!json) {
        const bool was_read = problems.list.items[0].line > 0;
        recovered.damage = was_read ? "the file is incomplete, or is not valid JSON"
                                    : first_error(arena, &problems);
    } else if (!format || format->number != RECOVERY_FORMAT || !json_get(json, "lesson")) {
        recovered.damage = "it is not a recovery copy that this version of acklab can read";
    } else {
        read_work(arena, json, &recovered);
    }
    problems_free(&problems);
    return recovered;
}

/* In a read-only folder, the lock cannot be taken. The copy is still offered in that case. */
static bool is_abandoned(const char *path) {
    RecoveryFile file = {0};
    const bool unlocked = !lock_copy(&file, path, NULL) || file.lock;
    recovery_release(&file);
    return unlocked && path_kind(path) == PATH_FILE;
}

void recovered_work_list_find(RecoveredWorkList *copies, const char *data) {
    recovered_work_list_free(copies);
    Arena *arena = &copies->arena;
    Paths paths = {0};
    if (data) {
        folder_list(arena, path_join(arena, data, "recovery"), &paths, NULL);
    }
    for (uint32_t i = paths.count; i > 0; i--) {
        const char *path = paths.items[i - 1];
        if (is_lesson_path(path) && is_abandoned(path)) {
            array_push(&copies->list, recovered_work_read(arena, path));
        }
    }
}

void recovered_work_list_free(RecoveredWorkList *copies) {
    array_free(&copies->list);
    arena_free(&copies->arena);
    *copies = (RecoveredWorkList){0};
}

bool recovered_work_discard(RecoveredWork *recovered, Problems *problems) {
    RecoveryFile file = {0};
    recovered->discarded =
        recovery_take(&file, recovered->path, problems) && recovery_remove(&file, problems);
    return recovered->discarded;
}
