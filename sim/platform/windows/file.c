/* Reading, saving and locking, of platform/file.h. */
#include "platform/file.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "platform/common/shared.h"
#include "platform/windows/handles.h"
#include "platform/windows/unicode.h"

bool file_read(const char *path, size_t limit_bytes, Text *out, Problems *problems) {
    if (path_kind(path) == PATH_FOLDER) {
        return problem_add(problems, "Is a directory"); /* Windows would say "Access is denied" */
    }
    HANDLE file = NULL;
    DWORD error = open_handle(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, &file);
    if (error) {
        return succeeded(error, problems);
    }
    char chunk[16 * 1024];
    size_t left_bytes = limit_bytes + 1;
    DWORD read_bytes = 0;
    do {
        const DWORD wanted_bytes = (DWORD)MIN(sizeof chunk, left_bytes);
        error = error_of(ReadFile(file, chunk, wanted_bytes, &read_bytes, NULL));
        text_add_bytes(out, chunk, read_bytes);
        left_bytes -= read_bytes;
    } while (!error && read_bytes > 0 && left_bytes > 0);
    CloseHandle(file);
    return error == ERROR_BROKEN_PIPE || succeeded(error, problems); /* that is a pipe's end */
}

/* Returns an error, or 0. Windows says "access denied" while someone has the old file open. */
static DWORD move_file(const char *path, const char *new_path, DWORD flags) {
    Arena arena = {0};
    const wchar_t *from = path_for_windows(&arena, path);
    const wchar_t *to = path_for_windows(&arena, new_path);
    uint32_t attempts = 0;
    DWORD error = 0;
    do {
        error = error_of(MoveFileExW(from, to, flags | MOVEFILE_WRITE_THROUGH));
    } while ((error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION) &&
             wait_to_retry(&attempts));
    arena_free(&arena);
    return error;
}

bool file_rename(const char *path, const char *new_path, Problems *problems) {
    return path_kind(path) == PATH_MISSING ||
           succeeded(move_file(path, new_path, MOVEFILE_REPLACE_EXISTING), problems);
}

bool file_remove(const char *path, Problems *problems) {
    Arena arena = {0};
    const wchar_t *wide = path_for_windows(&arena, path);
    uint32_t attempts = 0;
    DWORD error = 0;
    do {
        error = error_of(DeleteFileW(wide));
    } while (error == ERROR_SHARING_VIOLATION && wait_to_retry(&attempts));
    arena_free(&arena);
    return is_missing(error) || succeeded(error, problems);
}

/* A writer keeps its temporary file open until it has its final name. So a temporary file that can
 * be opened with no sharing has no writer, on any host. */
void folder_remove_stale_temporaries(const char *folder) {
    Arena arena = {0};
    const char *pattern = path_join(&arena, folder, TEMPORARY_PREFIX "*.tmp");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path_for_windows(&arena, pattern), &entry);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        const char *name = utf8_from_utf16(&arena, entry.cFileName);
        const long writer = starts_with(name, TEMPORARY_PREFIX)
                                ? strtol(name + strlen(TEMPORARY_PREFIX), NULL, 10)
                                : 0;
        const char *path = temporary_path(&arena, folder, writer);
        HANDLE file =
            writer > 0 && strcmp(path_name(path), name) == 0
                ? CreateFileW(path_for_windows(&arena, path), GENERIC_READ | DELETE, 0, NULL,
                              OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, NULL)
                : INVALID_HANDLE_VALUE;
        if (file != INVALID_HANDLE_VALUE) {
            CloseHandle(file);
        }
    }
    if (search != INVALID_HANDLE_VALUE) {
        FindClose(search);
    }
    arena_free(&arena);
}

/* Writes a file beside `path`, and gives it that name once it is on disk. `flags` are those of
 * MoveFileExW. Returns an error, or 0. */
static DWORD write_and_rename(const char *path, DWORD flags, const void *bytes, size_t size_bytes) {
    Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    const char *temporary = temporary_path(&arena, folder, (long)GetCurrentProcessId());
    folder_remove_stale_temporaries(folder);
    HANDLE file = NULL;
    DWORD error = open_handle(temporary, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                              CREATE_NEW, &file);
    if (!error) {
        DWORD written_bytes = 0;
        error = error_of(WriteFile(file, bytes, (DWORD)size_bytes, &written_bytes, NULL) &&
                         FlushFileBuffers(file));
        if (!error) {
            error =
                written_bytes < size_bytes ? ERROR_DISK_FULL : move_file(temporary, path, flags);
        }
        CloseHandle(file);
        if (error) {
            file_remove(temporary, NULL);
        }
    }
    arena_free(&arena);
    return error;
}

bool file_create(const char *path, const void *bytes, size_t size_bytes, Problems *problems) {
    const bool exists = path_kind(path) != PATH_MISSING;
    return succeeded(exists ? ERROR_FILE_EXISTS : write_and_rename(path, 0, bytes, size_bytes),
                     problems);
}

/* Names such as NUL and CON are devices, in every folder. */
static bool is_regular_file(const char *path) {
    HANDLE file = NULL;
    if (open_handle(path, 0, SHARE_ALL, OPEN_EXISTING, &file) != 0) {
        return false;
    }
    const bool on_disk = GetFileType(file) == FILE_TYPE_DISK;
    CloseHandle(file);
    return on_disk && path_kind(path) == PATH_FILE;
}

bool file_replace(const char *path, const void *bytes, size_t size_bytes, Problems *problems) {
    Arena arena = {0};
    const DWORD attributes = GetFileAttributesW(path_for_windows(&arena, path));
    const bool exists = attributes != INVALID_FILE_ATTRIBUTES;
    bool saved = true;
    if (exists && !is_regular_file(path)) {
        saved = problem_add(problems, "Not a regular file");
    } else if (!exists || !file_holds(path, bytes, size_bytes)) {
        saved = succeeded(exists && (attributes & FILE_ATTRIBUTE_READONLY)
                              ? ERROR_ACCESS_DENIED
                              : write_and_rename(path_link_target(&arena, path),
                                                 MOVEFILE_REPLACE_EXISTING, bytes, size_bytes),
                          problems);
    }
    arena_free(&arena);
    return saved;
}

struct FileLock {
    HANDLE file;
};

/* Returns an error, or 0. A lock belongs to its handle, so it also excludes this process. */
static DWORD open_and_lock(const char *path, DWORD flags, FileLock **lock) {
    *lock = NULL;
    HANDLE file = NULL;
    DWORD error = open_handle(path, GENERIC_WRITE, SHARE_ALL, OPEN_ALWAYS, &file);
    if (error) {
        return error;
    }
    error = error_of(LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | flags, 0, 1, 0, &(OVERLAPPED){0}));
    if (error) {
        CloseHandle(file);
        return error;
    }
    *lock = memory_new(sizeof **lock);
    (*lock)->file = file;
    return 0;
}

FileLock *file_lock(const char *path, Problems *problems) {
    FileLock *lock = NULL;
    succeeded(open_and_lock(path, 0, &lock), problems);
    return lock;
}

bool file_try_lock(const char *path, FileLock **lock, Problems *problems) {
    const DWORD error = open_and_lock(path, LOCKFILE_FAIL_IMMEDIATELY, lock);
    return error == ERROR_LOCK_VIOLATION || succeeded(error, problems);
}

/* Closing the handle would release the lock too, but Windows may do that late. */
void file_unlock(FileLock *lock) {
    if (lock) {
        UnlockFile(lock->file, 0, 0, 1, 0);
        CloseHandle(lock->file);
        free(lock);
    }
}
