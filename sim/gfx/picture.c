#include "gfx/picture.h"

#include <png.h>

SDL_Surface *picture_new(int width_px, int height_px, Problems *problems) {
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, width_px, height_px, 32, SDL_PIXELFORMAT_RGB888);
    if (!picture) {
        problem_add(problems, "%s", SDL_GetError());
    }
    return picture;
}

bool picture_encode(SDL_Surface *picture, Text *out, Problems *problems) {
    SDL_Surface *rgb = SDL_ConvertSurfaceFormat(picture, SDL_PIXELFORMAT_RGB24, 0);
    if (!rgb) {
        return problem_add(problems, "%s", SDL_GetError());
    }
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)rgb->w,
        .height = (png_uint_32)rgb->h,
        .format = PNG_FORMAT_RGB,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    png_alloc_size_t size_bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    array_reserve(out, (uint32_t)size_bytes);
    const bool written = png_image_write_to_memory(&image, out->items, &size_bytes, 0, rgb->pixels,
                                                   rgb->pitch, NULL);
    out->count = written ? (uint32_t)size_bytes : 0;
    SDL_FreeSurface(rgb);
    return written || problem_add(problems, "%s", image.message);
}
