/* Makes an animated GIF that loops, in memory. Each frame holds only the rectangle that has
 * changed, and the pixels in it that have not changed are transparent. */
#pragma once

#include "gfx/picture.h"

typedef struct GifWriter GifWriter;

/* The caller owns the result. */
GifWriter *gif_writer_new(int width_px, int height_px, Problems *problems);

/* `writer` may be NULL. */
void gif_writer_free(GifWriter *writer);

/* `picture` is from picture_new, and has the writer's size. It shows for that many hundredths of a
 * second. A picture that equals the one before only makes that one last longer. */
bool gif_writer_add(GifWriter *writer, const SDL_Surface *picture, int duration_cs,
                    Problems *problems);

/* Call it once, after at least one picture. It replaces `out` with the bytes of the file. */
bool gif_writer_finish(GifWriter *writer, Text *out, Problems *problems);
