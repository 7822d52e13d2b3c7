#include "platform/file.h"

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

#include "base/memory.h"
#include "base/min_max.h"
#include "base/random.h"
#include "platform/common/shared.h"

/* `error` is an errno, or 0. */
static bool succeeded(int error, Problems *problems) {
    return error == 0 || problem_add(problems, "%s", strerror(error));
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

const char *path_resolved(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *kept = arena_string(arena, resolved ? resolved : path);
    free(resolved);
    return kept;
}

const char *path_link_target(Arena *arena, const char *path) {
    enum {
        MAX_LINKS = 40
    }; /* as in Linux; a loop of links ends here */
    char target[PATH_MAX];
    for (int i = 0; i < MAX_LINKS; i++) {
        const ssize_t size_bytes = readlink(path, target, sizeof target);
        if (size_bytes <= 0) {
            break;
        }
        const int folder_bytes = *target == '/' ? 0 : (int)(path_name(path) - path);
        path = arena_format(arena, "%.*s%.*s", folder_bytes, path, (int)size_bytes, target);
    }
    return path;
}

bool file_read(const char *path, size_t limit_bytes, Text *out, Problems *problems) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return succeeded(errno, problems);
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
    return succeeded(error, problems);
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

bool file_create(const char *path, const void *bytes, size_t size_bytes, Problems *problems) {
    FILE *claim = fopen(path, "wbx");
    if (!claim) {
        return succeeded(errno, problems);
    }
    fclose(claim);
    const int error = write_and_rename(path, NULL, bytes, size_bytes);
    if (error) {
        unlink(path);
    }
    return succeeded(error, problems);
}

bool file_replace(const char *path, const void *bytes, size_t size_bytes, Problems *problems) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT) {
        return succeeded(errno, problems);
    }
    if (exists && !S_ISREG(old.st_mode)) {
        return problem_add(problems, "Not a regular file");
    }
    if (exists && (size_t)old.st_size == size_bytes && file_holds(path, bytes, size_bytes)) {
        return true;
    }
    if (exists && access(path, W_OK) != 0) {
        return succeeded(errno, problems);
    }
    Arena arena = {0};
    const int error =
        write_and_rename(path_link_target(&arena, path), exists ? &old : NULL, bytes, size_bytes);
    arena_free(&arena);
    return succeeded(error, problems);
}

bool folder_list(Arena *arena, const char *folder, Paths *out, Problems *problems) {
    *out = (Paths){0};
    DIR *directory = opendir(folder);
    if (!directory) {
        return succeeded(errno, problems);
    }
    ARRAY(const char *) paths = {0};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] != '.') {
            array_push(&paths, path_join(arena, folder, entry->d_name));
        }
    }
    closedir(directory);
    slice_keep(arena, out, &paths);
    array_sort(out, compare_paths);
    return true;
}

bool folder_create(const char *folder, Problems *problems) {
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
    return succeeded(error, problems);
}

bool file_rename(const char *path, const char *new_path, Problems *problems) {
    return path_kind(path) == PATH_MISSING || rename(path, new_path) == 0 ||
           succeeded(errno, problems);
}

bool file_remove(const char *path, Problems *problems) {
    return unlink(path) == 0 || errno == ENOENT || succeeded(errno, problems);
}

struct FileLock {
    int descriptor;
};

/* Returns an errno, or 0. A program that we start does not inherit the lock. */
static int open_and_lock(const char *path, int (*take)(int descriptor), FileLock **lock) {
    *lock = NULL;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    if (take(descriptor) != 0) {
        const int error = errno;
        close(descriptor);
        return error;
    }
    *lock = memory_new(sizeof **lock);
    (*lock)->descriptor = descriptor;
    return 0;
}

/* acklab 0.1.0 locks the progress file with fcntl, and a lock of flock would not exclude it. */
static int wait_for_lock(int descriptor) {
    return fcntl(descriptor, F_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
}

/* Unlike a lock of fcntl, this one also excludes the process that holds it. */
static int try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB);
}

FileLock *file_lock(const char *path, Problems *problems) {
    FileLock *lock = NULL;
    succeeded(open_and_lock(path, wait_for_lock, &lock), problems);
    return lock;
}

bool file_try_lock(const char *path, FileLock **lock, Problems *problems) {
    const int error = open_and_lock(path, try_lock, lock);
    return error == EWOULDBLOCK || succeeded(error, problems);
}

void file_unlock(FileLock *lock) {
    if (lock) {
        close(lock->descriptor);
        free(lock);
    }
}
