#include "base/geometry.h"

#include "base/min_max.h"

Rect rect_overlap(Rect a, Rect b) {
    const float x = MAX(a.x, b.x);
    const float y = MAX(a.y, b.y);
    const float w = MIN(rect_right(a), rect_right(b)) - x;
    const float h = MIN(rect_bottom(a), rect_bottom(b)) - y;
    return (Rect){x, y, MAX(w, 0), MAX(h, 0)};
}

Rect rect_union(Rect a, Rect b) {
    const Point corner = {MIN(a.x, b.x), MIN(a.y, b.y)};
    return (Rect){corner.x, corner.y, MAX(rect_right(a), rect_right(b)) - corner.x,
                  MAX(rect_bottom(a), rect_bottom(b)) - corner.y};
}

Rect rect_lerp(Rect from, Rect to, float share) {
    return (Rect){lerp(from.x, to.x, share), lerp(from.y, to.y, share), lerp(from.w, to.w, share),
                  lerp(from.h, to.h, share)};
}

Rect cut_left(Rect *rect, float w) {
    const Rect strip = {rect->x, rect->y, CLAMP(rect->w, 0, w), rect->h};
    rect->x += strip.w;
    rect->w -= strip.w;
    return strip;
}

Rect cut_right(Rect *rect, float w) {
    w = CLAMP(rect->w, 0, w);
    rect->w -= w;
    return (Rect){rect_right(*rect), rect->y, w, rect->h};
}

Rect cut_top(Rect *rect, float h) {
    const Rect strip = {rect->x, rect->y, rect->w, CLAMP(rect->h, 0, h)};
    rect->y += strip.h;
    rect->h -= strip.h;
    return strip;
}

Rect cut_bottom(Rect *rect, float h) {
    h = CLAMP(rect->h, 0, h);
    rect->h -= h;
    return (Rect){rect->x, rect_bottom(*rect), rect->w, h};
}

Curve curve_straight(Point from, Point to) {
    const Point third = {(to.x - from.x) / 3, (to.y - from.y) / 3};
    return (Curve){
        from, {from.x + third.x, from.y + third.y}, {to.x - third.x, to.y - third.y}, to};
}

Curve curve_between(Point from, Point to) {
    const float middle = (from.x + to.x) / 2;
    return (Curve){from, {middle, from.y}, {middle, to.y}, to};
}

static Point between(Point from, Point to, float share) {
    return (Point){lerp(from.x, to.x, share), lerp(from.y, to.y, share)};
}

Point curve_at(Curve curve, float share) {
    const Point middle = between(curve.leave, curve.enter, share);
    return between(between(between(curve.from, curve.leave, share), middle, share),
                   between(middle, between(curve.enter, curve.to, share), share), share);
}
