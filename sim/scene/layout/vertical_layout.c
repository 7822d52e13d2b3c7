#include "scene/layout/vertical_layout.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "scene/layout/card_layout.h"
#include "scene/layout/topology_graph.h"
#include "scene/layout/wire_curves.h"

#define MARGIN 4.0F
#define BROKER_TOP 28.0F /* room for its name */
#define BROKER_BOTTOM 10.0F
#define BROKER_SIDE 22.0F /* room for a dead end */
#define PUBLISH_WIRES 24.0F
#define DELIVERY_WIRES 54.0F
#define SHORT_PUBLISHER 56.0F
#define SMALLEST_SCALE 0.8F

typedef enum {
    TIER_PUBLISHERS,
    TIER_QUEUES,
    TIER_CONSUMERS,
    TIER_COUNT,
} LayoutRow;

/* The width of a card, and what stands beside each. */
static const struct {
    float least;
    float most;
    float gap;
    float side;
} WIDTHS[TIER_COUNT] = {
    [TIER_PUBLISHERS] = {104, 160, 12, 0},
    [TIER_QUEUES] = {250, 400, 26, BROKER_SIDE},
    [TIER_CONSUMERS] = {222, 340, 12, 0},
};

/* From roomy to cramped. */
static const CardDetail SQUEEZES[][TIER_COUNT] = {
    {CARD_DETAIL_SMALL, CARD_DETAIL_FULL, CARD_DETAIL_FULL},
    {CARD_DETAIL_SMALL, CARD_DETAIL_MEDIUM, CARD_DETAIL_FULL},
    {CARD_DETAIL_SMALL, CARD_DETAIL_MEDIUM, CARD_DETAIL_MEDIUM},
    {CARD_DETAIL_TINY, CARD_DETAIL_MEDIUM, CARD_DETAIL_MEDIUM},
    {CARD_DETAIL_TINY, CARD_DETAIL_SMALL, CARD_DETAIL_MEDIUM},
    {CARD_DETAIL_TINY, CARD_DETAIL_SMALL, CARD_DETAIL_SMALL},
};

static LayoutRow tier_of(const LayoutNode *node) {
    return node->kind == NODE_PUBLISHER  ? TIER_PUBLISHERS
           : node->kind >= NODE_CONSUMER ? TIER_CONSUMERS
                                         : TIER_QUEUES;
}

static float count_in(const Layout *layout, LayoutRow tier) {
    float count = 0;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        count += tier_of(node) == tier ? 1 : 0;
    }
    return count;
}

static float tier_height(const Layout *layout, LayoutRow tier) {
    float height = 0;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        height = fmaxf(height, tier_of(node) == tier ? node->rect.h : 0);
    }
    return height;
}

static float least_width(const Layout *layout) {
    float width = 0;
    for (LayoutRow tier = 0; tier < TIER_COUNT; tier++) {
        const float cards = count_in(layout, tier) * (WIDTHS[tier].least + WIDTHS[tier].gap);
        width = fmaxf(width, cards - WIDTHS[tier].gap + 2 * WIDTHS[tier].side);
    }
    return width + 2 * MARGIN;
}

/* A publisher's counts are a line each, and a narrow consumer's words need one more. */
static float height_of(const Layout *layout, const LayoutNode *node, bool narrow) {
    const float usual = card_height(node);
    if (node->kind == NODE_PUBLISHER) {
        return fmaxf(usual, SHORT_PUBLISHER) + (layout->confirms ? CARD_LINE_HEIGHT : 0);
    }
    const bool wordy = node->kind == NODE_CONSUMER && node->density == CARD_DETAIL_MEDIUM;
    return usual + (wordy && narrow ? CARD_LINE_HEIGHT : 0);
}

/* Gives the cards their density, and returns the height of the stage that they need. */
static float squeeze(Layout *layout, size_t level) {
    const bool narrow = count_in(layout, TIER_CONSUMERS) > 1;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        node->density = SQUEEZES[level][tier_of(node)];
        node->rect.h = height_of(layout, node, narrow);
    }
    float height = 2 * MARGIN + PUBLISH_WIRES + BROKER_TOP + BROKER_BOTTOM + DELIVERY_WIRES;
    for (LayoutRow tier = 0; tier < TIER_COUNT; tier++) {
        height += tier_height(layout, tier);
    }
    return height;
}

static Point least_size(Layout *layout) {
    return (Point){least_width(layout), squeeze(layout, COUNT_OF(SQUEEZES) - 1)};
}

/* Cuts the tier's row off the top of `column`, and centres its cards there. */
static void place_tier(Layout *layout, LayoutRow tier, Rect *column) {
    const Rect row = rect_inset(cut_top(column, tier_height(layout, tier)), WIDTHS[tier].side, 0);
    const float count = fmaxf(count_in(layout, tier), 1);
    const float gap = WIDTHS[tier].gap;
    const float pitch = fminf((row.w + gap) / count, WIDTHS[tier].most + gap);
    float x = row.x + (row.w + gap - count * pitch) / 2;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        if (tier_of(node) == tier) {
            node->rect = (Rect){roundf(x), roundf(row.y), floorf(pitch - gap), node->rect.h};
            x += pitch;
        }
    }
}

/* Spare height lengthens the wires, up to a point. */
static void place_nodes(Layout *layout, float spare) {
    Rect column = rect_inset((Rect){0, 0, layout->size.x, layout->size.y}, MARGIN, MARGIN);
    place_tier(layout, TIER_PUBLISHERS, &column);
    cut_top(&column, PUBLISH_WIRES + fminf(spare * 0.4F, 36));
    layout->broker = cut_top(&column, BROKER_TOP);
    place_tier(layout, TIER_QUEUES, &column);
    cut_top(&column, BROKER_BOTTOM);
    layout->broker.h = column.y - layout->broker.y;
    cut_top(&column, DELIVERY_WIRES + fminf(spare * 0.6F, 56));
    place_tier(layout, TIER_CONSUMERS, &column);
}

Point vertical_layout_min_size(const World *world) {
    Layout layout = {0};
    graph_collect(&layout, world);
    const Point size = least_size(&layout);
    const bool suits = layout.longest_exchange == 0;
    layout_free(&layout);
    return suits ? (Point){size.x * SMALLEST_SCALE, size.y * SMALLEST_SCALE}
                 : (Point){INFINITY, INFINITY};
}

void vertical_layout_compute(Layout *layout, const World *world, Point room, float zoom) {
    graph_collect(layout, world);
    const Point least = least_size(layout);
    const float fitting = CLAMP(fminf(room.x / least.x, room.y / least.y), SMALLEST_SCALE, 1);
    layout->vertical = true;
    layout->scale = fitting * zoom;
    /* Zooming in enlarges the cards that fitted; it does not squeeze them again. */
    const float shown = fitting * fminf(zoom, 1);
    layout->size = (Point){fmaxf(room.x / shown, least.x), fmaxf(room.y / shown, least.y)};
    size_t level = 0;
    while (squeeze(layout, level) > layout->size.y) {
        level++;
    }
    place_nodes(layout, layout->size.y - squeeze(layout, level));
    layout_wire_curves(layout);
}
