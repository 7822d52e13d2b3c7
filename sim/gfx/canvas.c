#include "gfx/canvas.h"

#include <math.h>

#include "base/min_max.h"

#define TURN 6.2831853F

/* A line is drawn in pieces about this long, so that few of the pixels tested lie off it. */
#define PIECE_PX 10.0F

Canvas canvas_on(SDL_Surface *surface, float scale) {
    return (Canvas){surface, {.scale = scale, .clip = {0, 0, surface->w, surface->h}}};
}

static Point to_surface(const Canvas *canvas, Point point) {
    const Viewport *view = &canvas->view;
    return (Point){view->origin.x + point.x * view->scale, view->origin.y + point.y * view->scale};
}

/* Far enough off any surface, and still an int. */
static int whole(float pixels) {
    return (int)lroundf(CLAMP(pixels, -1e7F, 1e7F));
}

SDL_Rect canvas_pixels(const Canvas *canvas, Rect rect) {
    const Point first = to_surface(canvas, (Point){rect.x, rect.y});
    const Point last = to_surface(canvas, (Point){rect_right(rect), rect_bottom(rect)});
    const int x = whole(first.x);
    const int y = whole(first.y);
    return (SDL_Rect){x, y, whole(last.x) - x, whole(last.y) - y};
}

/* Narrows `box` to what may be drawn on; false if nothing is left. */
static bool clipped(const Canvas *canvas, SDL_Rect *box) {
    const SDL_Rect wanted = *box;
    return !canvas->view.hidden && SDL_IntersectRect(&wanted, &canvas->view.clip, box);
}

bool canvas_shows_height(const Canvas *canvas, Rect rect) {
    const SDL_Rect box = canvas_pixels(canvas, rect);
    const SDL_Rect clip = canvas->view.clip;
    return box.y >= clip.y && box.y + box.h <= clip.y + clip.h;
}

bool canvas_shows(const Canvas *canvas, Rect rect) {
    SDL_Rect box = canvas_pixels(canvas, rect);
    return clipped(canvas, &box);
}

void canvas_clip(Canvas *canvas, Rect rect) {
    SDL_Rect box = canvas_pixels(canvas, rect);
    canvas->view.clip = clipped(canvas, &box) ? box : (SDL_Rect){0};
}

void canvas_transform(Canvas *canvas, Point origin, float scale) {
    const Point at = to_surface(canvas, origin);
    canvas->view.origin = (Point){roundf(at.x), roundf(at.y)};
    canvas->view.scale *= scale;
}

static uint32_t *pixel_at(const Canvas *canvas, int x, int y) {
    return (uint32_t *)canvas->surface->pixels + (ptrdiff_t)y * (canvas->surface->pitch / 4) + x;
}

static uint32_t packed(Color color) {
    return 0xff000000U | (uint32_t)color.r << 16 | (uint32_t)color.g << 8 | color.b;
}

/* Red and blue share one multiplication. `coverage` is 0 to 255. */
static void blend(uint32_t *pixel, Color color, uint32_t coverage) {
    const uint32_t over = ((coverage + 1) * (color.a + 1U)) >> 8;
    const uint32_t under = 256 - over;
    const uint32_t paint = packed(color);
    const uint32_t red_blue = (paint & 0xff00ffU) * over + (*pixel & 0xff00ffU) * under;
    const uint32_t green = (paint & 0xff00U) * over + (*pixel & 0xff00U) * under;
    *pixel = 0xff000000U | (red_blue >> 8 & 0xff00ffU) | (green >> 8 & 0xff00U);
}

/* `depth_px` is how far the pixel's centre lies inside the shape. */
static void cover(Canvas *canvas, int x, int y, float depth_px, Color color) {
    if (depth_px > -0.5F) {
        blend(pixel_at(canvas, x, y), color, (uint32_t)(MIN(depth_px + 0.5F, 1) * 255));
    }
}

static void fill_box(Canvas *canvas, SDL_Rect box, Color color) {
    if (!clipped(canvas, &box)) {
        return;
    }
    if (color.a == 0xff) {
        SDL_FillRect(canvas->surface, &box, packed(color));
        return;
    }
    for (int y = box.y; y < box.y + box.h; y++) {
        uint32_t *row = pixel_at(canvas, box.x, y);
        for (int x = 0; x < box.w; x++) {
            blend(&row[x], color, 0xff);
        }
    }
}

static float length(float x, float y) {
    return sqrtf(x * x + y * y);
}

/* The part of a ring, `width_px` thick, that lies in `box`. */
static void fill_corner(Canvas *canvas, SDL_Rect box, SDL_Point centre, int width_px, Color color) {
    const float radius = (float)box.w;
    const float hole = width_px < box.w ? radius - (float)width_px : -1;
    if (!clipped(canvas, &box)) {
        return;
    }
    for (int y = box.y; y < box.y + box.h; y++) {
        for (int x = box.x; x < box.x + box.w; x++) {
            const float out = length((float)(x - centre.x) + 0.5F, (float)(y - centre.y) + 0.5F);
            cover(canvas, x, y, MIN(radius - out, out - hole), color);
        }
    }
}

/* Draws the four corners, and returns their radius in pixels. */
static int fill_corners(Canvas *canvas, SDL_Rect box, float radius, int width_px, Color color) {
    const int r = MIN(whole(radius * canvas->view.scale), MIN(box.w, box.h) / 2);
    for (int corner = 0; corner < 4; corner++) {
        const bool right = corner & 1;
        const bool low = corner & 2;
        const SDL_Point centre = {box.x + (right ? box.w - r : r), box.y + (low ? box.h - r : r)};
        const SDL_Rect square = {centre.x - (right ? 0 : r), centre.y - (low ? 0 : r), r, r};
        fill_corner(canvas, square, centre, width_px, color);
    }
    return r;
}

void canvas_fill(Canvas *canvas, Rect rect, float radius, Color color) {
    if (!canvas_shows(canvas, rect)) {
        return;
    }
    const SDL_Rect box = canvas_pixels(canvas, rect);
    const int r = fill_corners(canvas, box, radius, box.w, color);
    fill_box(canvas, (SDL_Rect){box.x + r, box.y, box.w - 2 * r, r}, color);
    fill_box(canvas, (SDL_Rect){box.x, box.y + r, box.w, box.h - 2 * r}, color);
    fill_box(canvas, (SDL_Rect){box.x + r, box.y + box.h - r, box.w - 2 * r, r}, color);
}

/* With a `dash_px` of 0, the sides are solid. */
static void outline(Canvas *canvas, Rect rect, float radius, float width, int dash_px,
                    Color color) {
    if (!canvas_shows(canvas, rect)) {
        return;
    }
    const SDL_Rect box = canvas_pixels(canvas, rect);
    const int thick = MAX(1, whole(width * canvas->view.scale));
    const int r = fill_corners(canvas, box, radius, thick, color);
    const int dash = dash_px ? dash_px : MAX(box.w, box.h);
    for (int x = r + dash_px; x < box.w - r; x += 2 * dash) {
        const int run = MIN(dash, box.w - r - x);
        fill_box(canvas, (SDL_Rect){box.x + x, box.y, run, thick}, color);
        fill_box(canvas, (SDL_Rect){box.x + x, box.y + box.h - thick, run, thick}, color);
    }
    for (int y = r + dash_px; y < box.h - r; y += 2 * dash) {
        const int run = MIN(dash, box.h - r - y);
        fill_box(canvas, (SDL_Rect){box.x, box.y + y, thick, run}, color);
        fill_box(canvas, (SDL_Rect){box.x + box.w - thick, box.y + y, thick, run}, color);
    }
}

void canvas_stroke(Canvas *canvas, Rect rect, float radius, float width, Color color) {
    outline(canvas, rect, radius, width, 0, color);
}

void canvas_dashed(Canvas *canvas, Rect rect, float radius, Color color) {
    outline(canvas, rect, radius, 1, MAX(2, whole(4 * canvas->view.scale)), color);
}

/* The pixels within `margin_px` of the points, which are the surface's. */
static SDL_Rect bounds(const Point *points, int count, float margin_px) {
    Point low = points[0];
    Point high = points[0];
    for (int i = 1; i < count; i++) {
        low = (Point){MIN(low.x, points[i].x), MIN(low.y, points[i].y)};
        high = (Point){MAX(high.x, points[i].x), MAX(high.y, points[i].y)};
    }
    const int x = whole(low.x - margin_px) - 1;
    const int y = whole(low.y - margin_px) - 1;
    return (SDL_Rect){x, y, whole(high.x + margin_px) + 1 - x, whole(high.y + margin_px) + 1 - y};
}

/* A short line with round ends. */
static void segment(Canvas *canvas, Point from, Point to, float width, Color color) {
    const Point ends[] = {to_surface(canvas, from), to_surface(canvas, to)};
    const float radius = width * canvas->view.scale / 2;
    SDL_Rect box = bounds(ends, 2, radius);
    if (!clipped(canvas, &box)) {
        return;
    }
    const Point along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    const float square = MAX(along.x * along.x + along.y * along.y, 1e-6F);
    for (int y = box.y; y < box.y + box.h; y++) {
        for (int x = box.x; x < box.x + box.w; x++) {
            const Point at = {(float)x + 0.5F - ends[0].x, (float)y + 0.5F - ends[0].y};
            const float share = CLAMP((at.x * along.x + at.y * along.y) / square, 0, 1);
            const float off = length(at.x - along.x * share, at.y - along.y * share);
            cover(canvas, x, y, radius - off, color);
        }
    }
}

void canvas_curve(Canvas *canvas, Curve curve, float width, float dash, Color color) {
    const float y = curve.from.y;
    if (dash <= 0 && curve.leave.y == y && curve.enter.y == y && curve.to.y == y) {
        segment(canvas, curve.from, curve.to, width, color); /* pieces would show their joints */
        return;
    }
    const Point hull[] = {to_surface(canvas, curve.from), to_surface(canvas, curve.leave),
                          to_surface(canvas, curve.enter), to_surface(canvas, curve.to)};
    SDL_Rect box = bounds(hull, 4, width * canvas->view.scale);
    const float span_px = length((float)box.w, (float)box.h);
    if (!clipped(canvas, &box)) {
        return;
    }
    const float piece_px = dash > 0 ? dash * canvas->view.scale : PIECE_PX;
    const int pieces = CLAMP(whole(span_px / piece_px), 4, 400) | 1;
    const int stride = dash > 0 ? 2 : 1;
    for (int i = 0; i < pieces; i += stride) {
        const float shorten = dash > 0 ? 0.3F : 0; /* the round ends lengthen a dash */
        segment(canvas, curve_at(curve, (float)i / (float)pieces),
                curve_at(curve, ((float)i + 1 - shorten) / (float)pieces), width, color);
    }
}

void canvas_line(Canvas *canvas, Point from, Point to, float width, Color color) {
    const float shorter_px = MIN(fabsf(to.x - from.x), fabsf(to.y - from.y)) * canvas->view.scale;
    if (shorter_px < 2 * PIECE_PX) {
        segment(canvas, from, to, width, color);
    } else {
        canvas_curve(canvas, (Curve){from, from, to, to}, width, 0, color);
    }
}

static Point on_circle(Point centre, float radius, float share) {
    return (Point){centre.x + radius * sinf(share * TURN), centre.y - radius * cosf(share * TURN)};
}

void canvas_arc(Canvas *canvas, Point centre, float radius, float from, float to, float width,
                Color color) {
    const int pieces = 1 + whole((to - from) * 28);
    for (int i = 0; i < pieces; i++) {
        segment(canvas, on_circle(centre, radius, lerp(from, to, (float)i / (float)pieces)),
                on_circle(centre, radius, lerp(from, to, (float)(i + 1) / (float)pieces)), width,
                color);
    }
}

/* How far `point` lies to the right of the line from `from` to `to`. */
static float side(Point from, Point to, Point point) {
    const Point along = {to.x - from.x, to.y - from.y};
    return (along.x * (point.y - from.y) - along.y * (point.x - from.x)) /
           MAX(length(along.x, along.y), 1e-6F);
}

void canvas_triangle(Canvas *canvas, Point a, Point b, Point c, Color color) {
    const bool clockwise = side(a, b, c) > 0;
    const Point corners[] = {to_surface(canvas, a), to_surface(canvas, clockwise ? b : c),
                             to_surface(canvas, clockwise ? c : b)};
    SDL_Rect box = bounds(corners, 3, 0);
    if (!clipped(canvas, &box)) {
        return;
    }
    for (int y = box.y; y < box.y + box.h; y++) {
        for (int x = box.x; x < box.x + box.w; x++) {
            const Point at = {(float)x + 0.5F, (float)y + 0.5F};
            float depth_px = 1;
            for (int i = 0; i < 3; i++) {
                depth_px = fminf(depth_px, side(corners[i], corners[(i + 1) % 3], at));
            }
            cover(canvas, x, y, depth_px, color);
        }
    }
}

void canvas_mask(Canvas *canvas, const uint8_t *coverage, SDL_Rect place, Color color) {
    SDL_Rect box = place;
    if (!clipped(canvas, &box)) {
        return;
    }
    for (int y = box.y; y < box.y + box.h; y++) {
        const uint8_t *mask = coverage + (ptrdiff_t)(y - place.y) * place.w + (box.x - place.x);
        uint32_t *row = pixel_at(canvas, box.x, y);
        for (int x = 0; x < box.w; x++) {
            if (mask[x]) {
                blend(&row[x], color, mask[x]);
            }
        }
    }
}
