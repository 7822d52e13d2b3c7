/* The one file that needs POSIX. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the standard's own switch */

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

#include "base/number.h"

static const char *reason(int error) {
    return error ? strerror(error) : NULL;
}

PathKind path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return PATH_MISSING;
    }
    return S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_FILE;
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const uint64_t when = hash_mix((uint64_t)status.st_mtime, (uint64_t)status.st_mtim.tv_nsec);
    return hash_mix(hash_mix(when, (uint64_t)status.st_size), status.st_ino) | 1;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

const char *path_resolved(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *kept = arena_string(arena, resolved ? resolved : path);
    free(resolved);
    return kept;
}

const char *file_read(const char *path, size_t limit_bytes, Text *out) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return reason(errno);
    }
    char chunk[16 * 1024];
    size_t left_bytes = limit_bytes + 1;
    size_t read_bytes = 0;
    while ((read_bytes = fread(chunk, 1, MIN(sizeof chunk, left_bytes), file)) > 0) {
        text_add_bytes(out, chunk, read_bytes);
        left_bytes -= read_bytes;
    }
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    return reason(error);
}

/* Returns an errno, or 0 once the bytes are on disk. */
static int write_durably(const char *path, const void *bytes, size_t size_bytes) {
    FILE *file = fopen(path, "wbx");
    if (!file) {
        return errno;
    }
    const bool written = fwrite(bytes, 1, size_bytes, file) == size_bytes && fflush(file) == 0 &&
                         fsync(fileno(file)) == 0;
    const int error = written ? 0 : errno;
    return fclose(file) != 0 && !error ? errno : error;
}

/* Writes a hidden draft beside `path`, and only then gives it that name. */
static int write_by_draft(const char *path, const void *bytes, size_t size_bytes) {
    Text draft = {0};
    text_add_bytes(&draft, path, (size_t)(path_name(path) - path));
    text_format(&draft, ".acklab-%ld.tmp", (long)getpid());
    unlink(draft.items); /* left by a killed process that had the same id */
    int error = write_durably(draft.items, bytes, size_bytes);
    if (!error && rename(draft.items, path) != 0) {
        error = errno;
    }
    unlink(draft.items);
    array_free(&draft);
    return error;
}

const char *file_create(const char *path, const void *bytes, size_t size_bytes) {
    FILE *claim = fopen(path, "wbx");
    if (!claim) {
        return reason(errno);
    }
    fclose(claim);
    const int error = write_by_draft(path, bytes, size_bytes);
    if (error) {
        unlink(path);
    }
    return reason(error);
}

const char *file_replace(const char *path, const void *bytes, size_t size_bytes) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return reason(write_by_draft(path, bytes, size_bytes));
    }
    if (!S_ISREG(old.st_mode)) {
        return "Not a regular file";
    }
    /* A symbolic link stays one, and the file keeps its permissions. */
    char *target = realpath(path, NULL);
    int error = target && access(target, W_OK) == 0 ? 0 : errno;
    if (target && !error && (error = write_by_draft(target, bytes, size_bytes)) == 0) {
        chmod(target, old.st_mode);
    }
    free(target);
    return reason(error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *folder_list(Arena *arena, const char *folder, Paths *out) {
    *out = (Paths){0};
    DIR *directory = opendir(folder);
    if (!directory) {
        return reason(errno);
    }
    ARRAY(const char *) paths = {0};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] != '.') {
            array_push(&paths, path_join(arena, folder, entry->d_name));
        }
    }
    closedir(directory);
    const char **sorted = arena_copy(arena, paths.items, paths.count * sizeof *sorted);
    qsort(sorted, paths.count, sizeof *sorted, compare_paths);
    *out = (Paths){sorted, paths.count};
    array_free(&paths);
    return NULL;
}

const char *folder_create(const char *folder) {
    Text parent = {0};
    int error = 0;
    for (const char *next = folder; *next && !error; next++) {
        text_add_bytes(&parent, next, 1);
        const bool whole = next[1] == '/' || next[1] == '\0';
        if (whole && mkdir(parent.items, 0777) != 0) {
            error = errno;
            error = path_kind(parent.items) == PATH_FOLDER ? 0 : error;
        }
    }
    array_free(&parent);
    return reason(error);
}

const char *path_folder(Arena *arena, const char *path) {
    return path_resolved(arena, arena_format(arena, "%.*s.", (int)(path_name(path) - path), path));
}

const char *file_lock(const char *path, FILE **lock) {
    *lock = fopen(path, "ab");
    if (!*lock) {
        return reason(errno);
    }
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    const int error = fcntl(fileno(*lock), F_SETLKW, &whole) == 0 ? 0 : errno;
    if (error) {
        fclose(*lock);
        *lock = NULL;
    }
    return reason(error);
}

const char *file_try_lock(const char *path, FILE **lock) {
    *lock = fopen(path, "abe"); /* "e": a program that we start does not inherit the lock */
    if (!*lock) {
        return reason(errno);
    }
    const int error = flock(fileno(*lock), LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (error) {
        fclose(*lock);
        *lock = NULL;
    }
    return reason(error == EWOULDBLOCK ? 0 : error);
}

const char *file_remove(const char *path) {
    return reason(unlink(path) == 0 || errno == ENOENT ? 0 : errno);
}

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}
