/* Keeps recovery copies of unsaved work in the data folder.
 *
 * A copy is recovery/NAME.json. The window that writes it holds a lock on NAME.lock. The system
 * releases the lock when the process ends, so a copy that is not locked belongs to no window. */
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

/* A copy that this process has locked. It owns both members. A zeroed one means no copy. */
typedef struct {
    Text path;
    FileLock *lock;
} RecoveryFile;

/* recovery_write gives a zeroed `file` a new name in the data folder. recovery_take locks an
 * existing copy. recovery_remove deletes the copy, and zeroes `file`. */
bool recovery_write(RecoveryFile *file, const char *data, UnsavedWork work, Problems *problems);
bool recovery_take(RecoveryFile *file, const char *path, Problems *problems);
bool recovery_remove(RecoveryFile *file, Problems *problems);

/* Leaves the copy on disk, for the next start. */
void recovery_release(RecoveryFile *file);

/* A copy that has been read. */
typedef struct {
    const char *path;
    const char *damage; /* why it cannot be restored; if set, the members below are empty */
    const char *title;
    const char *time; /* of the last edit, as text */
    UnsavedWork work;
    bool file_changed; /* the work's own file has changed or gone since then */
    bool discarded;
} RecoveredWork;

/* The result is in the arena. */
RecoveredWork recovered_work_read(Arena *arena, const char *path);

/* The list owns all of its members. */
typedef struct {
    ARRAY(RecoveredWork) list;
    Arena arena;
} RecoveredWorkList;

/* Replaces the list with the copies that no window holds, the newest first. `data` may be NULL. */
void recovered_work_list_find(RecoveredWorkList *copies, const char *data);
void recovered_work_list_free(RecoveredWorkList *copies);

/* Deletes the recovery copy. */
bool recovered_work_discard(RecoveredWork *recovered, Problems *problems);
