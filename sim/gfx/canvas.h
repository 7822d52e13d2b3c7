/* Smooth shapes on a surface, drawn by the processor. SDL's renderer has no anti-aliasing, so each
 * shape here works out how much of each edge pixel it covers. The window and `acklab render` draw
 * through this one path, and give the same pixels. */
#pragma once

#include <SDL.h>

#include "base/geometry.h"
#include "gfx/palette.h"

/* Maps logical pixels to the surface's. Save it by assignment before changing it. */
typedef struct {
    float scale;
    Point origin;
    SDL_Rect clip;
    bool hidden;     /* draws nothing: for measuring by a dry run */
    bool decorative; /* a screen reader leaves its text out */
} Viewport;

typedef struct {
    SDL_Surface *surface; /* borrowed; 32 bits a pixel, as 0xRRGGBB */
    Viewport view;
} Canvas;

Canvas canvas_on(SDL_Surface *surface, float scale);

/* What is drawn between the two calls is only measured. They nest. */
static inline bool canvas_hide(Canvas *canvas) {
    const bool was_hidden = canvas->view.hidden;
    canvas->view.hidden = true;
    return was_hidden;
}

static inline void canvas_unhide(Canvas *canvas, bool was_hidden) {
    canvas->view.hidden = was_hidden;
}

/* Narrows what may be drawn on. */
void canvas_clip(Canvas *canvas, Rect rect);

/* From now on (0, 0) is at `origin`, and lengths are multiplied by `scale`. */
void canvas_transform(Canvas *canvas, Point origin, float scale);

/* In the surface's pixels. */
SDL_Rect canvas_pixels(const Canvas *canvas, Rect rect);
bool canvas_shows(const Canvas *canvas, Rect rect);

/* Whether neither its top nor its bottom is clipped: a line of text is better left out than cut. */
bool canvas_shows_height(const Canvas *canvas, Rect rect);

void canvas_fill(Canvas *canvas, Rect rect, float radius, Color color);

/* The stroke lies inside the rectangle. */
void canvas_stroke(Canvas *canvas, Rect rect, float radius, float width, Color color);
void canvas_dashed(Canvas *canvas, Rect rect, float radius, Color color);

void canvas_line(Canvas *canvas, Point from, Point to, float width, Color color);

/* `dash` is the length of each dash and of each gap; 0 draws it solid. */
void canvas_curve(Canvas *canvas, Curve curve, float width, float dash, Color color);

/* Clockwise from the top, between two shares of a whole turn. */
void canvas_arc(Canvas *canvas, Point centre, float radius, float from, float to, float width,
                Color color);
void canvas_triangle(Canvas *canvas, Point a, Point b, Point c, Color color);

/* Paints through a mask of one byte a pixel, placed in the surface's pixels. */
void canvas_mask(Canvas *canvas, const uint8_t *coverage, SDL_Rect place, Color color);
