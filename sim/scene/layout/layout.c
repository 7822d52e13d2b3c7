#include "scene/layout/layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "scene/layout/align_cards.h"
#include "scene/layout/card_layout.h"
#include "scene/layout/topology_graph.h"
#include "scene/layout/wire_curves.h"

#define CARD_GAP 14.0F
#define MARGIN 6.0F
#define BROKER_TOP 30.0F /* room for its name */
#define BROKER_BOTTOM 12.0F
#define SMALLEST_SCALE 0.7F
#define LARGEST_SCALE 1.2F
#define CORNER 34.0F /* left free above the publishers, for tabs and titles */
#define LETTER_WIDTH 7.6F

/* The stage from left to right. */
typedef enum {
    BAND_PUBLISHERS,
    BAND_PUBLISH_WIRES,
    BAND_BROKER_LEFT,
    BAND_EXCHANGES,
    BAND_BINDINGS,
    BAND_QUEUES,
    BAND_BROKER_RIGHT,
    BAND_DELIVERY_WIRES,
    BAND_CONSUMERS,
    BAND_COUNT,
} LayoutColumn;

static const struct {
    float least;
    float most;
} WIDTHS[BAND_COUNT] = {
    [BAND_PUBLISHERS] = {104, 140}, [BAND_PUBLISH_WIRES] = {30, 70},
    [BAND_BROKER_LEFT] = {20, 28},  [BAND_EXCHANGES] = {104, 150},
    [BAND_BINDINGS] = {36, 60},     [BAND_QUEUES] = {280, 390},
    [BAND_BROKER_RIGHT] = {10, 16}, [BAND_DELIVERY_WIRES] = {72, 110},
    [BAND_CONSUMERS] = {254, 320},
};

static const LayoutColumn BAND_OF[NODE_KIND_COUNT] = {
    [NODE_PUBLISHER] = BAND_PUBLISHERS,
    [NODE_EXCHANGE] = BAND_EXCHANGES,
    [NODE_QUEUE] = BAND_QUEUES,
    [NODE_CONSUMER] = BAND_CONSUMERS,
    [NODE_CONSUMER_GROUP] = BAND_CONSUMERS,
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

static bool has_consumers(const Layout *layout) {
    return layout->nodes.count && array_last(&layout->nodes)->kind >= NODE_CONSUMER;
}

static bool in_broker(LayoutColumn band) {
    return band == BAND_EXCHANGES || band == BAND_QUEUES;
}

/* Gives the band's cards their density, and returns the height of the stage that they need. */
static float squeeze(Layout *layout, LayoutColumn band, size_t level) {
    float height = 2 * MARGIN + (in_broker(band) ? BROKER_TOP + BROKER_BOTTOM : 0) +
                   (band == BAND_PUBLISHERS ? CORNER : 0) - CARD_GAP;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (BAND_OF[node->kind] == band) {
            const bool idle = node->kind == NODE_QUEUE && !node->consumed && has_consumers(layout);
            node->density = idle ? SQUEEZES[level].unconsumed : SQUEEZES[level].usual;
            node->rect.h = card_height(node);
            height += node->rect.h + CARD_GAP;
        }
    }
    return height;
}

static bool has_words(const LayoutNode *node, LayoutColumn band) {
    return node->kind == NODE_QUEUE && band == BAND_QUEUES && node->density <= CARD_DETAIL_MEDIUM;
}

/* Gives each queue one more line for its diagnosis, if there is room. Returns the height taken. */
static float add_line(Layout *layout, LayoutColumn band, float spare) {
    float taken = 0;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        taken += has_words(node, band) ? CARD_LINE_HEIGHT : 0;
    }
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        node->rect.h += has_words(node, band) && taken <= spare ? CARD_LINE_HEIGHT : 0;
    }
    return taken <= spare ? taken : 0;
}

/* The roomiest of the first `levels` that fits, or else the last of them. */
static float fit_band(Layout *layout, LayoutColumn band, float height, size_t levels) {
    float needed = 0;
    for (size_t level = 0; level < levels && (level == 0 || needed > height); level++) {
        needed = squeeze(layout, band, level);
    }
    return needed + add_line(layout, band, height - needed);
}

static float fit_bands(Layout *layout, float height, size_t levels) {
    float tallest = 0;
    for (NodeKind kind = 0; kind < NODE_CONSUMER_GROUP; kind++) {
        tallest = fmaxf(tallest, fit_band(layout, BAND_OF[kind], height, levels));
    }
    return tallest;
}

static bool band_used(const Layout *layout, LayoutColumn band) {
    if (band >= BAND_DELIVERY_WIRES) {
        return has_consumers(layout);
    }
    if (band != BAND_EXCHANGES && band != BAND_BINDINGS) {
        return true;
    }
    const uint32_t first_queue = layout->first_queue.index;
    return first_queue > 0 && layout->nodes.items[first_queue - 1].kind == NODE_EXCHANGE;
}

/* Names, binding keys and confirms widen their band, up to a point. */
static float band_width(const Layout *layout, LayoutColumn band, float stretch) {
    const float usual = lerp(WIDTHS[band].least, WIDTHS[band].most, stretch);
    const size_t letters = band == BAND_EXCHANGES  ? layout->longest_exchange
                           : band == BAND_BINDINGS ? layout->longest_key
                           : band == BAND_PUBLISH_WIRES && layout->confirms ? strlen("confirm")
                                                                            : 0;
    const float wanted = letters ? (float)letters * LETTER_WIDTH + 24 : 0;
    return band_used(layout, band) ? fmaxf(usual, fminf(wanted, WIDTHS[band].most + 40)) : 0;
}

static float total_width(const Layout *layout, float stretch) {
    float width = 2 * MARGIN;
    for (LayoutColumn band = 0; band < BAND_COUNT; band++) {
        width += band_width(layout, band, stretch);
    }
    return width;
}

/* A simple stage grows to fill a large room. In a small one, cards that show their messages at a
 * slightly smaller scale beat tiny cards at full scale. */
static float choose_scale(Layout *layout, Point room) {
    const float for_width = room.x / total_width(layout, 0);
    const float roomy = MIN(room.x / total_width(layout, 0.25F),
                            room.y / (fit_bands(layout, 0, 1) + CARD_LINE_HEIGHT));
    if (roomy > 1) {
        return MIN(roomy, LARGEST_SCALE);
    }
    const float for_height = room.y / fit_bands(layout, room.y, COUNT_OF(SQUEEZES) - 1);
    const float scale = for_height >= SMALLEST_SCALE ? MIN(for_width, for_height) : for_width;
    return CLAMP(scale, SMALLEST_SCALE, 1);
}

/* Centres the band's cards in `column`, a little further apart where there is room. */
static void stack(Layout *layout, LayoutColumn band, Rect column, float view_height) {
    float height = -CARD_GAP;
    float count = 0;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        height += BAND_OF[node->kind] == band ? node->rect.h + CARD_GAP : 0;
        count += BAND_OF[node->kind] == band ? 1 : 0;
    }
    /* On a stage that pans, a short column stays where it is first seen. */
    const float spare = MAX(MIN(column.h, view_height - column.y) - height, 0);
    const float extra = MIN(spare / (count + 1), 28);
    float y = column.y + (spare - extra * (count - 1)) / 2;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (BAND_OF[node->kind] == band) {
            node->rect = (Rect){roundf(column.x), roundf(y), roundf(column.w), node->rect.h};
            y += node->rect.h + CARD_GAP + extra;
        }
    }
}

static void place_nodes(Layout *layout, float view_height) {
    const float least = total_width(layout, 0);
    const float stretch = MIN((layout->size.x - least) / (total_width(layout, 1) - least), 1);
    const float width = total_width(layout, stretch);
    Rect row =
        rect_inset((Rect){(layout->size.x - width) / 2, 0, width, layout->size.y}, MARGIN, MARGIN);
    layout->broker = row;
    for (LayoutColumn band = 0; band < BAND_COUNT; band++) {
        if (!band_used(layout, band)) {
            continue;
        }
        Rect column = cut_left(&row, band_width(layout, band, stretch));
        if (band == BAND_BROKER_LEFT) {
            layout->broker.x = column.x;
        } else if (band == BAND_BROKER_RIGHT) {
            layout->broker.w = rect_right(column) - layout->broker.x;
        } else if (in_broker(band)) {
            cut_top(&column, BROKER_TOP);
            cut_bottom(&column, BROKER_BOTTOM);
        }
        stack(layout, band, column, view_height);
    }
    const Rect inside = {0, row.y + BROKER_TOP, 0, row.h - BROKER_TOP - BROKER_BOTTOM};
    align_cards(layout, NODE_EXCHANGE, NODE_EXCHANGE, inside, CARD_GAP);
    align_cards(layout, NODE_CONSUMER, NODE_CONSUMER_GROUP, row, CARD_GAP);
    cut_top(&row, CORNER);
    align_cards(layout, NODE_PUBLISHER, NODE_PUBLISHER, row, CARD_GAP);
}

void layout_compute(Layout *layout, const World *world, Point room, float zoom) {
    graph_collect(layout, world);
    layout->vertical = false;
    layout->scale = choose_scale(layout, room) * zoom;
    const Point view = {room.x / layout->scale, room.y / layout->scale};
    /* Zooming in enlarges the cards that fitted; it does not squeeze them again. */
    const float needed = fit_bands(layout, view.y * MAX(zoom, 1) + 0.5F, COUNT_OF(SQUEEZES));
    layout->size = (Point){fmaxf(view.x, total_width(layout, 0)), MAX(view.y, needed - 0.5F)};
    place_nodes(layout, view.y - MARGIN);
    layout_wire_curves(layout);
}

float layout_needed_height(const World *world) {
    Layout layout = {0};
    graph_collect(&layout, world);
    const float height = fit_bands(&layout, 0, COUNT_OF(SQUEEZES) - 1);
    layout_free(&layout);
    return height;
}

void layout_free(Layout *layout) {
    array_free(&layout->nodes);
    array_free(&layout->wires);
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
