#include "scene/chips/chip_placement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/min_max.h"
#include "scene/activity/handler_progress.h"
#include "scene/chips/frames_in_flight.h"
#include "scene/layout/card_layout.h"

#define SMALLEST_CHIP 18.0F
#define SMALLEST_IN_ONE_ROW 26.0F
#define LARGEST_BESIDE_CROWD 36.0F
#define TAG_HEIGHT 14.0F

enum {
    MAX_IN_BAR = 40,
    MAX_HELD = 64,
    MAX_FREE_SLOTS = 16,
    MAX_SUBSCRIPTIONS = 20,
};

/* Rows of chips of one size. */
typedef struct {
    float width;
    float height;
    float gap;
    uint32_t rows;
    uint32_t columns;
} ChipGrid;

static ChipGrid grid_of(Rect rect, float height, size_t characters) {
    ChipGrid grid = {chip_width(height, characters), height,
                     height > 36   ? 7.0F
                     : height > 25 ? 4.0F
                                   : 3.0F,
                     0, 0};
    grid.rows = (uint32_t)fmaxf((rect.h + grid.gap) / (height + grid.gap), 0);
    grid.columns = (uint32_t)fmaxf((rect.w + grid.gap) / (grid.width + grid.gap), 0);
    return grid;
}

/* The largest chips of which `count` fit. One row is better than several, unless its chips are
 * small and several rows have clearly larger ones. If that many do not fit, it gives the smallest.
 */
static ChipGrid fit_grid(Rect rect, uint32_t count, size_t characters) {
    ChipGrid grid = grid_of(rect, SMALLEST_CHIP, characters);
    ChipGrid one_row = {0};
    for (int height = (int)SMALLEST_CHIP + 1; height <= (int)rect.h; height++) {
        const ChipGrid larger = grid_of(rect, (float)height, characters);
        grid = larger.rows * larger.columns >= count ? larger : grid;
        one_row = larger.columns >= count ? larger : one_row;
    }
    one_row.rows = 1;
    return one_row.height >= fminf(SMALLEST_IN_ONE_ROW, grid.height - 3) ? one_row : grid;
}

static size_t longest_text(const Chips *chips, uint32_t first) {
    size_t characters = 0;
    for (uint32_t i = first; i < chips->count; i++) {
        characters = MAX(characters, strlen(chips->items[i].text));
    }
    return characters;
}

static Chip counting_chip(ChipStyle style, NodeId node, uint32_t count) {
    Chip chip = blank_chip(style, node);
    chip.count = count;
    snprintf(chip.text, sizeof chip.text, "%s%.20s", style == CHIP_STYLE_MORE ? "+" : "",
             count_describe(count).text);
    return chip;
}

static float share_left(const ChipContext *context, Micros from_us, Micros until_us) {
    if (until_us > context->horizon_us || until_us <= from_us) {
        return -1;
    }
    return CLAMP((float)(until_us - context->now_us) / (float)(until_us - from_us), 0, 1);
}

/* Only a channel's oldest delivery runs against the consumer timeout. */
static float copy_timer(const ChipContext *context, const MessageCopy *copy) {
    if (copy->state != COPY_UNACKED) {
        return share_left(context, copy->since_us, copy->due_us);
    }
    const ChannelInfo channel = broker_channel_info(world_broker(context->world), copy->channel);
    const bool oldest = channel.unacked && channel.oldest.delivery_tag == copy->delivery_tag;
    return oldest ? share_left(context, copy->since_us, channel.overdue_us) : -1;
}

QueueInfo shown_queue_info(const ChipContext *context, QueueId queue) {
    QueueInfo info = broker_queue_info(world_broker(context->world), queue);
    ARRAY_EACH (const Notice, notice, context->unsent) {
        if (id_equal(notice->queue, queue) && info.unacked) {
            info.unacked--;
            info.ready++;
        }
    }
    return info;
}

uint64_t shown_unacked(const ChipContext *context, const LayoutNode *node) {
    uint64_t unacked = (uint64_t)world_metric(
        context->world, &(Metric){"", METRIC_CONSUMER_UNACKED, node->consumer.index, 1});
    ARRAY_EACH (const Notice, notice, context->unsent) {
        unacked -= unacked &&
                   id_equal(world_channel_client(context->world, notice->channel), node->client);
    }
    return unacked;
}

static void add_copies(Chips *chips, const ChipContext *context, NodeId node, CopyState state) {
    static const ChipStyle STYLES[] = {[COPY_READY] = CHIP_STYLE_READY,
                                       [COPY_UNACKED] = CHIP_STYLE_UNACKED,
                                       [COPY_DELAYED] = CHIP_STYLE_DELAYED};
    const QueueId queue = context->layout->nodes.items[node.index].queue;
    MessageCopy copies[MAX_IN_BAR];
    const uint32_t count =
        broker_queue_copies(world_broker(context->world), queue, state, copies, MAX_IN_BAR);
    for (const MessageCopy *copy = copies; copy < copies + count; copy++) {
        Chip chip = message_chip(context, STYLES[state], node, copy->message);
        chip_mark_redelivered(&chip, context, copy->redelivered);
        chip.delivery_tag = state == COPY_UNACKED ? copy->delivery_tag : 0;
        chip.channel = copy->channel;
        chip.timer = copy_timer(context, copy);
        if (!delivery_is_unsent(context, queue, copy->message.id, chip.delivery_tag)) {
            array_push(chips, chip);
        }
    }
}

static void add_ready(Chips *chips, const ChipContext *context, NodeId node) {
    ARRAY_EACH (const Notice, notice, context->unsent) {
        if (id_equal(notice->queue, context->layout->nodes.items[node.index].queue)) {
            array_push(chips, message_chip(context, CHIP_STYLE_READY, node, notice->message));
            chip_mark_redelivered(array_last(chips), context, notice->redelivered);
        }
    }
    add_copies(chips, context, node, COPY_READY);
    add_copies(chips, context, node, COPY_DELAYED);
}

static Rect track_inside(Rect track) {
    const float padding = track.h > 56   ? 9.0F
                          : track.h > 46 ? 7.0F
                          : track.h > 36 ? 5.0F
                          : track.h > 20 ? 3.0F
                                         : 0;
    return rect_inset(track, padding, padding);
}

/* The chips from `first` on fill the track from its right end, where messages leave. If they are
 * too many, one bar takes their place. `peers` is the count of the queue's other bar: where it
 * can, a bar has the same chips as that one, so that their lengths can be compared. */
static void arrange_bar(Chips *chips, uint32_t first, Rect track, Chip bar, uint32_t peers) {
    const Rect inside = track_inside(track);
    const size_t characters = longest_text(chips, first);
    ChipGrid grid = fit_grid(inside, MAX(bar.count, peers), characters);
    if (grid.rows > 1 || grid.columns < MAX(bar.count, peers)) {
        grid = fit_grid(inside, bar.count, characters);
        if (grid.height > LARGEST_BESIDE_CROWD) {
            grid = fit_grid((Rect){0, 0, inside.w, LARGEST_BESIDE_CROWD}, bar.count, characters);
        }
    }
    if (!grid.columns || grid.rows * grid.columns < bar.count ||
        chips->count - first != bar.count) {
        chips->count = first;
        bar.rect = inside;
        if (inside.w > 8) {
            array_push(chips, bar);
        }
        return;
    }
    const uint32_t rows = (bar.count + grid.columns - 1) / grid.columns;
    const uint32_t columns = (bar.count + rows - 1) / rows;
    const float top =
        rect_centre(inside).y - ((float)rows * (grid.height + grid.gap) - grid.gap) / 2;
    for (uint32_t i = 0; i < bar.count; i++) {
        const uint32_t row = i / columns;
        chips->items[first + i].in_rows = rows > 1;
        chips->items[first + i].rect =
            (Rect){rect_right(inside) - grid.width - (float)(i % columns) * (grid.width + grid.gap),
                   top + (float)row * (grid.height + grid.gap), grid.width, grid.height};
    }
}

QueueOutcome shown_queue_outcome(const ChipContext *context, const LayoutNode *node) {
    const QueueOutcome outcome =
        queue_outcome(context->world, context->recent, node->queue, context->now_us);
    const bool lasts = node->density == CARD_DETAIL_FULL ||
                       (node->density == CARD_DETAIL_MEDIUM && queue_outcome_is_move(&outcome));
    return outcome.fresh || lasts ? outcome : (QueueOutcome){0};
}

/* Messages that have gone from the broker stay for a while under the bars. */
static void place_outcome(Chips *chips, const ChipContext *context, NodeId id, Rect row) {
    const QueueOutcome outcome =
        shown_queue_outcome(context, &context->layout->nodes.items[id.index]);
    if (queue_outcome_is_move(&outcome)) {
        return;
    }
    const bool harm = outcome.kind == NOTICE_DROPPED || outcome.kind == NOTICE_REFUSED;
    const uint32_t fitting = row.w > 300                         ? MAX_OUTCOME_MESSAGES
                             : row.w > 250 && outcome.count == 2 ? 2
                                                                 : 1;
    for (uint32_t i = outcome.named - MIN(outcome.named, fitting); i < outcome.named; i++) {
        Chip chip = message_chip(context, harm ? CHIP_STYLE_DROPPED : CHIP_STYLE_DELETED, id,
                                 outcome.messages[i]);
        const float width = chip_width(22, strlen(chip.text));
        chip.rect = rect_around(rect_centre(cut_left(&row, width)), width, 22);
        chip.count = 0;
        cut_left(&row, 6);
        array_push(chips, chip);
    }
}

static void place_queue(Chips *chips, const ChipContext *context, NodeId id) {
    const LayoutNode *node = &context->layout->nodes.items[id.index];
    const QueueCard card = queue_card(node);
    const QueueInfo info = shown_queue_info(context, node->queue);
    const uint32_t waiting = info.ready + info.delayed;
    const bool tokens = node->density < CARD_DETAIL_TINY || !node->consumed;
    uint32_t first = chips->count;
    if (waiting) {
        if (tokens && waiting <= MAX_IN_BAR) {
            add_ready(chips, context, id);
        }
        arrange_bar(chips, first, card.ready.track,
                    counting_chip(CHIP_STYLE_READY_BAR, id, waiting), info.unacked);
    }
    first = chips->count;
    if (info.unacked) {
        if (tokens && info.unacked <= MAX_IN_BAR) {
            add_copies(chips, context, id, COPY_UNACKED);
        }
        arrange_bar(chips, first, card.unacked.track,
                    counting_chip(CHIP_STYLE_UNACKED_BAR, id, info.unacked), waiting);
    }
    if (card.outcome.h > 0) {
        place_outcome(chips, context, id, card.outcome);
    }
}

PrefetchLimit consumer_prefetch_limit(const World *world, ConsumerId consumer) {
    const Scenario *scenario = world_scenario(world);
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    const ChannelId channel = world_client(world, client_of_consumer(scenario, consumer)).channel;
    SubscriptionInfo subscriptions[MAX_SUBSCRIPTIONS];
    const uint32_t count = broker_channel_subscriptions(world_broker(world), channel, subscriptions,
                                                        MAX_SUBSCRIPTIONS);
    if (count == 0) {
        const bool plain = spec->queues.count == 1 && !spec->has_setup && spec->prefetch &&
                           !client_is_real(scenario, client_of_consumer(scenario, consumer));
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

/* A consumer can still hold a message that RabbitMQ has since delivered again. Those later
 * deliveries do not count for its chip. */
static uint32_t deliveries_until(const ChipContext *context, ClientId client,
                                 const DeliveryView *held, uint32_t in_all) {
    if (!context->recent.count || context->recent.items->at_us > held->received_us) {
        const MessageView view = world_message(context->world, held->message.id);
        return !held->stale && id_equal(view.client, client) ? in_all : 0;
    }
    ARRAY_EACH (const EventRecord, record, &context->recent) {
        in_all -= in_all && record->at_us > held->received_us && record_is_delivery(record) &&
                  id_equal(record->message, held->message.id);
    }
    return in_all;
}

static Chip held_chip(const ChipContext *context, NodeId node, const DeliveryView *held) {
    static const ChipStyle STYLES[] = {[DELIVERY_BUFFERED] = CHIP_STYLE_BUFFERED,
                                       [DELIVERY_RUNNING] = CHIP_STYLE_RUNNING,
                                       [DELIVERY_HUNG] = CHIP_STYLE_HUNG,
                                       [DELIVERY_ABANDONED] = CHIP_STYLE_ABANDONED};
    const ChipStyle style = held->settled ? CHIP_STYLE_SETTLED
                            : held->stale ? CHIP_STYLE_STALE
                                          : STYLES[held->state];
    Chip chip = message_chip(context, style, node, held->message);
    chip_mark_redelivered(&chip, context, held->redelivered);
    if (chip.deliveries) {
        chip.deliveries = deliveries_until(context, context->layout->nodes.items[node.index].client,
                                           held, chip.deliveries);
    }
    chip.delivery_tag = held->delivery_tag;
    chip.threw = held->threw;
    const ConsumerId consumer = context->layout->nodes.items[node.index].consumer;
    if (style == CHIP_STYLE_BUFFERED &&
        world_scenario(context->world)->instances.items[consumer.index].spec->by_hand) {
        chip.style = CHIP_STYLE_RUNNING; /* the learner is its handler */
    }
    chip.progress = delivery_work_done(held, context->now_us);
    return chip;
}

/* If not all deliveries fit, the oldest give way so that the one being handled stays in view. */
static uint32_t first_shown(const DeliveryView *held, uint32_t count, uint32_t fitting) {
    uint32_t running = 0;
    while (running < count && held[running].state == DELIVERY_ABANDONED) {
        running++;
    }
    return running < count && running >= fitting ? running + 1 - fitting : 0;
}

static uint32_t free_slots(const ChipContext *context, ConsumerId consumer,
                           const DeliveryView *held, uint32_t count) {
    const ClientId client = client_of_consumer(world_scenario(context->world), consumer);
    const ClientState state = world_client(context->world, client).state;
    if (!context->details.prefetch || state == CLIENT_CRASHED || state == CLIENT_STOPPED) {
        return 0;
    }
    uint32_t slots = MIN(consumer_prefetch_limit(context->world, consumer).slots, MAX_FREE_SLOTS);
    for (uint32_t i = 0; i < count && slots; i++) {
        slots -= !held[i].stale;
    }
    return slots;
}

/* Fills the rows from the left. A single chip has its badges beside it. Chips that no longer fit
 * are free slots, and are left out. */
static void arrange_slots(Chips *chips, uint32_t first, Rect rect, ChipGrid grid, TagPlace tags) {
    const uint32_t count = chips->count - first;
    const uint32_t rows = (count + grid.columns - 1) / MAX(grid.columns, 1);
    const float height = (float)rows * (grid.height + grid.gap) - grid.gap +
                         (tags == TAG_PLACE_BELOW ? TAG_HEIGHT : 0);
    const float row_gap = grid.gap;
    /* Words on the chips, or under them, may be wider than the chips. */
    if (rows == 1 && count > 1 && tags != TAG_PLACE_BESIDE &&
        array_last(chips)->style != CHIP_STYLE_MORE) {
        grid.gap = CLAMP((rect.w - (float)count * grid.width) / (float)(count - 1), grid.gap, 10);
    }
    Point at = {rect.x, rect_centre(rect).y - height / 2};
    for (uint32_t i = 0; i < count; i++) {
        Chip *chip = &chips->items[first + i];
        at = i && i % grid.columns == 0 ? (Point){rect.x, at.y + grid.height + row_gap} : at;
        if (!chip->count && at.x + grid.width > rect_right(rect) + 0.5F) {
            chips->count = first + i;
            return;
        }
        const bool more = chip->style == CHIP_STYLE_MORE;
        chip->rect = (Rect){at.x, at.y, more ? rect_right(rect) - at.x : grid.width, grid.height};
        chip->words_width = count == 1 ? rect.w - grid.width - 9 : 0;
        chip->in_rows = rows > 1;
        chip->tag_place = chip->delivery_tag ? tags : TAG_PLACE_NONE;
        at.x += grid.width + grid.gap + (chip->tag_place == TAG_PLACE_BESIDE ? TAG_WIDTH : 0);
    }
}

/* The size of a consumer's chips, and where their tags fit. It holds `total` of the `wanted`. */
static ChipGrid fit_slots(TagPlace *tags, const ChipContext *context, Rect rect, uint32_t total,
                          uint32_t wanted, size_t characters) {
    const ChipGrid above_tags =
        fit_grid((Rect){0, 0, rect.w, rect.h - TAG_HEIGHT}, wanted, characters);
    const bool tagged = context->details.tags && wanted > 1;
    if (tagged && above_tags.height >= 25 && above_tags.columns >= wanted) {
        *tags = TAG_PLACE_BELOW;
        return above_tags;
    }
    const ChipGrid grid = fit_grid(rect, wanted, characters);
    const float with_tag = grid.width + grid.gap + TAG_WIDTH;
    const bool beside = tagged && grid.columns >= wanted &&
                        (float)MAX(total, MIN(wanted, 3)) * with_tag <= rect.w + 10;
    *tags = beside ? TAG_PLACE_BESIDE : TAG_PLACE_NONE;
    /* If a count must stand for some of them anyway, the others may as well be readable. */
    return grid.rows == 1 && total > grid.columns ? grid_of(rect, fminf(rect.h, 22), characters)
                                                  : grid;
}

static void place_slots(Chips *chips, const ChipContext *context, NodeId id) {
    const LayoutNode *node = &context->layout->nodes.items[id.index];
    const Rect rect = consumer_card(node).slots;
    if (rect.h <= 0) {
        return;
    }
    DeliveryView held[MAX_HELD];
    const uint32_t read = world_client_deliveries(context->world, node->consumer, held, MAX_HELD);
    const uint32_t total = world_consumer(context->world, node->consumer).held;
    const uint32_t wanted = total + free_slots(context, node->consumer, held, read);
    const size_t characters =
        read ? strlen(message_chip_label(world_scenario(context->world), held[read - 1].message.id)
                          .text)
             : 1;
    TagPlace tags = TAG_PLACE_NONE;
    const ChipGrid grid = fit_slots(&tags, context, rect, total, wanted, characters);
    const uint32_t places = grid.rows * grid.columns;
    const uint32_t shown =
        total <= MIN(places, read) ? total : MIN(places - MIN(places, total > 99 ? 3U : 2U), read);
    const uint32_t skipped = shown && shown < total ? first_shown(held, read, shown) : 0;
    const uint32_t first = chips->count;
    for (uint32_t i = skipped; i < skipped + shown; i++) {
        array_push(chips, held_chip(context, id, &held[i]));
    }
    if (shown < total) {
        array_push(chips, counting_chip(CHIP_STYLE_MORE, id, total - shown));
    }
    uint64_t used = shown_unacked(context, node);
    for (uint32_t i = 0; i < read && used; i++) {
        used -= !held[i].stale;
    }
    for (uint64_t i = 0; shown == total && chips->count - first < MIN(wanted, places); i++) {
        array_push(chips, blank_chip(i < used ? CHIP_STYLE_USED_SLOT : CHIP_STYLE_FREE_SLOT, id));
    }
    arrange_slots(chips, first, rect, grid, tags);
}

void chips_place(Chips *chips, const ChipContext *context) {
    const Layout *layout = context->layout;
    chips->count = 0;
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        if (layout->nodes.items[id.index].kind == NODE_QUEUE) {
            place_queue(chips, context, id);
        } else if (layout->nodes.items[id.index].kind == NODE_CONSUMER) {
            place_slots(chips, context, id);
        }
    }
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        const NodeKind kind = layout->nodes.items[id.index].kind;
        if (kind == NODE_PUBLISHER || kind == NODE_CONSUMER) {
            chips_place_in_flight(chips, context, id);
        }
    }
}
