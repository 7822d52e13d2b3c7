#include "scene/chips/frames_in_flight.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/min_max.h"
#include "explain/wording.h"

#define PILL_HEIGHT 22.0F

/* The share of an ack's trip at which it leaves its wire for the copy that it is about. */
#define LEAVES_WIRE 0.65F

enum {
    MAX_IN_FLIGHT = 100
};

typedef struct {
    const char *word; /* NULL for a frame that is not drawn */
    ChipStyle style;
} FrameLabel;

static bool closes_with_error(const Frame *frame) {
    return (frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE) &&
           reply_is_error(frame->reply);
}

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
        [METHOD_CHANNEL_CLOSE] = {"close", CHIP_STYLE_REQUEST},
        [METHOD_CONNECTION_CLOSE] = {"close", CHIP_STYLE_REQUEST},
        [METHOD_CONNECTION_BLOCKED] = {"blocked", CHIP_STYLE_REFUSAL},
        [METHOD_CONNECTION_UNBLOCKED] = {"unblocked", CHIP_STYLE_REQUEST},
    };

    if (closes_with_error(&flight->frame)) {
        return (FrameLabel){"close", CHIP_STYLE_REFUSAL};
    }
    const bool confirm = direction == TO_CLIENT && flight->frame.method == METHOD_BASIC_ACK;
    return confirm ? (FrameLabel){"confirm", CHIP_STYLE_ACK} : PILLS[flight->frame.method];
}

static bool word_chip(Chip *chip, const ChipContext *context, NodeId node, const InFlight *flight,
                      Direction direction) {
    const FrameLabel pill = pill_for(flight, direction);
    if (!pill.word || (pill.style == CHIP_STYLE_REQUEST && !context->details.channel)) {
        return false;
    }
    const Frame *frame = &flight->frame;
    const bool settles = (pill.style == CHIP_STYLE_ACK || frame->method == METHOD_BASIC_NACK ||
                          frame->method == METHOD_BASIC_REJECT);
    *chip =
        message_chip(context, pill.style, node, (Message){0, flight->message, NO_ID(ContentId)});
    chip->delivery_tag = settles && direction == TO_BROKER ? frame->settlement.delivery_tag : 0;
    chip->channel = frame->channel;
    const bool multiple = settles && frame->settlement.multiple;
    if (settles && direction == TO_BROKER && context->details.tags) {
        snprintf(chip->text, sizeof chip->text, "%s tag %s%" PRIu64, pill.word, multiple ? "≤" : "",
                 frame->settlement.delivery_tag);
    } else if (direction == TO_CLIENT && id_valid(flight->message)) {
        snprintf(chip->text, sizeof chip->text, "%s %s%s", pill.word, multiple ? "≤" : "",
                 message_chip_label(world_scenario(context->world), flight->message).text);
    } else if (closes_with_error(frame)) {
        snprintf(chip->text, sizeof chip->text, "close %u", frame->reply.reply_code);
    } else {
        snprintf(chip->text, sizeof chip->text, "%s", pill.word);
    }
    return true;
}

static bool is_delivery(const InFlight *flight) {
    const Method method = flight->frame.method;
    return (method == METHOD_BASIC_DELIVER || method == METHOD_BASIC_GET_OK);
}

static bool frame_chip(Chip *chip, const ChipContext *context, NodeId node, const InFlight *flight,
                       Direction direction) {
    if (is_delivery(flight)) {
        const Delivery *delivery = &flight->frame.delivery;
        *chip = message_chip(context, CHIP_STYLE_DELIVERED, node, delivery->message);
        chip_mark_redelivered(chip, context, delivery->redelivered);
        chip->delivery_tag = delivery->delivery_tag;
        return !delivery_is_unsent(context, delivery->queue, delivery->message.id,
                                   delivery->delivery_tag);
    }
    if (flight->frame.method == METHOD_BASIC_PUBLISH) {
        *chip = message_chip(context, CHIP_STYLE_PUBLISHED, node, flight->frame.publish.message);
        return true;
    }
    return word_chip(chip, context, node, flight, direction);
}

static QueueId queue_of(const ChipContext *context, const InFlight *flight) {
    const World *world = context->world;
    if (is_delivery(flight)) {
        return flight->frame.delivery.queue;
    }
    if (flight->frame.method == METHOD_BASIC_PUBLISH) {
        const Content *content =
            content_get(world_contents(world), flight->frame.publish.message.content);
        return broker_find_queue(world_broker(world), content->routing_key);
    }
    return id_valid(flight->message) ? world_message(world, flight->message).queue : NO_ID(QueueId);
}

/* A frame that is held up waits halfway. */
static float share_travelled(const ChipContext *context, const InFlight *flight) {
    if (flight->arrives_us == NEVER) {
        return 0.5F;
    }
    const Micros hop_us = world_scenario(context->world)->latency_us;
    const float left = (float)(flight->arrives_us - context->now_us) / (float)hop_us;
    return CLAMP(1 - left, 0, 1);
}

static const LayoutWire *wire_for(const Chip *chip, const ChipContext *context,
                                  const InFlight *flight, Direction direction) {
    const bool publisher = context->layout->nodes.items[chip->node.index].kind == NODE_PUBLISHER;
    const QueueId queue = queue_of(context, flight);
    const LayoutWire *forward =
        chip->style == CHIP_STYLE_PUBLISHED
            ? layout_client_wire(context->layout, chip->node, WIRE_FORWARD, queue)
            : NULL;
    const WireKind kind = publisher                ? WIRE_PUBLISH
                          : direction == TO_CLIENT ? WIRE_DELIVER
                                                   : WIRE_SETTLE;
    return forward ? forward : layout_client_wire(context->layout, chip->node, kind, queue);
}

/* The hollow copy that has the tag of an ack, a nack or a reject, whichever message its sender
 * means; NULL if it is not shown. */
static const Chip *settled_copy(const Chips *chips, const Chip *pill) {
    ARRAY_EACH (const Chip, chip, chips) {
        if (chip->style == CHIP_STYLE_UNACKED && pill->style >= CHIP_STYLE_ACK &&
            chip->delivery_tag == pill->delivery_tag && id_equal(chip->channel, pill->channel)) {
            return chip;
        }
    }
    return NULL;
}

/* Where a pill touches its copy: at the right, or on top if other copies stand at the right. */
static Rect place_at_copy(const Chips *chips, const Chip *copy, Rect pill) {
    const Rect beside = {rect_right(copy->rect) - 4, rect_centre(copy->rect).y - pill.h / 2, pill.w,
                         pill.h};
    ARRAY_EACH (const Chip, chip, chips) {
        const Rect both = rect_overlap(chip->rect, beside);
        if (chip != copy && chip->style == CHIP_STYLE_UNACKED && both.w > 0 && both.h > 0) {
            return rect_around((Point){rect_centre(copy->rect).x, copy->rect.y + 4 - pill.h / 2},
                               pill.w, pill.h);
        }
    }
    return beside;
}

static bool is_blocked(const ChipContext *context, NodeId node) {
    const ClientView client =
        world_client(context->world, context->layout->nodes.items[node.index].client);
    return broker_channel_info(world_broker(context->world), client.channel).blocked;
}

/* The ends of the wire are left out, so that a paused frame covers little of either card. */
static bool place_on_wire(Chip *chip, const Chips *placed, const ChipContext *context,
                          const InFlight *flight, Direction direction) {
    const LayoutWire *wire = wire_for(chip, context, flight, direction);
    if (!wire) {
        return false;
    }
    const bool pill = chip->style >= CHIP_STYLE_ACK;
    const bool small = context->layout->nodes.items[chip->node.index].density >= CARD_DETAIL_SMALL;
    const float height = pill || small ? PILL_HEIGHT : CHIP_SIZE;
    const size_t characters = strlen(chip->text);
    const float width = pill ? 6.3F * (float)characters + 15 : chip_width(height, characters);
    const float length = fabsf(wire_point(wire, 1).x - wire_point(wire, 0).x);
    const bool reply = wire->kind == WIRE_PUBLISH && direction == TO_CLIENT;
    const float clear = CLAMP((width / 2 + 2) / length, 0, reply ? 0.42F : 0.5F);
    const bool blocked = wire->kind == WIRE_SETTLE && is_blocked(context, chip->node);
    const Chip *copy = flight->arrives_us == NEVER || blocked ? NULL : settled_copy(placed, chip);
    const float travelled = share_travelled(context, flight) / (copy ? LEAVES_WIRE : 1);
    const float share = lerp(clear, 1 - clear, fminf(travelled, 1));
    Point at = wire_point(wire, reply ? 1 - share : share);
    at.y += reply ? REPLY_OFFSET : 0;
    if (wire->kind == WIRE_DELIVER || wire->kind == WIRE_SETTLE) {
        /* In a narrow connection, a delivery and an ack need more room than their wires have. */
        const float aside = fmaxf(
            PILL_HEIGHT / 2 - wire_client(context->layout, wire)->connection.h * LANE_OFFSET, 0);
        at.y += wire->kind == WIRE_DELIVER ? -aside : aside;
    }
    chip->rect = rect_around(at, width, height);
    chip->count_above = wire->kind == WIRE_PUBLISH && !reply;
    if (reply) {
        /* A pill that is longer than its wire must not cover the words of a queue. */
        chip->rect.x = fminf(chip->rect.x, wire_point(wire, 1).x + 6 - width);
    }
    if (blocked) {
        chip->rect.x =
            fmaxf(chip->rect.x, wire_client(context->layout, wire)->connection.x + BARRIER_WIDTH);
    }
    if (copy && travelled > 1) {
        const Rect touching = place_at_copy(placed, copy, chip->rect);
        chip->count_above = touching.x < rect_centre(copy->rect).x;
        chip->rect =
            rect_lerp(chip->rect, touching, (travelled - 1) * LEAVES_WIRE / (1 - LEAVES_WIRE));
    }
    chip->travelling = true;
    return true;
}

/* Frames that travel together are one stack, named after its first. One of another kind stands
 * below it. `first` is the first chip on this wire. */
static void add_frame(Chips *chips, uint32_t first, Chip chip) {
    Chip *leader = chips->count > first ? array_last(chips) : NULL;
    const Rect both =
        leader ? rect_overlap(leader->rect, rect_inset(chip.rect, -4, -CHIP_SIZE)) : (Rect){0};
    if (leader && both.w > 0 && both.h > 0) {
        if (leader->style == chip.style || chips->count > first + 1) {
            leader->behind++;
            return;
        }
        chip.rect.y = rect_bottom(leader->rect) + 3;
    }
    array_push(chips, chip);
}

static Direction direction_of_lost(const LayoutNode *node, const Frame *frame) {
    const bool reply = node->kind == NODE_PUBLISHER && frame->method != METHOD_BASIC_PUBLISH;
    return reply || frame_delivers(frame) || frame->method == METHOD_BASIC_RETURN ? TO_CLIENT
                                                                                  : TO_BROKER;
}

/* A lost frame stays in the middle of its wire until its client has a new connection. */
static void place_lost(Chips *chips, const ChipContext *context, NodeId id, Direction direction) {
    const LayoutNode *node = &context->layout->nodes.items[id.index];
    const ClientView client = world_client(context->world, node->client);
    const uint32_t first = chips->count;
    ARRAY_EACH (const EventRecord, record, &context->recent) {
        if (record->kind != RECORD_FRAME_LOST || !id_equal(record->client, node->client) ||
            direction_of_lost(node, &record->frame) != direction) {
            continue;
        }
        const bool back = client.state == CLIENT_CONNECTED && client.since_us > record->at_us;
        const InFlight flight = {record->frame, false, record->message, NEVER, NEVER};
        Chip chip;
        if (!back && frame_chip(&chip, context, id, &flight, direction) &&
            chip.style != CHIP_STYLE_REQUEST &&
            place_on_wire(&chip, chips, context, &flight, direction)) {
            chip.lost = true;
            add_frame(chips, first, chip);
        }
    }
}

/* What a consumer has sent on a blocked connection waits at its end, unread. */
static void place_unread(Chips *chips, const ChipContext *context, NodeId id, uint32_t first) {
    const ClientView client =
        world_client(context->world, context->layout->nodes.items[id.index].client);
    const EventRecord *records = context->recent.items;
    uint32_t since = context->recent.count;
    while (since > 0 && !record_is_notice(&records[since - 1], NOTICE_ALARM_OFF)) {
        since--;
    }
    for (uint32_t i = since; i + 1 < context->recent.count; i++) {
        if (records[i].kind != RECORD_BROKER_RECEIVED ||
            !record_is_notice(&records[i + 1], NOTICE_UNREAD) ||
            !id_equal(records[i].frame.channel, client.channel)) {
            continue;
        }
        const InFlight flight = {records[i].frame, false, records[i].message, records[i].at_us,
                                 records[i].at_us};
        Chip chip;
        if (word_chip(&chip, context, id, &flight, TO_BROKER) &&
            place_on_wire(&chip, chips, context, &flight, TO_BROKER)) {
            add_frame(chips, first, chip);
        }
    }
}

static void place_direction(Chips *chips, const ChipContext *context, NodeId node,
                            Direction direction) {
    InFlight flights[MAX_IN_FLIGHT];
    const ClientId client = context->layout->nodes.items[node.index].client;
    const uint32_t count =
        world_in_flight(context->world, client, direction, flights, MAX_IN_FLIGHT);
    const uint32_t first = chips->count;
    place_lost(chips, context, node, direction);
    if (direction == TO_BROKER && context->layout->nodes.items[node.index].kind == NODE_CONSUMER &&
        is_blocked(context, node)) {
        place_unread(chips, context, node, first);
    }
    for (const InFlight *flight = flights; flight < flights + count; flight++) {
        Chip chip;
        /* A socket that closes is drawn as a broken connection, and not as a frame. */
        if (!flight->hangup && frame_chip(&chip, context, node, flight, direction) &&
            place_on_wire(&chip, chips, context, flight, direction)) {
            add_frame(chips, first, chip);
        }
    }
    if (count == MAX_IN_FLIGHT && chips->count > first) {
        array_last(chips)->behind = MANY_BEHIND;
    }
}

/* The latest message that matched no queue stays where it entered the broker. */
static void place_unroutable(Chips *chips, const ChipContext *context, NodeId id) {
    const Layout *layout = context->layout;
    const LayoutWire *wire = layout_client_wire(layout, id, WIRE_PUBLISH, NO_ID(QueueId));
    LostCopy lost;
    if (wire && layout->outside.w <= 0 && world_lost_copies(context->world, &lost, 1) &&
        lost.fate == FATE_UNROUTABLE &&
        id_equal(lost.client, layout->nodes.items[id.index].client)) {
        Chip chip = message_chip(context, CHIP_STYLE_DROPPED, id,
                                 (Message){0, lost.message, NO_ID(ContentId)});
        const Point above = {layout->broker.x - 14, layout->nodes.items[id.index].rect.y - 34};
        chip.rect = rect_around(above, chip_width(CHIP_SIZE, strlen(chip.text)), CHIP_SIZE);
        chip.travelling = chip.lost = true;
        array_push(chips, chip);
    }
}

void chips_place_in_flight(Chips *chips, const ChipContext *context, NodeId node) {
    place_unroutable(chips, context, node);
    place_direction(chips, context, node, TO_CLIENT);
    place_direction(chips, context, node, TO_BROKER);
}
