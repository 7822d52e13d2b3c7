#include "gfx/fonts.h"

#include <SDL_ttf.h>
#include <string.h>

#include "base/arena.h"
#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text/utf8.h"
#include "platform/system_font.h"

enum {
    PIECE_LIMIT_BYTES = 24,
    CACHE_LIMIT_BYTES = 8 << 20,
    /* Advances are measured at this size, where rounding them to whole pixels loses nothing. */
    MEASURING_PX = 256,
};

static const char *const FILES[FACE_COUNT] = {
    [FACE_REGULAR] = "Inter-Regular.otf",
    [FACE_BOLD] = "Inter-SemiBold.otf",
    [FACE_MONO] = "JetBrainsMono-Regular.ttf",
    [FACE_MONO_BOLD] = "JetBrainsMono-Bold.ttf",
};

/* Compared and hashed as bytes: it has no padding. */
typedef struct {
    char text[PIECE_LIMIT_BYTES + 4];
    uint16_t face;
    uint16_t size_px;
} PieceKey;

typedef struct {
    PieceKey key;
    TextPiece piece;
} CachedPiece;

struct Fonts {
    ARRAY(TTF_Font *) faces; /* the bundled ones by Face, then any of the system's */
    ARRAY(CachedPiece) cached;
    HashIndex by_key;
    Arena masks;
    TextDrawer *fallback; /* may be NULL */
};

static bool add_face(Fonts *fonts, const char *path, long face_index) {
    TTF_Font *font = TTF_OpenFontIndex(path, MEASURING_PX, face_index);
    if (font) {
        TTF_SetFontHinting(font, TTF_HINTING_LIGHT_SUBPIXEL);
        array_push(&fonts->faces, font);
    }
    return font != NULL;
}

Fonts *fonts_open(const char *folder, Problems *problems) {
    if (TTF_Init() != 0) {
        problem_add(problems, "%s", TTF_GetError());
        return NULL;
    }
    Fonts *fonts = memory_new(sizeof *fonts);
    for (FontFace face = 0; face < FACE_COUNT; face++) {
        if (!add_face(fonts, arena_format(&fonts->masks, "%s/%s", folder, FILES[face]), 0)) {
            problem_add(problems, "%s", TTF_GetError());
            fonts_close(fonts);
            return NULL;
        }
    }
    return fonts;
}

static void forget(Fonts *fonts) {
    array_free(&fonts->cached);
    hash_index_free(&fonts->by_key);
    fonts->by_key.used = 0;
    arena_free(&fonts->masks);
}

void fonts_close(Fonts *fonts) {
    ARRAY_EACH (TTF_Font *, font, &fonts->faces) {
        TTF_CloseFont(*font);
    }
    array_free(&fonts->faces);
    forget(fonts);
    free(fonts);
    TTF_Quit();
}

static TTF_Font *font_with(Fonts *fonts, FontFace face, uint32_t character) {
    if (TTF_GlyphIsProvided32(fonts->faces.items[face], character)) {
        return fonts->faces.items[face];
    }
    ARRAY_EACH (TTF_Font *, font, &fonts->faces) {
        if (TTF_GlyphIsProvided32(*font, character)) {
            return *font;
        }
    }
    Text path = {0};
    long face_index = 0;
    const bool added = system_font_find(character, &path, &face_index) &&
                       add_face(fonts, text_string(&path), face_index);
    array_free(&path);
    return added ? *array_last(&fonts->faces) : fonts->faces.items[face];
}

/* Latin, Greek and Cyrillic letters, and the accents that combine with them. */
static bool is_letter(uint32_t character) {
    const uint32_t lower = character | 0x20;
    return (lower >= 'a' && lower <= 'z') ||
           (character >= 0xc0 && character < 0x530 && character != 0xd7 && character != 0xf7);
}

static size_t piece_bytes(FontFace face, const char *text, size_t size_bytes) {
    const char *end = text;
    bool joins = is_letter(utf8_next(&end)) && face < FACE_MONO;
    for (const char *next = end; joins && end < text + size_bytes;) {
        joins = is_letter(utf8_next(&next)) && next - text <= PIECE_LIMIT_BYTES;
        end = joins ? next : end;
    }
    return (size_t)SDL_min(end - text, PIECE_LIMIT_BYTES);
}

static const uint8_t *coverage_of(Arena *arena, const SDL_Surface *drawn) {
    uint8_t *coverage = arena_new(arena, (size_t)drawn->w * (size_t)drawn->h);
    uint8_t *next = coverage;
    for (int y = 0; y < drawn->h; y++) {
        const uint32_t *row = (const uint32_t *)drawn->pixels + (ptrdiff_t)y * (drawn->pitch / 4);
        for (int x = 0; x < drawn->w; x++) {
            *next++ = (uint8_t)(row[x] >> 24);
        }
    }
    return coverage;
}

void fonts_set_fallback(Fonts *fonts, TextDrawer *draw) {
    fonts->fallback = draw;
}

static TextPiece draw_with_fallback(Fonts *fonts, const PieceKey *key, bool bold) {
    const int size_px = key->size_px;
    const int size_bytes = (int)strlen(key->text);
    const int width_px = size_px * SDL_max(size_bytes, 2);
    uint8_t *mask = arena_new(&fonts->masks, (size_t)width_px * (size_t)size_px * 2);
    return (TextPiece){
        .size_bytes = (uint32_t)size_bytes,
        .advance_px = SDL_roundf(fonts->fallback(key->text, bold, size_px, mask, width_px)),
        .width_px = width_px,
        .height_px = 2 * size_px,
        .left_px = -size_px / 2,
        .top_px = size_px * 3 / 2,
        .coverage = mask,
    };
}

static TextPiece draw_piece(Fonts *fonts, const PieceKey *key) {
    const char *rest = key->text;
    const uint32_t first = utf8_next(&rest);
    TextPiece piece = {.size_bytes = (uint32_t)strlen(key->text)};
    if (first < ' ') {
        return piece;
    }
    TTF_Font *font = font_with(fonts, (FontFace)key->face, first);
    int advance = 0;
    const bool bold = key->face == FACE_BOLD || key->face == FACE_MONO_BOLD;
    if (fonts->fallback && !TTF_GlyphIsProvided32(font, first)) {
        return draw_with_fallback(fonts, key, bold);
    }
    TTF_SetFontStyle(font, bold && font != fonts->faces.items[key->face] ? TTF_STYLE_BOLD
                                                                         : TTF_STYLE_NORMAL);
    TTF_SetFontSize(font, MEASURING_PX);
    if (*rest) {
        TTF_SizeUTF8(font, key->text, &advance, NULL);
    } else {
        TTF_GlyphMetrics32(font, first, NULL, NULL, NULL, NULL, &advance);
    }
    /* Pieces are placed on whole pixels, so whole advances keep the gaps between words even. */
    const float widening = first == ' ' && key->face < FACE_MONO ? 0.4F : 0;
    piece.advance_px = SDL_roundf((float)(advance * key->size_px) / (float)MEASURING_PX + widening);

    TTF_SetFontSize(font, key->size_px);
    TTF_GlyphMetrics32(font, first, &piece.left_px, NULL, NULL, &piece.top_px, NULL);
    SDL_Surface *drawn = TTF_RenderUTF8_Blended(font, key->text, (SDL_Color){255, 255, 255, 255});
    if (drawn) {
        /* The surface starts at the pen and the ascent, unless a glyph reaches beyond them. */
        piece.left_px = SDL_min(piece.left_px, 0);
        piece.top_px = SDL_max(piece.top_px, TTF_FontAscent(font));
        piece.width_px = drawn->w;
        piece.height_px = drawn->h;
        piece.coverage = coverage_of(&fonts->masks, drawn);
        SDL_FreeSurface(drawn);
    }
    return piece;
}

TextPiece fonts_text_piece(Fonts *fonts, FontFace face, int size_px, const char *text,
                           size_t size_bytes) {
    PieceKey key = {.face = (uint16_t)face, .size_px = (uint16_t)size_px};
    const size_t length = piece_bytes(face, text, size_bytes);
    memcpy(key.text, text, length);
    HashProbe probe = {.hash = hash_bytes((uint64_t)size_px * FACE_COUNT + face, text, length)};
    while (hash_index_next(&fonts->by_key, &probe)) {
        if (memcmp(&fonts->cached.items[probe.position].key, &key, sizeof key) == 0) {
            return fonts->cached.items[probe.position].piece;
        }
    }
    if (fonts->masks.size_bytes > CACHE_LIMIT_BYTES) {
        forget(fonts);
    }
    const TextPiece piece = draw_piece(fonts, &key);
    hash_index_add(&fonts->by_key, probe.hash, fonts->cached.count);
    array_push(&fonts->cached, (CachedPiece){key, piece});
    return piece;
}
