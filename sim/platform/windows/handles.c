#include "platform/windows/handles.h"

#include "base/memory.h"
#include "platform/windows/unicode.h"

enum {
    RETRY_MS = 10,
    MAX_RETRIES = 300,
};

bool succeeded(DWORD error, Problems *problems) {
    if (error == 0) {
        return true;
    }
    wchar_t message[512] = {0};
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, message, COUNT_OF(message), NULL);
    while (length > 0 && wcschr(L". \r\n", message[length - 1])) {
        message[--length] = L'\0';
    }
    Arena arena = {0};
    problem_add(problems, "%s",
                length ? utf8_from_utf16(&arena, message)
                       : arena_format(&arena, "Windows error %lu", error));
    arena_free(&arena);
    return false;
}

bool wait_to_retry(uint32_t *attempts) {
    if (++*attempts > MAX_RETRIES) {
        return false;
    }
    Sleep(RETRY_MS);
    return true;
}

DWORD open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation, HANDLE *handle) {
    Arena arena = {0};
    const wchar_t *wide = path_for_windows(&arena, path);
    const DWORD flags = access ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_BACKUP_SEMANTICS;
    uint32_t attempts = 0;
    DWORD error = 0;
    do {
        *handle = CreateFileW(wide, access, sharing, NULL, creation, flags, NULL);
        error = error_of(*handle != INVALID_HANDLE_VALUE);
    } while (error == ERROR_SHARING_VIOLATION && wait_to_retry(&attempts));
    arena_free(&arena);
    return error;
}
