/* The bundled fonts, and a cache of what they have drawn.
 *
 * Text is drawn in pieces. In the proportional faces a run of letters is one piece, which keeps its
 * kerning; every other character is a piece of its own, so that `->` and `3x4` are not fused into
 * ligatures and a changing counter adds nothing to the cache. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/problems.h"

typedef enum {
    FACE_REGULAR,
    FACE_BOLD,
    FACE_MONO,
    FACE_MONO_BOLD,
    FACE_COUNT,
} FontFace;

typedef struct Fonts Fonts;

/* Reads the fonts in `folder`. The caller owns the result. */
Fonts *fonts_open(const char *folder, Problems *problems);
void fonts_close(Fonts *fonts);

typedef struct {
    uint32_t size_bytes; /* of the text that it stands for */
    float advance_px;
    int width_px;
    int height_px;
    int left_px; /* from the pen to the mask */
    int top_px;  /* from the baseline up to the mask */
    const uint8_t *coverage;
} TextPiece;

/* Draws text in the system's own fonts, with the pen at (`size_px` / 2, 1.5 * `size_px`) of a mask
 * that is 2 * `size_px` high. Returns the advance in pixels. */
typedef float TextDrawer(const char *text, bool bold, int size_px, uint8_t *mask, int width_px);

/* For characters that no font file has. A browser gives a page no font files, but draws for it. */
void fonts_set_fallback(Fonts *fonts, TextDrawer *draw);

/* The first piece of `text`, which has `size_bytes` above zero. Valid until the next call. */
TextPiece fonts_text_piece(Fonts *fonts, FontFace face, int size_px, const char *text,
                           size_t size_bytes);
