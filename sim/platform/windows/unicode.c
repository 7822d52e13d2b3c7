#include "platform/windows/unicode.h"

#include <windows.h>

/* These prefixes lift the limit on a path's length. The second stands for the \\ of \\host\share.
 */
#define LONG_PREFIX "\\\\?\\"
#define LONG_NETWORK_PREFIX "\\\\?\\UNC\\"

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13 /* the limit for a folder leaves room for a short name */
};

wchar_t *utf16_from_utf8(Arena *arena, const char *text, size_t size_bytes) {
    wchar_t *wide = arena_new(arena, (size_bytes + 1) * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, (int)size_bytes, wide, (int)size_bytes);
    return wide;
}

char *utf8_from_utf16(Arena *arena, const wchar_t *text) {
    const size_t room_bytes = 3 * wcslen(text) + 1;
    char *narrow = arena_new(arena, room_bytes);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, (int)room_bytes, NULL, NULL);
    return narrow;
}

const wchar_t *path_for_windows(Arena *arena, const char *path) {
    const wchar_t *given = utf16_from_utf8(arena, path, strlen(path));
    const DWORD length = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *wide = arena_new(arena, (length + 1) * sizeof *wide);
    if (GetFullPathNameW(given, length, wide, NULL) == 0) {
        return given;
    }
    const char *full = utf8_from_utf16(arena, wide);
    if (length <= LONGEST_PLAIN_PATH || starts_with(full, LONG_PREFIX)) {
        return wide;
    }
    full = starts_with(full, "\\\\") ? arena_format(arena, LONG_NETWORK_PREFIX "%s", full + 2)
                                     : arena_format(arena, LONG_PREFIX "%s", full);
    return utf16_from_utf8(arena, full, strlen(full));
}

char *path_from_windows(Arena *arena, const wchar_t *path) {
    char *text = utf8_from_utf16(arena, path);
    if (starts_with(text, LONG_NETWORK_PREFIX)) {
        text = arena_format(arena, "//%s", text + strlen(LONG_NETWORK_PREFIX));
    } else if (starts_with(text, LONG_PREFIX)) {
        text += strlen(LONG_PREFIX);
    }
    for (char *next = text; (next = strchr(next, '\\'));) {
        *next = '/';
    }
    return text;
}
