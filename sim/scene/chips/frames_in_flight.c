#include "scene/chips/frames_in_flight.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/min_max.h"

#define PILL_HEIGHT 22.0F

enum {
    MAX_IN_FLIGHT = 100
};

typedef struct {
    const char *word; /* NULL for a frame that is not drawn */
    ChipStyle style;
} FrameLabel;

static FrameLabel pill_for(const InFlight *flight, Direction direction) {
    static const FrameLabel PILLS[METHOD_COUNT] = {
        [METHOD_BASIC_ACK] = {"ack", CHIP_STYLE_ACK},
        [METHOD_BASIC_NACK] = {"nack", CHIP_STYLE_REFUSAL},
        [METHOD_BASIC_REJECT] = {"reject", CHIP_STYLE_REFUSAL},
        [METHOD_BASIC_RETURN] = {"return", CHIP_STYLE_REFUSAL},
        [METHOD_BASIC_CONSUME] = {"consume", CHIP_STYLE_REQUEST},
        [METHOD_BASIC_GET] = {"get", CHIP_STYLE_REQUEST},
        [METHOD_BASIC_RECOVER] = {"recover", CHIP_STYLE_REQUEST},
        [METHOD_BASIC_CANCEL] = {"cancel", CHIP_STYLE_REQUEST},
        [METHOD_QUEUE_DECLARE] = {"declare", CHIP_STYLE_REQUEST},
        [METHOD_QUEUE_PURGE] = {"purge", CHIP_STYLE_REQUEST},
        [METHOD_QUEUE_DELETE] = {"delete", CHIP_STYLE_REQUEST},
        [METHOD_CHANNEL_CLOSE] = {"close", CHIP_STYLE_REFUSAL},
        [METHOD_CONNECTION_CLOSE] = {"close", CHIP_STYLE_REFUSAL},
        [METHOD_CONNECTION_BLOCKED] = {"blocked", CHIP_STYLE_REFUSAL},
        [METHOD_CONNECTION_UNBLOCKED] = {"unblocked", CHIP_STYLE_REQUEST},
    };
    if (flight->hangup) {
        return (FrameLabel){"closed", CHIP_STYLE_REFUSAL};
    }
    const bool confirm = direction == TO_CLIENT && flight->frame.method == METHOD_BASIC_ACK;
    return confirm ? (FrameLabel){"confirm", CHIP_STYLE_ACK} : PILLS[flight->frame.method];
}

static bool word_chip(Chip *chip, const ChipContext *instant, NodeId node, const InFlight *flight,
                      Direction direction) {
    const FrameLabel pill = pill_for(flight, direction);
    if (!pill.word) {
        return false;
    }
    const Frame *frame = &flight->frame;
    const bool settles =
        !flight->hangup && (pill.style == CHIP_STYLE_ACK || frame->method == METHOD_BASIC_NACK ||
                            frame->method == METHOD_BASIC_REJECT);
    const bool failed =
        !flight->hangup && strcmp(pill.word, "close") == 0 && frame->reply.reply_code >= 300;
    *chip =
        message_chip(instant, pill.style, node, (Message){0, flight->message, NO_ID(ContentId)});
    chip->delivery_tag = settles && direction == TO_BROKER ? frame->settlement.delivery_tag : 0;
    if (id_valid(flight->message)) {
        snprintf(chip->text, sizeof chip->text, "%s %s%s", pill.word,
                 settles && frame->settlement.multiple ? "≤" : "",
                 message_chip_label(world_scenario(instant->world), flight->message).text);
    } else if (settles) {
        snprintf(chip->text, sizeof chip->text, "%s tag %" PRIu64, pill.word,
                 frame->settlement.delivery_tag);
    } else if (failed) {
        snprintf(chip->text, sizeof chip->text, "close %u", frame->reply.reply_code);
    } else {
        snprintf(chip->text, sizeof chip->text, "%s", pill.word);
    }
    return true;
}

static bool is_delivery(const InFlight *flight) {
    const Method method = flight->frame.method;
    return !flight->hangup && (method == METHOD_BASIC_DELIVER || method == METHOD_BASIC_GET_OK);
}

static bool frame_chip(Chip *chip, const ChipContext *instant, NodeId node, const InFlight *flight,
                       Direction direction) {
    if (is_delivery(flight)) {
        const Delivery *delivery = &flight->frame.delivery;
        *chip = message_chip(instant, CHIP_STYLE_DELIVERED, node, delivery->message);
        chip_mark_redelivered(chip, instant, delivery->redelivered);
        chip->delivery_tag = delivery->delivery_tag;
    } else if (!flight->hangup && flight->frame.method == METHOD_BASIC_PUBLISH) {
        *chip = message_chip(instant, CHIP_STYLE_PUBLISHED, node, flight->frame.publish.message);
    } else {
        return word_chip(chip, instant, node, flight, direction);
    }
    return true;
}

static QueueId queue_of(const ChipContext *instant, const InFlight *flight) {
    const World *world = instant->world;
    if (is_delivery(flight)) {
        return flight->frame.delivery.queue;
    }
    if (!flight->hangup && flight->frame.method == METHOD_BASIC_PUBLISH) {
        const Content *content =
            content_get(world_contents(world), flight->frame.publish.message.content);
        return broker_find_queue(world_broker(world), content->routing_key);
    }
    return id_valid(flight->message) ? world_message(world, flight->message).queue : NO_ID(QueueId);
}

/* A frame that is held up waits halfway. */
static float share_travelled(const ChipContext *instant, const InFlight *flight) {
    if (flight->arrives_us == NEVER) {
        return 0.5F;
    }
    const Micros hop_us = world_scenario(instant->world)->latency_us;
    const float left = (float)(flight->arrives_us - instant->now_us) / (float)hop_us;
    return CLAMP(1 - left, 0, 1);
}

/* The ends of the wire are left out, so that a paused frame is clear of both cards. */
static bool place_on_wire(Chip *chip, const ChipContext *instant, const InFlight *flight,
                          Direction direction) {
    const bool publisher = instant->layout->nodes.items[chip->node.index].kind == NODE_PUBLISHER;
    const WireKind kind = publisher                ? WIRE_PUBLISH
                          : direction == TO_CLIENT ? WIRE_DELIVER
                                                   : WIRE_SETTLE;
    const LayoutWire *wire =
        layout_client_wire(instant->layout, chip->node, kind, queue_of(instant, flight));
    if (!wire) {
        return false;
    }
    const bool pill = chip->style >= CHIP_STYLE_ACK;
    const float width =
        pill ? 7.0F * (float)strlen(chip->text) + 16 : chip_width(CHIP_SIZE, strlen(chip->text));
    const float height = pill ? PILL_HEIGHT : CHIP_SIZE;
    const Curve curve = wire->curve;
    const bool vertical = instant->layout->vertical;
    const float taken = vertical ? height / fabsf(curve.to.y - curve.from.y)
                                 : width / fabsf(curve.to.x - curve.from.x);
    const float clear = MIN(taken / 2, 0.3F);
    const bool backward = publisher && direction == TO_CLIENT;
    const float share = lerp(clear, 1 - clear, share_travelled(instant, flight));
    Point at = curve_at(curve, backward ? 1 - share : share);
    at.x += backward && vertical ? (width + CHIP_SIZE) / 2 + 4 : 0;
    at.y += backward && !vertical ? CHIP_SIZE : 0;
    chip->rect = rect_around(at, width, height);
    chip->travelling = true;
    return true;
}

/* Off the wire, and in an upright layout away from the wire that runs the other way. */
static Rect beside(Rect rect, Rect leader, bool vertical, Direction direction) {
    if (!vertical) {
        rect.y = rect_bottom(leader) + 3;
    } else {
        rect.x = direction == TO_CLIENT ? leader.x - rect.w - 3 : rect_right(leader) + 3;
    }
    return rect;
}

/* Frames that travel together are one stack, named after its first. One of another kind stands
 * beside it. */
static void place_direction(Chips *chips, const ChipContext *instant, NodeId node,
                            Direction direction) {
    InFlight flights[MAX_IN_FLIGHT];
    const ClientId client = instant->layout->nodes.items[node.index].client;
    const uint32_t count =
        world_in_flight(instant->world, client, direction, flights, MAX_IN_FLIGHT);
    const uint32_t first = chips->count;
    for (const InFlight *flight = flights; flight < flights + count; flight++) {
        Chip chip;
        if (!frame_chip(&chip, instant, node, flight, direction) ||
            !place_on_wire(&chip, instant, flight, direction)) {
            continue;
        }
        Chip *leader = chips->count > first ? array_last(chips) : NULL;
        const bool vertical = instant->layout->vertical;
        const Rect near = vertical ? rect_inset(chip.rect, -CHIP_SIZE, -4)
                                   : rect_inset(chip.rect, -4, -CHIP_SIZE);
        if (leader && rect_overlap(leader->rect, near).w > 0 &&
            rect_overlap(leader->rect, near).h > 0) {
            if (leader->style == chip.style || chips->count > first + 1) {
                leader->behind++;
                continue;
            }
            chip.rect = beside(chip.rect, leader->rect, vertical, direction);
        }
        array_push(chips, chip);
    }
    if (count == MAX_IN_FLIGHT && chips->count > first) {
        array_last(chips)->behind = MANY_BEHIND;
    }
}

void chips_place_in_flight(Chips *chips, const ChipContext *instant, NodeId node) {
    place_direction(chips, instant, node, TO_CLIENT);
    place_direction(chips, instant, node, TO_BROKER);
}
