#include "scene/layout/layout.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "scene/activity/outside_world.h"
#include "scene/layout/align_cards.h"
#include "scene/layout/card_layout.h"
#include "scene/layout/topology_graph.h"
#include "scene/layout/wire_curves.h"

#define CARD_GAP 14.0F
#define SIDE_MARGIN 10.0F
#define HEADING_HEIGHT 26.0F
#define BOTTOM_MARGIN 5.0F
#define BROKER_PADDING 10.0F
#define SMALLEST_SCALE 0.66F
#define SMALLEST_NARROW_SCALE 0.52F /* a phone has small pixels, and is held near the eyes */
#define WIDEST_NARROW_ROOM 440.0F
#define LARGEST_SCALE 1.3F
#define WIDE_CONSUMER 340.0F

enum {
    LONGEST_NAME_IN_ONE_ROW = 9
};

/* The stage from left to right. */
typedef enum {
    COLUMN_PUBLISHERS,
    COLUMN_PUBLISH_WIRES,
    COLUMN_BROKER_LEFT,
    COLUMN_EXCHANGES,
    COLUMN_BINDINGS,
    COLUMN_QUEUES,
    COLUMN_BROKER_RIGHT,
    COLUMN_CONNECTIONS,
    COLUMN_CONSUMERS,
    COLUMN_EFFECT_WIRES,
    COLUMN_OUTSIDE,
    COLUMN_COUNT,
} LayoutColumn;

static const SizeRange WIDTHS[COLUMN_COUNT] = {
    [COLUMN_PUBLISHERS] = {74, 96},   [COLUMN_PUBLISH_WIRES] = {22, 44},
    [COLUMN_BROKER_LEFT] = {12, 16},  [COLUMN_EXCHANGES] = {84, 116},
    [COLUMN_BINDINGS] = {30, 50},     [COLUMN_QUEUES] = {212, 370},
    [COLUMN_BROKER_RIGHT] = {10, 14}, [COLUMN_CONNECTIONS] = {84, 128},
    [COLUMN_CONSUMERS] = {184, 260},  [COLUMN_EFFECT_WIRES] = {18, 40},
    [COLUMN_OUTSIDE] = {144, 210},
};

/* What a column gives up on a phone. */
static const float NARROW_SAVINGS[COLUMN_COUNT] = {
    [COLUMN_PUBLISHERS] = 16, [COLUMN_PUBLISH_WIRES] = 4, [COLUMN_EXCHANGES] = 14,
    [COLUMN_QUEUES] = 12,     [COLUMN_CONNECTIONS] = 16,
};

static const LayoutColumn COLUMN_OF[NODE_KIND_COUNT] = {
    [NODE_PUBLISHER] = COLUMN_PUBLISHERS,
    [NODE_EXCHANGE] = COLUMN_EXCHANGES,
    [NODE_QUEUE] = COLUMN_QUEUES,
    [NODE_CONSUMER] = COLUMN_CONSUMERS,
    [NODE_CONSUMER_GROUP] = COLUMN_CONSUMERS,
};

/* From roomy to cramped. A queue that nobody consumes gives up its room first. */
static const struct {
    CardDetail usual;
    CardDetail unconsumed;
} SQUEEZES[] = {
    {CARD_DETAIL_FULL, CARD_DETAIL_SMALL},  {CARD_DETAIL_MEDIUM, CARD_DETAIL_SMALL},
    {CARD_DETAIL_SMALL, CARD_DETAIL_SMALL}, {CARD_DETAIL_SMALL, CARD_DETAIL_TINY},
    {CARD_DETAIL_TINY, CARD_DETAIL_TINY},
};

static uint32_t cards_in(const Layout *layout, LayoutColumn column) {
    uint32_t count = 0;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        count += COLUMN_OF[node->kind] == column;
    }
    return count;
}

static bool has_consumers(const Layout *layout) {
    return layout->nodes.count && array_last(&layout->nodes)->kind >= NODE_CONSUMER;
}

static bool in_broker(LayoutColumn column) {
    return column == COLUMN_EXCHANGES || column == COLUMN_QUEUES;
}

/* Between a few queues, a dead-letter wire has room for its label. */
static float card_gap(const Layout *layout, LayoutColumn column) {
    if (column == COLUMN_CONSUMERS && layout->wide_consumers) {
        return CARD_GAP / 2;
    }
    return column == COLUMN_QUEUES && layout->dead_letters && cards_in(layout, column) <= 3
               ? CARD_GAP + 8
               : CARD_GAP;
}

/* Gives the column's cards their detail, and returns the height of the stage that they need. */
static SizeRange squeeze(Layout *layout, LayoutColumn column, size_t level) {
    const float gap = card_gap(layout, column);
    const float frame = HEADING_HEIGHT + BOTTOM_MARGIN +
                        (in_broker(column) ? 2 * BROKER_PADDING : 0) +
                        (column == COLUMN_CONSUMERS ? layout->outside_below : 0) - gap;
    SizeRange height = {frame, frame};
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (COLUMN_OF[node->kind] == column) {
            const bool idle = node->kind == NODE_QUEUE && !node->consumed && has_consumers(layout);
            node->density = idle ? SQUEEZES[level].unconsumed : SQUEEZES[level].usual;
            node->one_row = layout->wide_consumers && node->kind == NODE_CONSUMER &&
                            node->density == CARD_DETAIL_SMALL;
            height.least += card_height(node).least + gap;
            height.most += card_height(node).most + gap;
        }
    }
    return height;
}

/* Takes the roomiest of the first `levels` that fits, or else the last of them. The cards then grow
 * into the room that is left. */
static float fit_column(Layout *layout, LayoutColumn column, float height, size_t levels) {
    SizeRange needed = {0};
    for (size_t level = 0; level < levels && (level == 0 || needed.least > height); level++) {
        needed = squeeze(layout, column, level);
    }
    /* If the stage must pan anyway, the queues that are consumed may as well show their messages.
     */
    if (column == COLUMN_QUEUES && levels == COUNT_OF(SQUEEZES) && needed.least > height) {
        needed = squeeze(layout, column, levels - 2);
    }
    const float growth = CLAMP((height - needed.least) / MAX(needed.most - needed.least, 1), 0, 1);
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (COLUMN_OF[node->kind] == column) {
            node->rect.h = floorf(lerp(card_height(node).least, card_height(node).most, growth));
        }
    }
    return needed.least;
}

static float fit_columns(Layout *layout, float height, size_t levels) {
    float tallest = 0;
    for (NodeKind kind = 0; kind < NODE_CONSUMER_GROUP; kind++) {
        tallest = fmaxf(tallest, fit_column(layout, COLUMN_OF[kind], height, levels));
    }
    return tallest;
}

static bool column_used(const Layout *layout, LayoutColumn column) {
    if (column >= COLUMN_EFFECT_WIRES) {
        return layout->options.outside != OUTSIDE_NONE && layout->outside_below <= 0;
    }
    if (column >= COLUMN_CONNECTIONS) {
        return has_consumers(layout);
    }
    const bool routes = column == COLUMN_EXCHANGES || column == COLUMN_BINDINGS;
    return !routes || layout->longest_name[NODE_EXCHANGE] > 0;
}

/* What its names, binding keys, confirms or dead-letter wires need; 0 if nothing. */
static float wanted_width(const Layout *layout, LayoutColumn column) {
    const float letter = 8.2F;
    switch (column) {
    case COLUMN_PUBLISHERS:
        return fmaxf((float)layout->longest_name[NODE_PUBLISHER] * letter + 18,
                     layout->confirms ? 100 : 0);
    case COLUMN_PUBLISH_WIRES:
        return layout->confirms ? 64 : 0;
    case COLUMN_BROKER_LEFT:
        return layout->dead_letters && !column_used(layout, COLUMN_EXCHANGES) ? 28 : 0;
    case COLUMN_EXCHANGES:
        return (float)layout->longest_name[NODE_EXCHANGE] * letter + 20;
    case COLUMN_BINDINGS:
        return (float)layout->longest_key * 6.8F +
               (cards_in(layout, COLUMN_QUEUES) > 5 ? 70.0F : 20.0F);
    case COLUMN_QUEUES:
        return (float)layout->longest_name[NODE_QUEUE] * letter + 130;
    case COLUMN_CONSUMERS:
        return fmaxf((float)layout->longest_name[NODE_CONSUMER] * letter + 110,
                     (float)layout->longest_handler_line * 7.0F + 44);
    default:
        return 0;
    }
}

static float column_width(const Layout *layout, LayoutColumn column, float stretch) {
    const float usual = lerp(WIDTHS[column].least, WIDTHS[column].most, stretch) -
                        (layout->narrow ? NARROW_SAVINGS[column] : 0);
    const float wanted = column == COLUMN_CONSUMERS && layout->wide_consumers
                             ? WIDE_CONSUMER + 60 * stretch
                             : fminf(wanted_width(layout, column), usual + 60 + 60 * stretch);
    return column_used(layout, column) ? fmaxf(usual, wanted) : 0;
}

static float total_width(const Layout *layout, float stretch) {
    float width = 2 * SIDE_MARGIN;
    for (LayoutColumn column = 0; column < COLUMN_COUNT; column++) {
        width += column_width(layout, column, stretch);
    }
    return width;
}

static float scale_for_height(Layout *layout, Point room) {
    return room.y / fit_columns(layout, room.y, COUNT_OF(SQUEEZES) - 1);
}

/* Consumers take one row each if the stage can then be drawn clearly larger. */
static void choose_consumer_shape(Layout *layout, Point room) {
    float scales[2];
    for (int wide = 0; wide < 2; wide++) {
        layout->wide_consumers = wide;
        scales[wide] =
            fminf(fminf(scale_for_height(layout, room), room.x / total_width(layout, 0)), 1);
    }
    layout->wide_consumers = scales[1] > scales[0] * 1.08F && scales[1] >= SMALLEST_SCALE &&
                             layout->longest_name[NODE_CONSUMER] <= LONGEST_NAME_IN_ONE_ROW;
}

/* A simple stage grows to fill a large room. In a small one, cards that show their messages at a
 * slightly smaller scale are better than tiny cards at full scale. */
static float choose_scale(Layout *layout, Point room) {
    const float smallest = layout->narrow ? SMALLEST_NARROW_SCALE : SMALLEST_SCALE;
    const float for_width = room.x / total_width(layout, 0);
    const float roomy =
        fminf(room.x / total_width(layout, 0.6F), room.y / (fit_columns(layout, 0, 1) + 100));
    if (roomy > 1) {
        return MIN(roomy, LARGEST_SCALE);
    }
    const float for_height = scale_for_height(layout, room);
    const float scale = for_height >= smallest ? MIN(for_width, for_height) : for_width;
    return CLAMP(scale, smallest, 1);
}

/* On a phone, the outside world stands below the consumers, if both then fit in the room. It gets
 * up to half of the column. */
static void choose_outside_below(Layout *layout, SizeRange outside, Point room) {
    if (!layout->narrow || layout->options.outside != OUTSIDE_SHOWN || !has_consumers(layout)) {
        return;
    }
    const float consumers = fit_column(layout, COLUMN_CONSUMERS, 0, COUNT_OF(SQUEEZES) - 1);
    const float least = outside.least + HEADING_HEIGHT;
    if (consumers + least <= room.y / SMALLEST_NARROW_SCALE) {
        layout->outside_below = least;
        const float height = room.y / choose_scale(layout, room);
        layout->outside_below = fmaxf(least, floorf(fminf(height * 0.44F, height - consumers)));
    }
}

/* Centres the column's cards in `rect`, a little further apart where there is room. */
static void stack(Layout *layout, LayoutColumn column, Rect rect, float view_height) {
    const float count = (float)cards_in(layout, column);
    const float gap = card_gap(layout, column);
    float height = (count - 1) * gap;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        height += COLUMN_OF[node->kind] == column ? node->rect.h : 0;
    }
    /* On a stage that pans, a short column stays where it is first seen. */
    const float spare = MAX(MIN(rect.h, view_height - rect.y) - height, 0);
    const float extra = MIN(spare / (count + 1), 20);
    float y = rect.y + (spare - extra * (count - 1)) / 2;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (COLUMN_OF[node->kind] == column) {
            node->rect = (Rect){roundf(rect.x), roundf(y), roundf(rect.w), node->rect.h};
            y += node->rect.h + gap + extra;
        }
    }
}

/* The vertical extent of the cards from one column to another; `fallback` if they have none. */
static Rect extent(const Layout *layout, LayoutColumn first, LayoutColumn last, Rect fallback) {
    float top = INFINITY;
    float bottom = -INFINITY;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        if (COLUMN_OF[node->kind] >= first && COLUMN_OF[node->kind] <= last) {
            top = fminf(top, node->rect.y);
            bottom = fmaxf(bottom, rect_bottom(node->rect));
        }
    }
    return top < bottom ? (Rect){fallback.x, top, fallback.w, bottom - top} : fallback;
}

/* The outside world is level with the consumers. If they need panning, it is level with the first,
 * which is in view at the start. */
static Rect place_outside(const Layout *layout, Rect column, SizeRange height, float view_height) {
    const float in_view = fmaxf(fminf(column.h, view_height - column.y), height.least);
    Rect level =
        extent(layout, COLUMN_CONSUMERS, COLUMN_CONSUMERS, (Rect){0, column.y, 0, in_view});
    level.h = fminf(level.h, in_view);
    const float tall = fminf(fmaxf(height.most, !has_consumers(layout) ? 0
                                                : level.h < 360        ? level.h
                                                                       : 300),
                             in_view);
    const float y = rect_centre(level).y - tall / 2;
    return (Rect){roundf(column.x), roundf(CLAMP(y, column.y, rect_bottom(column) - tall)),
                  roundf(column.w), tall};
}

/* They stand in one row, just above the highest card. */
static void place_headings(Layout *layout, const Rect *columns) {
    const Rect under[HEADING_COUNT] = {
        [HEADING_PUBLISHERS] = cards_in(layout, COLUMN_PUBLISHERS) ? columns[0] : (Rect){0},
        [HEADING_BROKER] = layout->broker,
        [HEADING_CONSUMERS] = columns[COLUMN_CONSUMERS],
        [HEADING_OUTSIDE] = layout->outside,
    };
    float top = fminf(extent(layout, 0, COLUMN_COUNT, layout->broker).y, layout->broker.y);
    top = layout->outside.w > 0 ? fminf(top, layout->outside.y) : top;
    top = layout->size.y * layout->scale > layout->options.room.y + 1
              ? 0
              : fmaxf(top - HEADING_HEIGHT - 4, 0);
    for (LayoutHeading heading = 0; heading < HEADING_COUNT; heading++) {
        layout->headings[heading] =
            (Rect){under[heading].x, top, under[heading].w, HEADING_HEIGHT - 4};
    }
    if (layout->outside_below > 0) {
        layout->headings[HEADING_OUTSIDE].y = layout->outside.y - HEADING_HEIGHT + 3;
    }
}

/* The stretch at which the columns fill the stage's width. */
static float choose_stretch(const Layout *layout) {
    float stretch = 1;
    while (stretch > 0 && total_width(layout, stretch) > layout->size.x) {
        stretch -= 1.0F / 64;
    }
    return stretch;
}

static void place_nodes(Layout *layout, SizeRange outside_height, float view_height) {
    const float stretch = choose_stretch(layout);
    const float width = total_width(layout, stretch);
    Rect row = {(layout->size.x - width) / 2 + SIDE_MARGIN, HEADING_HEIGHT, width,
                layout->size.y - HEADING_HEIGHT - BOTTOM_MARGIN};
    Rect columns[COLUMN_COUNT];
    Rect below = {0};
    for (LayoutColumn column = 0; column < COLUMN_COUNT; column++) {
        columns[column] = rect_inset(cut_left(&row, column_width(layout, column, stretch)), 0,
                                     in_broker(column) ? BROKER_PADDING : 0);
        if (column == COLUMN_CONSUMERS) {
            below = cut_bottom(&columns[column], layout->outside_below);
        }
        stack(layout, column, columns[column], view_height);
    }
    align_cards(layout, NODE_EXCHANGE, NODE_EXCHANGE, columns[COLUMN_EXCHANGES], CARD_GAP);
    align_cards(layout, NODE_CONSUMER, NODE_CONSUMER_GROUP, columns[COLUMN_CONSUMERS],
                card_gap(layout, COLUMN_CONSUMERS));
    align_cards(layout, NODE_PUBLISHER, NODE_PUBLISHER, row, CARD_GAP);

    Rect broker = columns[COLUMN_QUEUES];
    broker.x = columns[COLUMN_BROKER_LEFT].x;
    broker.w = rect_right(columns[COLUMN_BROKER_RIGHT]) - broker.x;
    layout->broker =
        rect_inset(extent(layout, COLUMN_EXCHANGES, COLUMN_QUEUES, broker), 0, -BROKER_PADDING);
    cut_top(&below, HEADING_HEIGHT);
    layout->outside =
        layout->outside_below > 0 ? below
        : layout->options.outside == OUTSIDE_SHOWN
            ? place_outside(layout, columns[COLUMN_OUTSIDE], outside_height, view_height)
            : (Rect){0};
    place_headings(layout, columns);
}

void layout_compute(Layout *layout, const World *world, LayoutOptions options) {
    const Point room = options.room;
    layout->options = options;
    layout->narrow = room.x <= WIDEST_NARROW_ROOM;
    layout->outside_below = 0;
    graph_collect(layout, world);
    if (options.outside == OUTSIDE_RESERVED && total_width(layout, 0.25F) > room.x) {
        layout->options.outside = OUTSIDE_NONE;
    }
    choose_consumer_shape(layout, room);
    const SizeRange outside =
        options.outside == OUTSIDE_SHOWN ? outside_height(world_scenario(world)) : (SizeRange){0};
    choose_outside_below(layout, outside, room);
    layout->scale = choose_scale(layout, room) * options.zoom;
    const Point view = {room.x / layout->scale, room.y / layout->scale};
    /* Zooming in enlarges the cards that fitted; it does not squeeze them again. */
    const float height = view.y * MAX(options.zoom, 1);
    const float needed = fmaxf(fit_columns(layout, height + 0.1F, COUNT_OF(SQUEEZES)) - 0.1F,
                               outside.least + HEADING_HEIGHT + BOTTOM_MARGIN);
    layout->size = (Point){fmaxf(view.x, total_width(layout, 0)), fmaxf(height, needed)};
    /* If the stage must pan anyway, the exchanges may use all of its height. */
    fit_column(layout, COLUMN_EXCHANGES, layout->size.y + 0.1F, COUNT_OF(SQUEEZES));
    place_nodes(layout, outside, height - BOTTOM_MARGIN);
    layout_wire_curves(layout);
}

float layout_needed_height(const World *world) {
    Layout layout = {0};
    graph_collect(&layout, world);
    const float height = fit_columns(&layout, 0, COUNT_OF(SQUEEZES) - 1);
    layout_free(&layout);
    return height;
}

void layout_free(Layout *layout) {
    array_free(&layout->nodes);
    array_free(&layout->wires);
    program_topology_free(&layout->programs);
}

const LayoutWire *layout_client_wire(const Layout *layout, NodeId client, WireKind kind,
                                     QueueId queue) {
    const LayoutWire *found = NULL;
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        const NodeId near = kind == WIRE_DELIVER ? wire->to : wire->from;
        const NodeId far = kind == WIRE_DELIVER ? wire->from : wire->to;
        const bool at_queue =
            id_valid(queue) && far.index == layout->first_queue.index + queue.index;
        if (wire->kind == kind && id_equal(near, client) && (!found || at_queue)) {
            found = wire;
        }
    }
    return found;
}

const LayoutNode *wire_client(const Layout *layout, const LayoutWire *wire) {
    if (wire->kind == WIRE_BINDING || wire->kind == WIRE_DEAD_LETTER) {
        return NULL;
    }
    return &layout->nodes.items[(wire->kind == WIRE_DELIVER ? wire->to : wire->from).index];
}

static float chord(Curve curve) {
    return fmaxf(hypotf(curve.to.x - curve.from.x, curve.to.y - curve.from.y), 0.01F);
}

Point wire_point(const LayoutWire *wire, float share) {
    float distance = 0;
    for (uint32_t i = 0; i < wire->piece_count; i++) {
        distance += chord(wire->pieces[i]) * share;
    }
    const Curve *piece = wire->pieces;
    for (; piece + 1 < wire->pieces + wire->piece_count && distance > chord(*piece); piece++) {
        distance -= chord(*piece);
    }
    return curve_at(*piece, distance / chord(*piece));
}
