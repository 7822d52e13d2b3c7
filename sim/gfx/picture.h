/* Surfaces that are not a window's, and PNG files. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "base/problems.h"

/* Fit for a Canvas. The caller owns it, and releases it with SDL_FreeSurface. */
SDL_Surface *picture_new(int width_px, int height_px, Problems *problems);

/* Replaces `out` with the bytes of a PNG file. */
bool picture_encode(SDL_Surface *picture, Text *out, Problems *problems);
