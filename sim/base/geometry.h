/* Points, rectangles and curves, in logical pixels with y pointing down. */
#pragma once

#include <stdbool.h>

typedef struct {
    float x;
    float y;
} Point;

typedef struct {
    float x;
    float y;
    float w;
    float h;
} Rect;

/* A cubic Bézier curve. */
typedef struct {
    Point from;
    Point leave;
    Point enter;
    Point to;
} Curve;

static inline float lerp(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float rect_right(Rect rect) {
    return rect.x + rect.w;
}

static inline float rect_bottom(Rect rect) {
    return rect.y + rect.h;
}

static inline Point rect_centre(Rect rect) {
    return (Point){rect.x + rect.w / 2, rect.y + rect.h / 2};
}

static inline Rect rect_around(Point centre, float w, float h) {
    return (Rect){centre.x - w / 2, centre.y - h / 2, w, h};
}

static inline Rect rect_inset(Rect rect, float x, float y) {
    return (Rect){rect.x + x, rect.y + y, rect.w - 2 * x, rect.h - 2 * y};
}

/* If the rectangles do not overlap, the result has a width or a height of 0. */
Rect rect_overlap(Rect a, Rect b);
Rect rect_union(Rect a, Rect b);
Rect rect_lerp(Rect from, Rect to, float share);

/* These take a strip off one side of `rect`, and return it. A layout is a series of cuts. */
Rect cut_left(Rect *rect, float w);
Rect cut_right(Rect *rect, float w);
Rect cut_top(Rect *rect, float h);
Rect cut_bottom(Rect *rect, float h);

Curve curve_straight(Point from, Point to);

/* An S-shaped curve that is horizontal at both ends. */
Curve curve_between(Point from, Point to);
Point curve_at(Curve curve, float share);
