/* Recovery copies of unsaved work, in the data folder.
 *
 * A copy is recovery/NAME.json. The window that writes it holds a lock on NAME.lock, and the system
 * releases that lock however the process ends. So a copy that is not locked is left over. */
#pragma once

#include "platform/file.h"
#include "sandbox/document.h"

/* Work that is not in its file. It borrows what it points to. */
typedef struct {
    const Json *lesson; /* NULL if there is no such work */
    const char *path;   /* NULL if it has no file */
    uint64_t stamp;     /* of that file, when it was last read or written */
} UnsavedWork;

UnsavedWork unsaved_work(const Document *document);

/* One copy, which this process has locked. Zeroed, it is no copy. It owns both members. */
typedef struct {
    Text path;
    FileLock *lock;
} RecoveryFile;

/* Writing gives a zeroed file a new name in the
 * data folder. Removing leaves it zeroed. */
bool recovery_write(RecoveryFile *file, const char *data, UnsavedWork work, Problems *problems);
bool recovery_take(RecoveryFile *file, const char *path, Problems *problems);
bool recovery_remove(RecoveryFile *file, Problems *problems);

/* Leaves the copy on disk, for the next start. */
void recovery_release(RecoveryFile *file);

/* A copy that has been read. */
typedef struct {
    const char *path;
    const char *damage; /* why it cannot be restored, and then the members below are empty */
    const char *title;
    const char *time; /* of the last edit, as text */
    UnsavedWork work;
    bool file_changed; /* the work's own file has changed or gone since then */
    bool discarded;
} RecoveredWork;

/* The result is in the arena. */
RecoveredWork recovered_work_read(Arena *arena, const char *path);

/* It owns everything in it. */
typedef struct {
    ARRAY(RecoveredWork) list;
    Arena arena;
} RecoveredWorkList;

/* Replaces the list with the copies that no window holds, the newest first. `data` may be NULL. */
void recovered_work_list_find(RecoveredWorkList *leftovers, const char *data);
void recovered_work_list_free(RecoveredWorkList *leftovers);

/* Removes its file. */
bool recovered_work_discard(RecoveredWork *leftover, Problems *problems);
