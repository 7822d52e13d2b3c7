#include "scene/layout/wire_curves.h"

#include <math.h>

#include "base/min_max.h"

#define LONG_WIRE 200.0F

enum {
    MAX_LONG_DEAD_LETTERS = 4
};

/* The point on one side of `card` that is nearest to the height `y`, clear of the corners. */
static Point port(Rect card, bool right, float y) {
    const float clear = MIN(22, card.h / 2);
    return (Point){right ? rect_right(card) : card.x,
                   CLAMP(y, card.y + clear, rect_bottom(card) - clear)};
}

/* Out of the left side of one card and into the left side of another in the same column. */
static Curve loop_between(Rect from, Rect to) {
    const float below = from.y < to.y ? 1 : -1;
    const Point start = port(from, false, rect_centre(from).y + below * from.h / 3);
    const Point end = port(to, false, rect_centre(to).y - below * to.h / 3);
    return (Curve){start, {start.x - 20, start.y}, {end.x - 20, end.y}, end};
}

/* Straight from a card to the next. Wires up and down keep apart. */
static Curve across_gap(Rect from, Rect to) {
    const bool down = from.y < to.y;
    const float x = from.x + from.w * (down ? 0.45F : 0.55F);
    const Point start = {x, down ? rect_bottom(from) : from.y};
    const Point end = {x, down ? to.y : rect_bottom(to)};
    return (Curve){start, start, start, end};
}

/* Out of a queue's left side and onto the top or bottom of an exchange, clear of its bindings. */
static Curve onto_end(Rect from, Rect to) {
    const bool down = from.y + 60 < to.y;
    const Point end = {rect_right(to) - 24, down ? to.y : rect_bottom(to)};
    const Point start = port(from, false, end.y + (down ? -38.0F : 38.0F));
    const Point bend = {end.x, start.y};
    return (Curve){start, bend, bend, end};
}

/* Whether another exchange stands between the ends of the curve. */
static bool passes_an_exchange(const Layout *layout, Curve curve, Rect target) {
    const float top = MIN(curve.from.y, curve.to.y);
    const float bottom = MAX(curve.from.y, curve.to.y);
    for (uint32_t i = 0; i < layout->first_queue.index; i++) {
        const Rect card = layout->nodes.items[i].rect;
        if (card.x == target.x && card.y != target.y && card.y < bottom &&
            rect_bottom(card) > top) {
            return true;
        }
    }
    return false;
}

/* Out of a queue's left side, along the exchanges' column, and into the side of one of them. */
static Curve beside_column(Rect from, Rect to) {
    const float toward = from.y < to.y ? 1 : -1;
    const Point start = {from.x, rect_centre(from).y + 10};
    const Point end = {rect_right(to), rect_centre(to).y - toward * to.h / 3};
    const float lane_x = end.x + 14;
    return (Curve){start, {lane_x, start.y}, {lane_x, end.y}, end};
}

/* Between neighbouring columns. A consumer's two wires run side by side: deliveries above,
 * settlements below. */
static Curve sideways(WireKind kind, Rect from, Rect to) {
    const bool rightward = from.x < to.x;
    const bool from_client = kind == WIRE_PUBLISH || kind == WIRE_SETTLE;
    const Rect guide = from_client || kind == WIRE_BINDING ? from : to;
    const Rect other = guide.x == from.x ? to : from;
    const bool paired = kind == WIRE_DELIVER || kind == WIRE_SETTLE;
    const float apart = MIN(16, MIN(from.h, to.h) / 4);
    const float shift = paired ? (rightward ? -apart : apart) : (rightward ? 0 : apart);
    Point near = port(guide, guide.x < other.x, rect_centre(guide).y);
    Point far = port(rect_inset(other, 0, MIN(apart, other.h / 2)), other.x < guide.x,
                     lerp(near.y, rect_centre(other).y, paired ? 0.4F : 0));
    near.y += shift;
    far.y += shift;
    return guide.x == from.x ? curve_between(near, far) : curve_between(far, near);
}

static Curve route_across(const Layout *layout, const LayoutWire *wire, Rect from, Rect to) {
    if (from.x == to.x) {
        const bool neighbours = abs((int)wire->from.index - (int)wire->to.index) == 1;
        return neighbours ? across_gap(from, to) : loop_between(from, to);
    }
    if (wire->kind == WIRE_DEAD_LETTER &&
        (from.y + 60 < to.y || rect_bottom(from) - 60 > rect_bottom(to))) {
        const Curve direct = onto_end(from, to);
        return passes_an_exchange(layout, direct, to) ? beside_column(from, to) : direct;
    }
    return sideways(wire->kind, from, to);
}

/* From one card of a row to another: straight to a neighbour, or else over the top. */
static Curve along_row(const LayoutWire *wire, Rect from, Rect to) {
    const bool rightward = from.x < to.x;
    if (abs((int)wire->from.index - (int)wire->to.index) == 1) {
        const float y = from.y + MIN(from.h, to.h) * (rightward ? 0.45F : 0.55F);
        return curve_between((Point){rightward ? rect_right(from) : from.x, y},
                             (Point){rightward ? to.x : rect_right(to), y});
    }
    const Point start = {from.x + from.w * (rightward ? 0.8F : 0.2F), from.y};
    const Point end = {to.x + to.w * (rightward ? 0.2F : 0.8F), to.y};
    return (Curve){start, {start.x, start.y - 24}, {end.x, end.y - 24}, end};
}

/* Between a client and a queue above or below it. Deliveries are left of settlements. */
static Curve route_upright(const LayoutWire *wire, Rect from, Rect to) {
    if (wire->kind == WIRE_DEAD_LETTER) {
        return along_row(wire, from, to);
    }
    const Rect client = wire->kind == WIRE_DELIVER ? to : from;
    const Rect queue = wire->kind == WIRE_DELIVER ? from : to;
    const float shift = wire->kind == WIRE_PUBLISH   ? 0
                        : wire->kind == WIRE_DELIVER ? -34.0F
                                                     : 34.0F;
    const float client_x = rect_centre(client).x;
    const float queue_x = CLAMP(client_x, queue.x + 64, rect_right(queue) - 64);
    const bool down = from.y < to.y;
    const Point start = {(wire->kind == WIRE_DELIVER ? queue_x : client_x) + shift,
                         down ? rect_bottom(from) : from.y};
    const Point end = {(wire->kind == WIRE_DELIVER ? client_x : queue_x) + shift,
                       down ? to.y : rect_bottom(to)};
    const float middle_y = (start.y + end.y) / 2;
    return (Curve){start, {start.x, middle_y}, {end.x, middle_y}, end};
}

static Curve route_nowhere(const Layout *layout, const LayoutWire *wire, Rect from) {
    if (wire->kind == WIRE_DEAD_LETTER) {
        const Point start = port(from, false, rect_bottom(from));
        return curve_between(start, (Point){start.x - STUB_LENGTH, start.y});
    }
    const Point centre = rect_centre(from);
    return layout->vertical ? curve_between((Point){centre.x, rect_bottom(from)},
                                            (Point){centre.x, layout->broker.y})
                            : curve_between((Point){rect_right(from), centre.y},
                                            (Point){layout->broker.x, centre.y});
}

static bool is_long_dead_letter(const LayoutWire *wire) {
    return wire->kind == WIRE_DEAD_LETTER &&
           fabsf(wire->curve.from.y - wire->curve.to.y) > LONG_WIRE;
}

static void fold_thicket(Layout *layout) {
    uint32_t count = 0;
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        count += is_long_dead_letter(wire);
    }
    ARRAY_EACH (LayoutWire, wire, &layout->wires) {
        wire->folded = count > MAX_LONG_DEAD_LETTERS && is_long_dead_letter(wire);
    }
}

void layout_wire_curves(Layout *layout) {
    ARRAY_EACH (LayoutWire, wire, &layout->wires) {
        const Rect from = layout->nodes.items[wire->from.index].rect;
        if (!id_valid(wire->to)) {
            wire->curve = route_nowhere(layout, wire, from);
            continue;
        }
        const Rect to = layout->nodes.items[wire->to.index].rect;
        wire->curve =
            layout->vertical ? route_upright(wire, from, to) : route_across(layout, wire, from, to);
    }
    fold_thicket(layout);
}
