#include "scene/align.h"

#include <math.h>

typedef struct {
    uint32_t node;
    float pull; /* the sum of the heights that it is drawn toward; later their mean */
    float pulls;
} Wish;

typedef ARRAY(Wish) Wishes;

/* Cards that want the same place move as one. `top` is the sum of the tops that each wishes for it.
 */
typedef struct {
    uint32_t end;
    float top;
    float count;
    float height;
} Cluster;

static void pull(Wishes *wishes, const Layout *layout, NodeId pulled, NodeId toward) {
    const uint32_t place = pulled.index - wishes->items[0].node;
    if (place < wishes->count && toward.index - wishes->items[0].node >= wishes->count) {
        wishes->items[place].pull += rect_centre(layout->nodes.items[toward.index].rect).y;
        wishes->items[place].pulls++;
    }
}

static int by_pull(const void *first, const void *second) {
    const Wish *a = first;
    const Wish *b = second;
    return a->pull != b->pull ? (a->pull > b->pull) - (a->pull < b->pull)
                              : (a->node > b->node) - (a->node < b->node);
}

static void sort_wishes(Wishes *wishes, const Layout *layout) {
    ARRAY_EACH (const Wire, wire, &layout->wires) {
        if (id_valid(wire->to) && wire->kind != WIRE_DELIVER) {
            pull(wishes, layout, wire->from, wire->to);
        }
    }
    ARRAY_EACH (Wish, wish, wishes) {
        wish->pull = wish->pulls > 0 ? wish->pull / wish->pulls
                                     : rect_centre(layout->nodes.items[wish->node].rect).y;
    }
    qsort(wishes->items, wishes->count, sizeof *wishes->items, by_pull);
}

static float top_of(const Cluster *cluster, Rect column, float gap) {
    const float lowest = rect_bottom(column) + gap - cluster->height;
    return fmaxf(fminf(cluster->top / cluster->count, lowest), column.y);
}

static void place(Layout *layout, const Wishes *wishes, Rect column, float gap) {
    ARRAY(Cluster) clusters = {0};
    for (uint32_t i = 0; i < wishes->count; i++) {
        const float height = layout->nodes.items[wishes->items[i].node].rect.h;
        Cluster added = {i + 1, wishes->items[i].pull - height / 2, 1, height + gap};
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
            Rect *rect = &layout->nodes.items[wishes->items[next].node].rect;
            rect->y = roundf(y);
            y += rect->h + gap;
        }
    }
    array_free(&clusters);
}

void align_cards(Layout *layout, NodeKind first_kind, NodeKind last_kind, Rect column, float gap) {
    Wishes wishes = {0};
    for (uint32_t i = 0; i < layout->nodes.count; i++) {
        const NodeKind kind = layout->nodes.items[i].kind;
        if (kind >= first_kind && kind <= last_kind) {
            array_push(&wishes, (Wish){.node = i});
        }
    }
    if (wishes.count) {
        sort_wishes(&wishes, layout);
        place(layout, &wishes, column, gap);
    }
    array_free(&wishes);
}
