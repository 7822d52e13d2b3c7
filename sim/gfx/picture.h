/* Surfaces that are not a window's, and PNG files. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "base/text.h"

/* Fit for a Canvas. The caller owns it, and releases it with SDL_FreeSurface. NULL on failure. */
SDL_Surface *picture_new(int width_px, int height_px);

/* Replaces `out` with the bytes of a PNG file. False on failure, with the reason in SDL_GetError().
 */
bool picture_encode(SDL_Surface *picture, Text *out);
