#include "platform/folders.h"

#include "platform/file.h"
#include "platform/windows/unicode.h"

const char *home_folder(void) {
    static Arena kept; /* until the process ends */
    static const char *home;
    const wchar_t *profile = _wgetenv(L"USERPROFILE");
    if (!home && profile) {
        home = path_from_windows(&kept, profile);
    }
    return home;
}

const char *data_folder(Arena *arena) {
    const wchar_t *data = _wgetenv(L"APPDATA");
    return path_join(arena, data && *data ? path_from_windows(arena, data) : ".", "acklab");
}
