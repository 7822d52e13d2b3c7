#include "scene/layout/align_cards.h"

#include <math.h>

/* A queue that is consumed pulls as hard as this many others, so the active path stays together. */
#define CONSUMED_WEIGHT 100.0F

#define LANE_HEIGHT 16.0F
#define LANE_WEIGHT 100.0F /* in cards, so that it hardly moves */

typedef struct {
    uint32_t node; /* NO_INDEX for a lane that is kept free */
    float pull;    /* the sum of the heights that it is drawn toward; later their mean */
    float pulls;
    float height;
} WantedPosition;

typedef ARRAY(WantedPosition) WantedPositions;

/* Cards that want the same place move as one. `top` is the sum of the tops that each wishes for it.
 */
typedef struct {
    uint32_t end;
    float top;
    float count;
    float height;
} Cluster;

static void pull(WantedPositions *wishes, const Layout *layout, NodeId pulled, NodeId toward) {
    const uint32_t place = pulled.index - wishes->items[0].node;
    if (place < wishes->count && toward.index - wishes->items[0].node >= wishes->count) {
        const LayoutNode *node = &layout->nodes.items[toward.index];
        const float weight = node->consumed ? CONSUMED_WEIGHT : 1;
        wishes->items[place].pull += rect_centre(node->rect).y * weight;
        wishes->items[place].pulls += weight;
    }
}

static int by_pull(const void *first, const void *second) {
    const WantedPosition *a = first;
    const WantedPosition *b = second;
    return a->pull != b->pull ? (a->pull > b->pull) - (a->pull < b->pull)
                              : (a->node > b->node) - (a->node < b->node);
}

static void gather_pulls(WantedPositions *wishes, const Layout *layout) {
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (id_valid(wire->to) && wire->kind != WIRE_DELIVER && wire->kind != WIRE_FORWARD) {
            pull(wishes, layout, wire->from, wire->to);
        }
    }
    ARRAY_EACH (WantedPosition, wish, wishes) {
        wish->pull = wish->pulls > 0 ? wish->pull / wish->pulls
                                     : rect_centre(layout->nodes.items[wish->node].rect).y;
    }
}

/* A publisher's wire that goes straight to a queue must not seem to pass through an exchange. */
static void keep_lanes_free(WantedPositions *wishes, const Layout *layout, float spare, float gap) {
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        const LayoutNode *to = id_valid(wire->to) ? &layout->nodes.items[wire->to.index] : NULL;
        if (wire->kind == WIRE_PUBLISH && to && to->kind == NODE_QUEUE &&
            spare >= LANE_HEIGHT + gap) {
            array_push(wishes, (WantedPosition){NO_INDEX, rect_centre(to->rect).y, 1, LANE_HEIGHT});
            spare -= LANE_HEIGHT + gap;
        }
    }
}

static float top_of(const Cluster *cluster, Rect column, float gap) {
    const float lowest = rect_bottom(column) + gap - cluster->height;
    return fmaxf(fminf(cluster->top / cluster->count, lowest), column.y);
}

static void place(Layout *layout, const WantedPositions *wishes, Rect column, float gap) {
    ARRAY(Cluster) clusters = {0};
    for (uint32_t i = 0; i < wishes->count; i++) {
        const WantedPosition *wish = &wishes->items[i];
        const float weight = wish->node == NO_INDEX ? LANE_WEIGHT : 1;
        Cluster added = {i + 1, (wish->pull - wish->height / 2) * weight, weight,
                         wish->height + gap};
        for (; clusters.count; clusters.count--) {
            const Cluster *above = array_last(&clusters);
            if (top_of(above, column, gap) + above->height <= top_of(&added, column, gap)) {
                break;
            }
            added = (Cluster){i + 1, above->top + added.top - added.count * above->height,
                              above->count + added.count, above->height + added.height};
        }
        array_push(&clusters, added);
    }
    uint32_t next = 0;
    ARRAY_EACH (const Cluster, cluster, &clusters) {
        for (float y = top_of(cluster, column, gap); next < cluster->end; next++) {
            const WantedPosition *wish = &wishes->items[next];
            if (wish->node != NO_INDEX) {
                layout->nodes.items[wish->node].rect.y = roundf(y);
            }
            y += wish->height + gap;
        }
    }
    array_free(&clusters);
}

void align_cards(Layout *layout, NodeKind first_kind, NodeKind last_kind, Rect column, float gap) {
    WantedPositions wishes = {0};
    float spare = column.h + gap;
    for (uint32_t i = 0; i < layout->nodes.count; i++) {
        const NodeKind kind = layout->nodes.items[i].kind;
        if (kind >= first_kind && kind <= last_kind) {
            array_push(&wishes,
                       (WantedPosition){.node = i, .height = layout->nodes.items[i].rect.h});
            spare -= array_last(&wishes)->height + gap;
        }
    }
    if (wishes.count) {
        gather_pulls(&wishes, layout);
        if (first_kind == NODE_EXCHANGE) {
            keep_lanes_free(&wishes, layout, spare, gap);
        }
        array_sort(&wishes, by_pull);
        place(layout, &wishes, column, gap);
    }
    array_free(&wishes);
}
