/* The paths and folders of platform/file.h. */
#include <ctype.h>

#include "base/random.h"
#include "platform/common/shared.h"
#include "platform/file.h"
#include "platform/windows/handles.h"
#include "platform/windows/unicode.h"

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

const char *path_name(const char *path) {
    const char *name = isalpha((unsigned char)path[0]) && path[1] == ':' ? path + 2 : path;
    for (const char *next = name; *next; next++) {
        name = is_separator(*next) ? next + 1 : name;
    }
    return name;
}

static bool read_status(const char *path, BY_HANDLE_FILE_INFORMATION *status) {
    HANDLE file = NULL;
    if (open_handle(path, 0, SHARE_ALL, OPEN_EXISTING, &file) != 0) {
        return false;
    }
    const bool known = GetFileInformationByHandle(file, status);
    CloseHandle(file);
    return known;
}

/* Those of a link itself, not of its target. */
static DWORD own_attributes(const char *path) {
    Arena arena = {0};
    const DWORD attributes = GetFileAttributesW(path_for_windows(&arena, path));
    arena_free(&arena);
    return attributes;
}

static bool is_link(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

PathKind path_kind(const char *path) {
    BY_HANDLE_FILE_INFORMATION status = {.dwFileAttributes = own_attributes(path)};
    if (status.dwFileAttributes == INVALID_FILE_ATTRIBUTES ||
        (is_link(status.dwFileAttributes) && !read_status(path, &status))) {
        return PATH_MISSING;
    }
    return status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

uint64_t file_stamp(const char *path) {
    BY_HANDLE_FILE_INFORMATION status;
    if (!read_status(path, &status)) {
        return 0;
    }
    const uint64_t when =
        hash_mix(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);
    return hash_mix(hash_mix(when, status.nFileSizeLow), status.nFileIndexLow) | 1;
}

const char *path_resolved(Arena *arena, const char *path) {
    HANDLE file = NULL;
    if (open_handle(path, 0, SHARE_ALL, OPEN_EXISTING, &file) != 0) {
        return arena_string(arena, path);
    }
    const DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *final = arena_new(arena, room * sizeof *final);
    const DWORD length = GetFinalPathNameByHandleW(file, final, room, 0);
    CloseHandle(file);
    if (length < 2 || length >= room) { /* some drives, such as RAM disks, cannot tell */
        return path_from_windows(arena, path_for_windows(arena, path));
    }
    if (final[length - 1] == L'\\' && final[length - 2] != L':') {
        final[length - 1] = L'\0';
    }
    return path_from_windows(arena, final);
}

const char *path_link_target(Arena *arena, const char *path) {
    return is_link(own_attributes(path)) ? path_resolved(arena, path) : path;
}

bool folder_list(Arena *arena, const char *folder, Paths *out, Problems *problems) {
    *out = (Paths){0};
    if (!*folder) {
        return succeeded(ERROR_PATH_NOT_FOUND, problems);
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path_for_windows(arena, path_join(arena, folder, "*")), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        const DWORD error = GetLastError(); /* the root of an empty drive has not even a "." */
        return (error == ERROR_FILE_NOT_FOUND && path_kind(folder) == PATH_FOLDER) ||
               succeeded(error, problems);
    }
    ARRAY(const char *) paths = {0};
    do {
        if (entry.cFileName[0] != L'.' && !(entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN)) {
            array_push(&paths, path_join(arena, folder, utf8_from_utf16(arena, entry.cFileName)));
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    slice_keep(arena, out, &paths);
    array_sort(out, compare_paths);
    return true;
}

/* Only the last error counts, because a drive or a host at the start can never be created. */
bool folder_create(const char *folder, Problems *problems) {
    Arena arena = {0};
    DWORD error = 0;
    const char *first = path_kind(folder) == PATH_FOLDER ? "" : folder;
    for (const char *next = first; *next; next++) {
        if (is_separator(next[1]) || next[1] == '\0') {
            const char *parent = arena_format(&arena, "%.*s", (int)(next + 1 - folder), folder);
            error = error_of(CreateDirectoryW(path_for_windows(&arena, parent), NULL));
        }
    }
    arena_free(&arena);
    return path_kind(folder) == PATH_FOLDER || succeeded(error, problems);
}
