#include "scene/chips/chip_motion.h"

#include <string.h>

#include "base/min_max.h"
#include "scene/activity/recent_records.h"
#include "scene/chips/chip_placement.h"

/* The shares of a hop between which a requeued message leaves Ready again. */
#define REDELIVERY_STARTS 0.45F
#define REDELIVERY_ENDS 0.8F

/* The shares of an event's motion at which its first phase ends and its second begins. */
#define FIRST_PHASE_ENDS 0.45F
#define SECOND_PHASE_STARTS 0.58F

static bool in_broker(const Chip *chip) {
    return chip->style <= CHIP_STYLE_DROPPED;
}

/* How surely `earlier` is the same chip; 0 if it is not. A copy in the broker may move to another
 * queue, as a dead letter does. */
static int likeness(const Chip *earlier, const Chip *chip) {
    const bool same_node = id_equal(chip->node, earlier->node);
    const bool same_style = chip->style == earlier->style;
    if (!id_equal(chip->message.id, earlier->message.id) || in_broker(chip) != in_broker(earlier)) {
        return 0;
    }
    if (chip->style >= CHIP_STYLE_ACK || earlier->style >= CHIP_STYLE_ACK) {
        return same_node && same_style && chip->delivery_tag == earlier->delivery_tag;
    }
    if (in_broker(chip) ? chip_is_gone(earlier) && !same_style
                        : !same_node || chip->delivery_tag != earlier->delivery_tag) {
        return 0;
    }
    return 1 + 2 * same_node + same_style;
}

/* A delivery comes out of its Ready message, and an ack or a publish out of the consumer's chip. */
static const Chip *source_of(const Chips *earlier, const Chip *chip) {
    ARRAY_EACH (const Chip, source, earlier) {
        const bool fits = chip->style == CHIP_STYLE_DELIVERED
                              ? source->style == CHIP_STYLE_READY
                              : id_equal(source->node, chip->node) && !source->travelling;
        if (chip->travelling && fits && id_valid(chip->message.id) &&
            id_equal(source->message.id, chip->message.id)) {
            return source;
        }
    }
    return NULL;
}

/* Finds the chip's earlier self, and marks that as taken by making it invisible. */
static const Chip *take_earlier(Chips *earlier, const Chip *chip) {
    Chip *same = NULL;
    ARRAY_EACH (Chip, other, earlier) {
        if (other->opacity > 0 && likeness(other, chip) > (same ? likeness(same, chip) : 0)) {
            same = other;
        }
    }
    if (same) {
        same->opacity = 0;
    }
    return same;
}

/* The exchange through which a dead letter has gone to another queue; NULL if there is none. */
static const LayoutNode *exchange_passed(const Layout *layout, const Chip *earlier,
                                         const Chip *chip) {
    if (id_equal(earlier->node, chip->node) || !in_broker(earlier) || !in_broker(chip)) {
        return NULL;
    }
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (wire->kind == WIRE_DEAD_LETTER && id_equal(wire->from, earlier->node) &&
            wire->to.index < layout->first_queue.index) {
            return &layout->nodes.items[wire->to.index];
        }
    }
    return NULL;
}

static Rect rect_on_the_way(const Layout *layout, const Chip *source, const Chip *chip,
                            float share) {
    const LayoutNode *exchange = exchange_passed(layout, source, chip);
    if (!exchange) {
        Rect rect = rect_lerp(source->rect, chip->rect, share);
        if (chip_is_gone(chip)) {
            /* It first falls out of its bar, so that it does not pass over the other messages. */
            rect = rect_lerp(source->rect, chip->rect, MIN(share * 2.5F, 1));
            rect.x = lerp(source->rect.x, chip->rect.x, share * share);
        }
        return rect;
    }
    const Point edge = {rect_right(exchange->rect), rect_centre(exchange->rect).y};
    const Rect middle = rect_around(edge, chip_width(CHIP_SIZE, strlen(chip->text)), CHIP_SIZE);
    return share < 0.5F ? rect_lerp(source->rect, middle, 2 * share)
                        : rect_lerp(middle, chip->rect, 2 * share - 1);
}

/* Moves each chip back toward where it was. New chips fade in, and those that have gone fade out.
 */
static void blend(const Layout *layout, Chips *chips, Chips *earlier, float share) {
    const float eased = share * share * (3 - 2 * share);
    ARRAY_EACH (Chip, chip, chips) {
        const Chip *same = take_earlier(earlier, chip);
        const Chip *source = same ? same : source_of(earlier, chip);
        if (source && !same && chip_is_pill(chip)) {
            const Rect start = rect_around(rect_centre(source->rect), chip->rect.w, chip->rect.h);
            chip->rect = rect_lerp(start, chip->rect, eased);
        } else if (source) {
            chip->rect = rect_on_the_way(layout, source, chip, eased);
            /* Its words stay behind until it has reached its slot. */
            if (source->travelling && eased < 0.9F) {
                chip->words_width = 0;
                chip->tag_place = TAG_PLACE_NONE;
            }
        }
        chip->opacity = same ? 1 : MIN(eased * (source ? 4.0F : 1.0F), 1);
    }
    ARRAY_EACH (Chip, gone, earlier) {
        if (gone->opacity > 0 && eased < 0.5F) {
            gone->opacity = 1 - 2 * eased;
            array_push(chips, *gone);
        }
    }
}

static bool was_requeued(RecordSlice event, const Notice *delivery) {
    ARRAY_EACH (const EventRecord, record, &event) {
        if (record_is_notice(record, NOTICE_REQUEUED) &&
            id_equal(record->notice.message.id, delivery->message.id)) {
            return true;
        }
    }
    return false;
}

/* Appends the event's deliveries: either those of messages that it requeued, or the others. */
static void add_deliveries(Notices *out, RecordSlice event, bool requeued) {
    if (event.count >= MAX_RECORDS_OF_EVENT) {
        return; /* some are missing, and so many messages are a solid bar anyway */
    }
    ARRAY_EACH (const EventRecord, record, &event) {
        if (record_is_notice(record, NOTICE_DELIVERED) &&
            was_requeued(event, &record->notice) == requeued) {
            array_push(out, record->notice);
        }
    }
}

static bool is_gone_again(RecordSlice later, const Notice *delivery) {
    ARRAY_EACH (const EventRecord, record, &later) {
        if (record->kind == RECORD_NOTICE && record->notice.from == COPY_UNACKED &&
            id_equal(record->notice.message.id, delivery->message.id)) {
            return true;
        }
    }
    return false;
}

/* Finds the latest requeued messages that have not left Ready yet. Returns how far they have gone
 * out, from 0 to 1. */
static float find_unsent(Notices *unsent, const ChipContext *context) {
    const float hop_us = (float)world_scenario(context->world)->latency_us;
    unsent->count = 0;
    for (RecordSlice rest = context->recent; rest.count;) {
        const RecordSlice event = last_event_of(rest);
        const RecordSlice later = {rest.items + rest.count, context->recent.count - rest.count};
        const float share = (float)(context->now_us - event.items->at_us) / hop_us;
        if (share >= REDELIVERY_ENDS) {
            break;
        }
        add_deliveries(unsent, event, true);
        if (unsent->count) {
            unsent->count = is_gone_again(later, unsent->items) ? 0 : unsent->count;
            return MAX(share - REDELIVERY_STARTS, 0) / (REDELIVERY_ENDS - REDELIVERY_STARTS);
        }
        rest.count -= event.count;
    }
    return 0;
}

static void swap_chips(Chips *a, Chips *b) {
    const Chips kept = *a;
    *a = *b;
    *b = kept;
}

void chips_at_rest(MovingChips *moving, ChipContext context) {
    const float gone_out = find_unsent(&moving->unsent, &context);
    context.unsent = &moving->unsent;
    chips_place(&moving->chips, &context);
    if (gone_out > 0) {
        moving->unsent.count = 0;
        chips_place(&moving->sent, &context);
        blend(context.layout, &moving->sent, &moving->chips, gone_out);
        swap_chips(&moving->sent, &moving->chips);
    }
}

/* The chips after the event, but before its deliveries. Returns whether it has any. */
static bool place_before_deliveries(MovingChips *moving, Chips *out, ChipContext after) {
    find_unsent(&moving->unsent, &after);
    const uint32_t requeued = moving->unsent.count;
    add_deliveries(&moving->unsent, last_event_of(after.recent), false);
    after.unsent = &moving->unsent;
    if (moving->unsent.count == requeued) {
        return false;
    }
    chips_place(out, &after);
    return true;
}

void chips_in_motion(MovingChips *moving, ChipContext before, ChipContext after, float share) {
    chips_at_rest(moving, before);
    swap_chips(&moving->chips, &moving->earlier);
    const bool second_phase = share >= SECOND_PHASE_STARTS;
    if (!place_before_deliveries(moving, second_phase ? &moving->earlier : &moving->chips, after)) {
        chips_at_rest(moving, after);
    } else if (second_phase) {
        chips_at_rest(moving, after);
        share = (share - SECOND_PHASE_STARTS) / (1 - SECOND_PHASE_STARTS);
    } else {
        share = MIN(share / FIRST_PHASE_ENDS, 1);
    }
    blend(after.layout, &moving->chips, &moving->earlier, share);
}

void moving_chips_free(MovingChips *moving) {
    array_free(&moving->chips);
    array_free(&moving->unsent);
    array_free(&moving->earlier);
    array_free(&moving->sent);
}
