#include "platform/system_font.h"

#ifdef HAVE_FONTCONFIG

#include <fontconfig/fontconfig.h>

static FcPattern *best_match(uint32_t character) {
    FcCharSet *wanted = FcCharSetCreate();
    FcCharSetAddChar(wanted, character);
    FcPattern *pattern = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, "sans-serif", FC_CHARSET,
                                        FcTypeCharSet, wanted, FC_COLOR, FcTypeBool, FcFalse, NULL);
    FcConfigSubstitute(NULL, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *match = FcFontMatch(NULL, pattern, &result);
    FcPatternDestroy(pattern);
    FcCharSetDestroy(wanted);
    return match;
}

bool system_font_find(uint32_t character, Text *path, long *face_index) {
    FcPattern *match = best_match(character);
    FcCharSet *has = NULL;
    FcChar8 *file = NULL;
    int index = 0;
    const bool found = match && FcPatternGetCharSet(match, FC_CHARSET, 0, &has) == FcResultMatch &&
                       FcCharSetHasChar(has, character) &&
                       FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch &&
                       FcPatternGetInteger(match, FC_INDEX, 0, &index) == FcResultMatch;
    if (found) {
        text_add(path, (const char *)file);
        *face_index = index;
    }
    if (match) {
        FcPatternDestroy(match);
    }
    return found;
}

#else

bool system_font_find(uint32_t character, Text *path, long *face_index) {
    (void)character, (void)path, (void)face_index;
    return false;
}

#endif
