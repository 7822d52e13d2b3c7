/* The one file that needs POSIX. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the standard's own switch */

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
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

const char *path_link_target(Arena *arena, const char *path) {
    enum {
        MOST_LINKS = 40
    }; /* as in Linux; a loop of links ends here */
    char target[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        const ssize_t size_bytes = readlink(path, target, sizeof target);
        if (size_bytes <= 0) {
            break;
        }
        const int folder_bytes = *target == '/' ? 0 : (int)(path_name(path) - path);
        path = arena_format(arena, "%.*s%.*s", folder_bytes, path, (int)size_bytes, target);
    }
    return path;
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

#define TEMPORARY_PREFIX ".acklab-"

static const char *temporary_path(Arena *arena, const char *folder, long process_id) {
    return arena_format(arena, "%s/" TEMPORARY_PREFIX "%ld.tmp", folder, process_id);
}

/* The process that writes a temporary file is in its name, and holds a lock on it. The lock also
 * shows a writer whose id means nothing here, because it runs in a container or on another host. */
static bool is_stale_temporary(const char *path, pid_t writer) {
    struct stat status;
    const bool ended = writer == getpid() || (kill(writer, 0) != 0 && errno == ESRCH);
    if (!ended || lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    const int file = open(path, O_RDONLY);
    if (file < 0) {
        return false;
    }
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const bool locked = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    return !locked;
}

void folder_remove_stale_temporaries(const char *folder) {
    DIR *directory = opendir(folder);
    if (!directory) {
        return;
    }
    Arena arena = {0};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *name = entry->d_name;
        const long writer = starts_with(name, TEMPORARY_PREFIX)
                                ? strtol(name + strlen(TEMPORARY_PREFIX), NULL, 10)
                                : 0;
        const char *path =
            writer > 0 && writer <= INT_MAX ? temporary_path(&arena, folder, writer) : NULL;
        if (path && strcmp(path_name(path), name) == 0 && is_stale_temporary(path, (pid_t)writer)) {
            unlink(path);
        }
    }
    arena_free(&arena);
    closedir(directory);
}

/* Writes a hidden file beside `path`, and gives it that name once it is on disk. It takes the
 * permissions of `old`, unless that is NULL. Returns an errno, or 0. */
static int write_and_rename(const char *path, const struct stat *old, const void *bytes,
                            size_t size_bytes) {
    Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    const char *temporary = temporary_path(&arena, folder, getpid());
    folder_remove_stale_temporaries(folder);
    FILE *file = fopen(temporary, "wbx");
    int error = file ? 0 : errno;
    if (file) {
        /* A file system that has no locks or no permissions can still hold the file. */
        fcntl(fileno(file), F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
        if (old) {
            fchmod(fileno(file), old->st_mode);
        }
        if (fwrite(bytes, 1, size_bytes, file) != size_bytes || fflush(file) != 0 ||
            fsync(fileno(file)) != 0 || rename(temporary, path) != 0) {
            error = errno;
            unlink(temporary);
        }
        fclose(file);
    }
    arena_free(&arena);
    return error;
}

const char *file_create(const char *path, const void *bytes, size_t size_bytes) {
    FILE *claim = fopen(path, "wbx");
    if (!claim) {
        return reason(errno);
    }
    fclose(claim);
    const int error = write_and_rename(path, NULL, bytes, size_bytes);
    if (error) {
        unlink(path);
    }
    return reason(error);
}

static bool file_holds(const char *path, const void *bytes, size_t size_bytes) {
    Text text = {0};
    const bool same = !file_read(path, size_bytes, &text) && text.count == size_bytes &&
                      (size_bytes == 0 || memcmp(text.items, bytes, size_bytes) == 0);
    array_free(&text);
    return same;
}

const char *file_replace(const char *path, const void *bytes, size_t size_bytes) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT) {
        return reason(errno);
    }
    if (exists && !S_ISREG(old.st_mode)) {
        return "Not a regular file";
    }
    if (exists && (size_t)old.st_size == size_bytes && file_holds(path, bytes, size_bytes)) {
        return NULL;
    }
    if (exists && access(path, W_OK) != 0) {
        return reason(errno);
    }
    Arena arena = {0};
    const int error =
        write_and_rename(path_link_target(&arena, path), exists ? &old : NULL, bytes, size_bytes);
    arena_free(&arena);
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
