#include "scene/layout/wire_curves.h"

#include <math.h>

#include "base/min_max.h"

enum {
    MAX_DEAD_LETTER_WIRES = 4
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

/* Between neighbouring columns. A wire that runs back to the left is a little lower. */
static Curve sideways(const LayoutNode *source, Rect to) {
    const Rect from = source->rect;
    const bool rightward = from.x < to.x;
    const float shift = !rightward ? MIN(16, MIN(from.h, to.h) / 4) : 0;
    const float replies = source->confirms ? fminf(REPLY_OFFSET / 2, from.h / 2 - 14) : 0;
    const float y = rect_centre(rightward ? from : to).y;
    Point start = port(from, rightward, y);
    Point end = port(to, !rightward, y);
    start.y += shift - replies;
    end.y += shift - replies;
    return curve_between(start, end);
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
    return sideways(&layout->nodes.items[wire->from.index], to);
}

static void add_piece(LayoutWire *wire, Curve piece) {
    wire->pieces[wire->piece_count++] = piece;
}

static float lane_y(Rect connection, WireKind kind) {
    return rect_centre(connection).y +
           connection.h * (kind == WIRE_DELIVER ? -LANE_OFFSET : LANE_OFFSET);
}

/* A connection is as level with its queue as the consumer's card allows. If its wires must still
 * bend, it leaves them a part of the gap. */
static void place_connection(Layout *layout, NodeId id) {
    static const float HEIGHTS[CARD_DETAIL_COUNT] = {124, 96, 48, 24};
    LayoutNode *node = &layout->nodes.items[id.index];
    const LayoutWire *first = layout_client_wire(layout, id, WIRE_DELIVER, NO_ID(QueueId));
    const Rect queue = first ? layout->nodes.items[first->from.index].rect : node->rect;
    const bool forwards = layout_client_wire(layout, id, WIRE_FORWARD, NO_ID(QueueId)) != NULL;
    Rect card = rect_inset(node->rect, 0, node->rect.h > 100 ? 12 : 5);
    cut_bottom(&card, forwards ? fminf(26, card.h / 4) : 0);
    const float height = fminf(fminf(HEIGHTS[node->density], card.h), queue.h);
    const float level =
        CLAMP(rect_centre(card).y - height / 2, queue.y, rect_bottom(queue) - height);
    const float left = rect_right(layout->broker);
    node->connection = (Rect){left, roundf(CLAMP(level, card.y, rect_bottom(card) - height)),
                              node->rect.x - left, height};
    bool bends = false;
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (wire->kind == WIRE_DELIVER && id_equal(wire->to, id)) {
            const Rect from = layout->nodes.items[wire->from.index].rect;
            bends |= lane_y(node->connection, WIRE_DELIVER) < from.y - 6 ||
                     lane_y(node->connection, WIRE_SETTLE) > rect_bottom(from) + 6;
        }
    }
    cut_left(&node->connection, bends ? roundf(node->connection.w * 0.3F) : 0);
}

static void route_through_connection(LayoutWire *wire, Rect queue, Rect connection) {
    const float y = lane_y(connection, wire->kind);
    const float apart = fminf(connection.h * 0.4F, queue.h - 24);
    const float top = queue.y + 10 + (wire->kind == WIRE_SETTLE ? apart : 0);
    const Point start = {rect_right(queue), CLAMP(y, top, top + queue.h - 20 - apart)};
    const Point mouth = {connection.x, y};
    const Point end = {rect_right(connection), y};
    if (wire->kind == WIRE_DELIVER) {
        add_piece(wire, curve_between(start, mouth));
        add_piece(wire, curve_straight(mouth, end));
    } else {
        add_piece(wire, curve_straight(end, mouth));
        add_piece(wire, curve_between(mouth, start));
    }
}

/* The gap under the queue that is nearest to the height `y`. */
static Rect gap_under_queue(const Layout *layout, float y) {
    Rect gap = {layout->broker.x, INFINITY, layout->broker.w, 0};
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        const float under = rect_bottom(node->rect) + 5;
        if (node->kind == NODE_QUEUE && fabsf(under - y) < fabsf(gap.y - y)) {
            gap = (Rect){node->rect.x, under, node->rect.w, 0};
        }
    }
    return gap;
}

/* It leaves a consumer below its connection. To reach an exchange, it passes between the queues. */
static void route_forward(const Layout *layout, LayoutWire *wire) {
    const LayoutNode *consumer = &layout->nodes.items[wire->from.index];
    const LayoutNode *target = &layout->nodes.items[wire->to.index];
    const Point start = {consumer->rect.x, fmaxf(rect_bottom(consumer->connection) + 3,
                                                 rect_bottom(consumer->rect) - 16)};
    if (target->kind == NODE_QUEUE) {
        add_piece(wire, curve_between(start, port(rect_inset(target->rect, 0, -8), true, start.y)));
        return;
    }
    const Rect gap = gap_under_queue(layout, start.y);
    const Point enter = {rect_right(gap), gap.y};
    const Point leave = {gap.x, gap.y};
    const Point end = {rect_right(target->rect),
                       CLAMP(gap.y, target->rect.y + 10, rect_bottom(target->rect) - 10)};
    add_piece(wire, curve_between(start, enter));
    add_piece(wire, curve_straight(enter, leave));
    add_piece(wire, curve_between(leave, end));
}

static Curve route_nowhere(const Layout *layout, const LayoutWire *wire, Rect from) {
    if (wire->kind == WIRE_DEAD_LETTER) {
        const Point start = port(from, false, rect_bottom(from));
        return curve_between(start, (Point){start.x - STUB_LENGTH, start.y});
    }
    const Point centre = rect_centre(from);
    return curve_straight((Point){rect_right(from), centre.y}, (Point){layout->broker.x, centre.y});
}

/* Among many dead-letter wires, only those of the queues that are consumed are always drawn. */
static void fold_dead_letter_wires(Layout *layout) {
    uint32_t count = 0;
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        count += wire->kind == WIRE_DEAD_LETTER;
    }
    ARRAY_EACH (LayoutWire, wire, &layout->wires) {
        wire->folded = count > MAX_DEAD_LETTER_WIRES && wire->kind == WIRE_DEAD_LETTER &&
                       !layout->nodes.items[wire->from.index].consumed;
    }
}

static void route(const Layout *layout, LayoutWire *wire) {
    const LayoutNode *from = &layout->nodes.items[wire->from.index];
    if (!id_valid(wire->to)) {
        add_piece(wire, route_nowhere(layout, wire, from->rect));
        return;
    }
    const LayoutNode *to = &layout->nodes.items[wire->to.index];
    if (wire->kind == WIRE_DELIVER) {
        route_through_connection(wire, from->rect, to->connection);
    } else if (wire->kind == WIRE_SETTLE) {
        route_through_connection(wire, to->rect, from->connection);
    } else if (wire->kind == WIRE_FORWARD) {
        route_forward(layout, wire);
    } else {
        add_piece(wire, route_across(layout, wire, from->rect, to->rect));
    }
}

void layout_wire_curves(Layout *layout) {
    for (NodeId id = layout->first_queue; id.index < layout->nodes.count; id.index++) {
        if (layout->nodes.items[id.index].kind >= NODE_CONSUMER) {
            place_connection(layout, id);
        }
    }
    ARRAY_EACH (LayoutWire, wire, &layout->wires) {
        route(layout, wire);
    }
    fold_dead_letter_wires(layout);
}
