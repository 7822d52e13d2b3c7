/* Paths, files and folders. A failure's message is the system's own, such as "No such file or
 * directory", and the caller says what it was trying to do. Paths are UTF-8. On Windows a path may
 * have a drive letter and backslashes, but the paths that are made here always use "/". */
#pragma once

#include "base/problems.h"

typedef enum {
    PATH_MISSING,
    PATH_FILE, /* or anything else that can be read as one, such as a pipe */
    PATH_FOLDER,
} PathKind;

PathKind path_kind(const char *path);

/* The last part of a path, within it: "poison-loop.json". */
const char *path_name(const char *path);

/* FOLDER/NAME, in the arena. */
const char *path_join(Arena *arena, const char *folder, const char *name);

/* The absolute path, with no link or ".." in it. A path that does not exist is not changed. */
const char *path_resolved(Arena *arena, const char *path);

/* The folder that holds it, resolved, in the arena. */
const char *path_folder(Arena *arena, const char *path);

/* Where a symbolic link leads, even if nothing is there. Any other path is not changed. On Windows,
 * a link that leads nowhere is not changed either, and file_replace refuses it. */
const char *path_link_target(Arena *arena, const char *path);

/* A number that changes whenever the file is saved; 0 if it is missing. */
uint64_t file_stamp(const char *path);

/* Appends the file's bytes, but stops one byte past the limit: the caller sees from the count that
 * the file is too large. */
bool file_read(const char *path, size_t limit_bytes, Text *out, Problems *problems);

/* These write the whole file or nothing, whatever happens meanwhile. file_create refuses a path
 * that exists. file_replace leaves the old content until the new is safely on disk. It writes
 * through a link, even one whose target is absent, and writes nothing if the file already has these
 * bytes. Different threads may write to different folders. */
bool file_create(const char *path, const void *bytes, size_t size_bytes, Problems *problems);
bool file_replace(const char *path, const void *bytes, size_t size_bytes, Problems *problems);

/* For these two, a file that is missing is no failure. */
bool file_rename(const char *path, const char *new_path, Problems *problems);
bool file_remove(const char *path, Problems *problems);

typedef SLICE(const char *) Paths;

/* The folder's entries, sorted, each as FOLDER/NAME, in the arena. Hidden ones are left out. */
bool folder_list(Arena *arena, const char *folder, Paths *out, Problems *problems);

/* Also creates any missing parents. It succeeds if the folder already exists. */
bool folder_create(const char *folder, Problems *problems);

/* Removes the temporary files of saves that were killed. Each save does this for its folder. */
void folder_remove_stale_temporaries(const char *folder);

/* A lock file, which is created if it is missing. The lock lasts until file_unlock, or until the
 * process ends. */
typedef struct FileLock FileLock;

/* Waits until no other process holds the lock. */
FileLock *file_lock(const char *path, Problems *problems);

/* Does not wait. If someone holds the lock, even in this process, it succeeds and sets `*lock` to
 * NULL. */
bool file_try_lock(const char *path, FileLock **lock, Problems *problems);

/* `lock` may be NULL. */
void file_unlock(FileLock *lock);
