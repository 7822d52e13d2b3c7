#include "scene/chips/chip_placement.h"

#include <stdio.h>
#include <string.h>

#include "base/min_max.h"
#include "scene/chips/frames_in_flight.h"
#include "scene/layout/card_layout.h"

#define CHIP_GAP 4.0F
#define SMALLEST_CHIP 19.0F

enum {
    MAX_IN_ROW = 20,
    MAX_HELD = 64,
    USUAL_PREFETCH = 10, /* a row shrinks its chips to hold this many slots */
};

/* The chips from `first` on, before they have their places. */
typedef struct {
    Rect rect;
    NodeId node;
    uint32_t first;
    uint32_t before; /* messages that are not shown, before the first chip and after the last */
    uint32_t after;
    bool from_right;
} ChipRow;

static Chip more_chip(NodeId node, uint32_t count) {
    Chip chip = blank_chip(CHIP_STYLE_MORE, node);
    snprintf(chip.text, sizeof chip.text, "+%.20s", count_describe(count).text);
    return chip;
}

static Rect next_place(ChipRow *row, float width, float height) {
    const Rect strip = row->from_right ? cut_right(&row->rect, width) : cut_left(&row->rect, width);
    (row->from_right ? cut_right : cut_left)(&row->rect, height < CHIP_SIZE - 4 ? 3 : CHIP_GAP);
    return rect_around(rect_centre(strip), width, height);
}

static float more_width(NodeId node, uint32_t count, float height) {
    return count ? chip_width(height, strlen(more_chip(node, count).text)) : 0;
}

/* Lays the row's chips side by side. Those that do not fit are counted in a last chip. */
static void arrange(Chips *chips, ChipRow row, float height) {
    size_t characters = 0;
    for (uint32_t i = row.first; i < chips->count; i++) {
        characters = MAX(characters, strlen(chips->items[i].text));
    }
    const float width = chip_width(height, characters);
    Chip earlier = more_chip(row.node, row.before);
    if (row.before) {
        earlier.rect = next_place(&row, more_width(row.node, row.before, height), height);
    }
    uint32_t left = row.after;
    for (uint32_t i = row.first; i < chips->count; i++) {
        left += chips->items[i].style != CHIP_STYLE_FREE_SLOT;
    }
    uint32_t placed = row.first;
    for (; placed < chips->count; placed++) {
        const uint32_t later = left - (chips->items[placed].style != CHIP_STYLE_FREE_SLOT);
        if (row.rect.w + 0.5F < width + more_width(row.node, later, height) + (later ? 3.0F : 0)) {
            break;
        }
        chips->items[placed].rect = next_place(&row, width, height);
        left = later;
    }
    chips->count = placed;
    if (left) {
        array_push(chips, more_chip(row.node, left));
        array_last(chips)->rect = next_place(&row, more_width(row.node, left, height), height);
    }
    if (row.before) {
        array_push(chips, earlier);
    }
}

static float share_left(const ChipContext *instant, Micros from_us, Micros until_us) {
    if (until_us > instant->horizon_us || until_us <= from_us) {
        return -1;
    }
    return CLAMP((float)(until_us - instant->now_us) / (float)(until_us - from_us), 0, 1);
}

/* Only a channel's oldest delivery runs against the consumer timeout. */
static float copy_timer(const ChipContext *instant, const MessageCopy *copy) {
    if (copy->state != COPY_UNACKED) {
        return share_left(instant, copy->since_us, copy->due_us);
    }
    const ChannelInfo channel = broker_channel_info(world_broker(instant->world), copy->channel);
    const bool oldest = channel.unacked && channel.oldest.delivery_tag == copy->delivery_tag;
    return oldest ? share_left(instant, copy->since_us, channel.overdue_us) : -1;
}

/* Returns how many it added. */
static uint32_t add_copies(Chips *chips, const ChipContext *instant, NodeId node, CopyState state) {
    static const ChipStyle LOOKS[] = {[COPY_READY] = CHIP_STYLE_READY,
                                      [COPY_UNACKED] = CHIP_STYLE_UNACKED,
                                      [COPY_DELAYED] = CHIP_STYLE_DELAYED};
    const QueueId queue = instant->layout->nodes.items[node.index].queue;
    MessageCopy copies[MAX_IN_ROW];
    const uint32_t count =
        broker_queue_copies(world_broker(instant->world), queue, state, copies, MAX_IN_ROW);
    for (const MessageCopy *copy = copies; copy < copies + count; copy++) {
        Chip chip = message_chip(instant, LOOKS[state], node, copy->message);
        chip_mark_redelivered(&chip, instant, copy->redelivered);
        chip.delivery_tag = state == COPY_UNACKED ? copy->delivery_tag : 0;
        chip.timer = copy_timer(instant, copy);
        array_push(chips, chip);
    }
    return count;
}

/* Chips shrink a little so that a usual prefetch shows whole. */
static float queue_chip_height(const ChipRow *row, uint32_t count) {
    const float fitting = (row->rect.w + CHIP_GAP) / (float)MAX(count, 1) - CHIP_GAP - 0.1F;
    return count <= USUAL_PREFETCH && fitting >= SMALLEST_CHIP + 2 ? MIN(fitting, row->rect.h)
                                                                   : row->rect.h;
}

static void place_queue(Chips *chips, const ChipContext *instant, NodeId id) {
    const LayoutNode *node = &instant->layout->nodes.items[id.index];
    const QueueCard card = queue_card(node);
    const QueueInfo info = broker_queue_info(world_broker(instant->world), node->queue);
    if (card.ready_chips.h > 0) {
        ChipRow row = {card.ready_chips, id, chips->count, 0, info.ready + info.delayed, true};
        row.after -= add_copies(chips, instant, id, COPY_READY);
        row.after -= add_copies(chips, instant, id, COPY_DELAYED);
        arrange(chips, row, queue_chip_height(&row, info.ready + info.delayed));
    }
    if (card.unacked_chips.h > 0) {
        ChipRow row = {card.unacked_chips, id, chips->count, 0, info.unacked, true};
        row.after -= add_copies(chips, instant, id, COPY_UNACKED);
        arrange(chips, row, queue_chip_height(&row, info.unacked));
    }
}

PrefetchLimit consumer_prefetch_limit(const World *world, ConsumerId consumer) {
    const Scenario *scenario = world_scenario(world);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    const ChannelId channel = world_client(world, client_of_consumer(scenario, consumer)).channel;
    SubscriptionInfo subscriptions[MAX_IN_ROW];
    const uint32_t count =
        broker_channel_subscriptions(world_broker(world), channel, subscriptions, MAX_IN_ROW);
    if (count == 0) {
        const bool plain = spec->queues.count == 1 && !spec->has_setup && spec->prefetch;
        return (PrefetchLimit){.slots = plain && !spec->auto_ack ? spec->prefetch : 0,
                               .known = plain};
    }
    uint32_t sum = 0;
    bool limited = true;
    for (const SubscriptionInfo *one = subscriptions; one < subscriptions + count; one++) {
        limited = limited && one->prefetch && !one->no_ack;
        sum += one->prefetch;
    }
    const uint32_t global = broker_channel_info(world_broker(world), channel).global_prefetch;
    const bool own = limited && (!global || sum < global);
    return (PrefetchLimit){own ? sum : global, true, own && count > 1};
}

static Chip held_chip(const ChipContext *instant, NodeId node, const DeliveryView *held) {
    static const ChipStyle LOOKS[] = {[DELIVERY_BUFFERED] = CHIP_STYLE_BUFFERED,
                                      [DELIVERY_RUNNING] = CHIP_STYLE_RUNNING,
                                      [DELIVERY_HUNG] = CHIP_STYLE_HUNG,
                                      [DELIVERY_ABANDONED] = CHIP_STYLE_ABANDONED};
    const ChipStyle style = held->settled ? CHIP_STYLE_SETTLED
                            : held->stale ? CHIP_STYLE_STALE
                                          : LOOKS[held->state];
    Chip chip = message_chip(instant, style, node, held->message);
    chip_mark_redelivered(&chip, instant, held->redelivered);
    chip.tagged = instant->layout->nodes.items[node.index].density == CARD_DETAIL_FULL;
    chip.delivery_tag = held->delivery_tag;
    if (held->work_until_us != NEVER && held->work_until_us > held->work_from_us) {
        chip.progress = (float)(instant->now_us - held->work_from_us) /
                        (float)(held->work_until_us - held->work_from_us);
    }
    return chip;
}

/* In a row that overflows, the oldest give way so that the one being handled stays in view. */
static uint32_t first_shown(const DeliveryView *held, uint32_t count, uint32_t fitting) {
    uint32_t running = 0;
    while (running < count && held[running].state == DELIVERY_ABANDONED) {
        running++;
    }
    return count > fitting && running + 3 > fitting ? MIN(running + 4 - fitting, count - 1) : 0;
}

static void place_slots(Chips *chips, const ChipContext *instant, NodeId id) {
    const LayoutNode *node = &instant->layout->nodes.items[id.index];
    ChipRow row = {.rect = consumer_card(node).slots, .node = id, .first = chips->count};
    if (row.rect.h <= 0) {
        return;
    }
    const uint32_t prefetch = consumer_prefetch_limit(instant->world, node->consumer).slots;
    const float wanted = prefetch <= USUAL_PREFETCH ? (float)MAX(prefetch, 1) : 1;
    const float height = CLAMP((row.rect.w + 3) / wanted - 3.1F, SMALLEST_CHIP, row.rect.h);
    const float slot =
        height < CHIP_SIZE - 4 ? height : MIN(height, (row.rect.w + 4) / wanted - 4.1F);

    DeliveryView held[MAX_HELD];
    const uint32_t count = world_client_deliveries(instant->world, node->consumer, held, MAX_HELD);
    row.before = first_shown(held, count, (uint32_t)((row.rect.w + 4) / (slot + 3.1F)));
    row.after = world_consumer(instant->world, node->consumer).held - count;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        taken += !held[i].settled && !held[i].stale;
        if (i >= row.before) {
            array_push(chips, held_chip(instant, id, &held[i]));
        }
    }
    for (; taken < MIN(prefetch, MAX_IN_ROW) && !row.after; taken++) {
        array_push(chips, blank_chip(CHIP_STYLE_FREE_SLOT, id));
    }
    arrange(chips, row, slot);
}

void chips_place(Chips *chips, const ChipContext *instant) {
    const Layout *layout = instant->layout;
    chips->count = 0;
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        if (layout->nodes.items[id.index].kind == NODE_QUEUE) {
            place_queue(chips, instant, id);
        } else if (layout->nodes.items[id.index].kind == NODE_CONSUMER) {
            place_slots(chips, instant, id);
        }
    }
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        const NodeKind kind = layout->nodes.items[id.index].kind;
        if (kind == NODE_PUBLISHER || kind == NODE_CONSUMER) {
            chips_place_in_flight(chips, instant, id);
        }
    }
}

static bool in_broker(const Chip *chip) {
    return chip->style <= CHIP_STYLE_DELAYED;
}

/* How surely `later` is the same chip one event on; 0 if it is not. A copy in the broker may move
 * to another queue, as a dead letter does. */
static int likeness(const Chip *chip, const Chip *later) {
    if (later->style >= CHIP_STYLE_ACK || !id_equal(chip->message.id, later->message.id) ||
        in_broker(chip) != in_broker(later)) {
        return 0;
    }
    const bool same_node = id_equal(chip->node, later->node);
    if (!in_broker(chip) && (!same_node || chip->delivery_tag != later->delivery_tag)) {
        return 0;
    }
    return 1 + 2 * same_node + (chip->style == later->style);
}

void chips_interpolate(Chips *chips, const Chips *next, float share) {
    const float eased = share * share * (3 - 2 * share);
    ARRAY_EACH (Chip, chip, chips) {
        if (chip->style >= CHIP_STYLE_ACK || !id_valid(chip->message.id)) {
            continue;
        }
        const Chip *same = NULL;
        ARRAY_EACH (const Chip, later, next) {
            same = likeness(chip, later) > (same ? likeness(chip, same) : 0) ? later : same;
        }
        if (!same) {
            chip->opacity = 1 - eased;
        } else if (!same->travelling) {
            chip->rect = rect_lerp(chip->rect, same->rect, eased);
        }
    }
}
