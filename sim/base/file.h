/* Files and folders. A call that can fail returns NULL when it worked, and otherwise the reason,
 * such as "No such file or directory", which is valid until the next call. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"

typedef enum {
    PATH_MISSING,
    PATH_FILE, /* or anything else that can be read as one, such as a pipe */
    PATH_FOLDER,
} PathKind;

PathKind path_kind(const char *path);

/* A number that changes whenever the file is saved; 0 if it is missing. */
uint64_t file_stamp(const char *path);

/* The last part of a path, within it: "poison-loop.json". */
const char *path_name(const char *path);

/* FOLDER/NAME, in the arena. */
const char *path_join(Arena *arena, const char *folder, const char *name);

/* From the root, with no link or ".." in it; the path as it is, if it does not exist. */
const char *path_resolved(Arena *arena, const char *path);

/* Where a symbolic link leads, even if nothing is there; the path as it is, if it is no link. */
const char *path_link_target(Arena *arena, const char *path);

/* Appends the file's bytes, but stops one byte past the limit: the caller sees from the count that
 * the file is too large. */
const char *file_read(const char *path, size_t limit_bytes, Text *out);

/* These write the whole file or nothing, whatever happens meanwhile. file_create refuses a path
 * that exists; file_replace leaves the old content until the new is safely on disk. It writes
 * through a link, even one whose target is absent, and writes nothing if the file has these bytes.
 */
const char *file_create(const char *path, const void *bytes, size_t size_bytes);
const char *file_replace(const char *path, const void *bytes, size_t size_bytes);

/* Removes the temporary files of saves that were killed. Each save does this for its folder. */
void folder_remove_stale_temporaries(const char *folder);

typedef SLICE(const char *) Paths;

/* The folder's entries, sorted, each as FOLDER/NAME, in the arena. Hidden ones are left out. */
const char *folder_list(Arena *arena, const char *folder, Paths *out);

/* With any parents that are missing. A folder that exists is fine. */
const char *folder_create(const char *folder);

/* The folder that holds it, resolved, in the arena. */
const char *path_folder(Arena *arena, const char *path);

/* Waits until no other process holds the lock file, which it creates if need be. The lock lasts
 * until `*lock` is closed, or the process ends. */
const char *file_lock(const char *path, FILE **lock);

/* A lock that is not waited for: if someone holds it, the call works and `*lock` is NULL. Use
 * either this or file_lock on one lock file, never both. */
const char *file_try_lock(const char *path, FILE **lock);

/* A file that is already missing is fine. */
const char *file_remove(const char *path);

bool stream_is_terminal(FILE *stream);
