/* Windows has no simple way to ask which font file has a character. So this tries the fonts that
 * Windows 10 and 11 use for their own text. */
#include "platform/system_font.h"

#include <SDL_ttf.h>
#include <windows.h>

#include "base/memory.h"
#include "platform/windows/unicode.h"

static const char *const FILES[] = {
    "segoeui.ttf",                  /* Arabic, Hebrew and more */
    "msyh.ttc",     "simsun.ttc",   /* Chinese, with the Japanese kana */
    "YuGothM.ttc",  "msgothic.ttc", /* Japanese */
    "malgun.ttf",                   /* Korean */
    "Nirmala.ttf",  "Nirmala.ttc",  /* the scripts of India */
    "LeelawUI.ttf",                 /* Thai */
    "seguisym.ttf",                 /* symbols */
};

/* Chinese and Japanese share characters, but draw some of them differently. */
static const char *font_of_language(void) {
    const LANGID language = GetUserDefaultUILanguage();
    const bool traditional = PRIMARYLANGID(language) == LANG_CHINESE &&
                             SUBLANGID(language) != SUBLANG_CHINESE_SIMPLIFIED;
    return PRIMARYLANGID(language) == LANG_JAPANESE ? "YuGothM.ttc"
           : traditional                            ? "msjh.ttc"
                                                    : NULL;
}

static bool try_font(const char *file, uint32_t character, Text *path) {
    wchar_t folder[MAX_PATH] = {0};
    GetWindowsDirectoryW(folder, MAX_PATH);
    Arena arena = {0};
    const char *tried =
        arena_format(&arena, "%s/Fonts/%s", path_from_windows(&arena, folder), file);
    TTF_Font *font = TTF_OpenFont(tried, 16);
    const bool found = font && TTF_GlyphIsProvided32(font, character);
    if (found) {
        text_add(path, tried);
    }
    TTF_CloseFont(font);
    arena_free(&arena);
    return found;
}

bool system_font_find(uint32_t character, Text *path, long *face_index) {
    *face_index = 0;
    bool found = font_of_language() && try_font(font_of_language(), character, path);
    for (size_t i = 0; i < COUNT_OF(FILES) && !found; i++) {
        found = try_font(FILES[i], character, path);
    }
    return found;
}
