#include "window/stage/wires.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/wording.h"
#include "window/common/style.h"

enum {
    FEW_QUEUES = 6,
    MAX_SUBSCRIPTIONS_READ = 20
};

typedef enum {
    LINK_OPEN,
    LINK_ABSENT, /* the client has not started, or has stopped by itself */
    LINK_LOST,
    LINK_CHANNEL_CLOSED,
    LINK_SILENT,
    LINK_BLOCKED,
    LINK_STATE_COUNT,
} LinkState;

static LinkState link_state(const StageContext *stage, const LayoutNode *node) {
    if (node->kind == NODE_CONSUMER_GROUP) {
        return broker_running(world_broker(stage->world)) ? LINK_OPEN : LINK_LOST;
    }
    const ClientView client = world_client(stage->world, node->client);
    const ChannelInfo channel = broker_channel_info(world_broker(stage->world), client.channel);
    if (client.state == CLIENT_NOT_STARTED || client.state == CLIENT_STOPPED) {
        return LINK_ABSENT;
    }
    /* The broker may have closed what the client still believes to be open. A new client has simply
     * not been heard yet. */
    const bool heard = stage->now_us - client.since_us > world_scenario(stage->world)->latency_us;
    if (client.state >= CLIENT_DISCONNECTED || (heard && !channel.connected)) {
        return LINK_LOST;
    }
    if (client.state == CLIENT_CHANNEL_CLOSED || (heard && !channel.open)) {
        return LINK_CHANNEL_CLOSED;
    }
    if (client.partitioned || (client.io_blocked && client.heartbeat_ends_us != NEVER)) {
        return LINK_SILENT;
    }
    return client.blocked || channel.blocked ? LINK_BLOCKED : LINK_OPEN;
}

static void draw_arrowhead(Canvas *canvas, Curve curve, Color color) {
    const Point tip = curve.to;
    const Point before = curve_at(curve, 0.9F);
    const float length = fmaxf(hypotf(before.x - tip.x, before.y - tip.y), 0.01F);
    const Point back = {(before.x - tip.x) / length, (before.y - tip.y) / length};
    canvas_triangle(
        canvas, tip, (Point){tip.x + 9 * back.x - 5 * back.y, tip.y + 9 * back.y + 5 * back.x},
        (Point){tip.x + 9 * back.x + 5 * back.y, tip.y + 9 * back.y - 5 * back.x}, color);
}

static void draw_arrow(Canvas *canvas, const LayoutWire *wire, float dash, Color color) {
    for (const Curve *piece = wire->pieces; piece < wire->pieces + wire->piece_count; piece++) {
        const bool long_enough =
            hypotf(piece->to.x - piece->from.x, piece->to.y - piece->from.y) > 20;
        canvas_curve(canvas, *piece, 1.6F, long_enough ? dash : 0, color);
    }
    draw_arrowhead(canvas, wire->pieces[wire->piece_count - 1], color);
}

static bool is_under_a_frame(const StageContext *stage, Rect rect) {
    ARRAY_EACH (const Chip, chip, &stage->scene->moving.chips) {
        Rect taken = chip->rect;
        taken.h += chip->behind ? 14.0F : 0;
        const Rect both = rect_overlap(taken, rect);
        if (chip->travelling && both.w > 0 && both.h > 0) {
            return true;
        }
    }
    return false;
}

/* A label is left out if it does not fit, or if a frame is passing over it. */
static void draw_wire_label(const StageContext *stage, Point centre, float room, TextStyle pen,
                            const char *text) {
    const Rect rect = rect_around(centre, label_width(stage->ui, pen, text), 12);
    if (rect.w <= room && !is_under_a_frame(stage, rect)) {
        label_draw(stage->ui, rect, ALIGN_CENTRE, pen, text);
    }
}

/* The two walls of a connection: whole, dotted, or broken in the middle. */
static void draw_connection_walls(Ui *ui, Rect pipe, LinkState state) {
    const Palette *palette = ui->palette;
    const Color color = state == LINK_LOST     ? palette->harm
                        : state == LINK_SILENT ? palette->warning
                        : state == LINK_ABSENT ? palette->line
                                               : color_mix(palette->line, palette->dim, 0.45F);
    if (state != LINK_LOST && state != LINK_ABSENT) {
        canvas_fill(&ui->canvas, pipe, 0, palette->panel);
    }
    for (int wall = 0; wall < 2; wall++) {
        const Point left = {pipe.x, wall ? rect_bottom(pipe) : pipe.y};
        const Point right = {rect_right(pipe), left.y};
        if (state != LINK_LOST) {
            const bool dotted = state == LINK_SILENT || state == LINK_ABSENT;
            canvas_curve(&ui->canvas, curve_straight(left, right), 1.5F, dotted ? 4 : 0, color);
            continue;
        }
        for (int side = -1; side <= 1; side += 2) {
            const Point end = {rect_centre(pipe).x + (float)side * pipe.w * 0.2F, left.y};
            canvas_line(&ui->canvas, side < 0 ? left : right, end, 1.5F, color);
            canvas_line(&ui->canvas, end, (Point){end.x - (float)side * 6, end.y + (float)side * 6},
                        1.5F, color);
        }
    }
}

static Color state_color(const Palette *palette, LinkState state) {
    return state == LINK_ABSENT                            ? palette->dim
           : state == LINK_SILENT || state == LINK_BLOCKED ? palette->warning
                                                           : palette->harm;
}

static void draw_state_mark(const StageContext *stage, Point centre, LinkState state) {
    Ui *ui = stage->ui;
    static const Icon ICONS[LINK_STATE_COUNT] = {[LINK_LOST] = ICON_CROSS,
                                                 [LINK_CHANNEL_CLOSED] = ICON_STOP,
                                                 [LINK_SILENT] = ICON_DOTS,
                                                 [LINK_BLOCKED] = ICON_PAUSE};
    if (ICONS[state] && !is_under_a_frame(stage, rect_around(centre, 20, 20))) {
        canvas_fill(&ui->canvas, rect_around(centre, 20, 20), 10, ui->palette->background);
        icon_draw(&ui->canvas, ICONS[state], centre, 16, state_color(ui->palette, state));
    }
}

/* Says what is wrong in the middle of the pipe, between its two wires. */
static void draw_state(const StageContext *stage, const LayoutNode *node, LinkState state) {
    static const char *const WORDS[LINK_STATE_COUNT][2] = {
        [LINK_ABSENT] = {"not", "connected"},
        [LINK_LOST] = {"connection", "lost"},
        [LINK_CHANNEL_CLOSED] = {"channel", "closed"},
        [LINK_SILENT] = {"connection", "is silent"},
        [LINK_BLOCKED] = {"blocked", ""},
    };
    Ui *ui = stage->ui;
    const Rect pipe = node->connection;
    const ClientView client = world_client(stage->world, node->client);
    const char *second_word = client_closed_by_error(&client) ? "closed" : WORDS[state][1];
    const Point centre = rect_centre(pipe);
    const TextStyle pen = {state == LINK_ABSENT ? FACE_REGULAR : FACE_BOLD,
                           pipe.w > 76 ? 12.5F : 10.5F, state_color(ui->palette, state)};
    if (pipe.h < 40) {
        draw_state_mark(stage, centre, state);
        return;
    }

    /* The words move aside for a frame. */
    const float shifts[] = {0, pipe.h * 0.17F, -pipe.h * 0.17F, pipe.h * 0.3F};
    for (size_t i = 0; i < (pipe.h >= 76 ? COUNT_OF(shifts) : 1); i++) {
        const float y = centre.y + shifts[i];
        if (!is_under_a_frame(stage, rect_around((Point){centre.x, y}, 70, 26))) {
            draw_wire_label(stage, (Point){centre.x, y - 7}, pipe.w + 8, pen, WORDS[state][0]);
            draw_wire_label(stage, (Point){centre.x, y + 7}, pipe.w + 8, pen, second_word);
            if (i == 0 && pipe.h >= 76) {
                draw_state_mark(stage, (Point){centre.x, y - 25}, state);
            }
            return;
        }
    }
}

static bool acks(const StageContext *stage, const LayoutNode *consumer) {
    return !consumer_auto_acks(stage->world, consumer->consumer);
}

/* Its channel is open, but it is cancelled, paused, or behind a single active consumer. */
static bool gets_no_deliveries(const StageContext *stage, const LayoutNode *node) {
    const ClientView client = world_client(stage->world, node->client);
    SubscriptionInfo subscriptions[MAX_SUBSCRIPTIONS_READ];
    const uint32_t count = broker_channel_subscriptions(world_broker(stage->world), client.channel,
                                                        subscriptions, MAX_SUBSCRIPTIONS_READ);
    bool none = count > 0 || client.state == CLIENT_CANCELLED || client.state == CLIENT_DRAINING ||
                world_consumer(stage->world, node->consumer).paused_until_us > stage->now_us;
    for (uint32_t i = 0; i < count; i++) {
        none = none && subscriptions[i].waiting;
    }
    return none && node->kind == NODE_CONSUMER;
}

static void draw_connection_labels(const StageContext *stage, const LayoutNode *node,
                                   LinkState state) {
    Ui *ui = stage->ui;
    const Rect pipe = node->connection;
    const Point centre = rect_centre(pipe);
    const float size = pipe.h > 100 ? 12 : 11;
    const float lane = pipe.h * LANE_OFFSET + 10;
    if (stage->details.channel && pipe.h >= 76 &&
        (state == LINK_OPEN || state == LINK_CHANNEL_CLOSED || state == LINK_BLOCKED)) {
        draw_wire_label(stage, (Point){centre.x, pipe.y - 10}, pipe.w, pen_dim(ui, size),
                        "connection");
    }
    if (state != LINK_OPEN || pipe.h < 76) {
        return;
    }
    draw_wire_label(stage, centre, pipe.w, pen_dim(ui, size),
                    stage->details.channel ? "channel" : "");
    const NodeId id = {(uint32_t)(node - stage->layout->nodes.items)};
    if (client_is_guest(world_scenario(stage->world), node->client) &&
        !layout_client_wire(stage->layout, id, WIRE_DELIVER, NO_ID(QueueId))) {
        return;
    }
    const bool none = gets_no_deliveries(stage, node);
    draw_wire_label(stage, (Point){centre.x, centre.y - lane}, pipe.w,
                    (TextStyle){FACE_REGULAR, size, none ? ui->palette->dim : ui->palette->warning},
                    none ? "no deliveries" : "deliveries");
    draw_wire_label(
        stage, (Point){centre.x, centre.y + lane}, pipe.w,
        (TextStyle){FACE_REGULAR, size, acks(stage, node) ? ui->palette->good : ui->palette->dim},
        acks(stage, node) ? "acks" : "no acks");
}

/* The channel is a band inside its connection, and the wires run inside the channel. */
static void draw_connection(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const Rect pipe = node->connection;
    if (!canvas_shows(&ui->canvas, rect_inset(pipe, 0, -20))) {
        return;
    }
    const LinkState state = link_state(stage, node);
    const Rect channel = rect_inset(pipe, 0, pipe.h * (pipe.h > 100 ? 0.12F : 0.09F));
    draw_connection_walls(ui, pipe, state);
    if (state == LINK_CHANNEL_CLOSED) {
        canvas_fill(&ui->canvas, rect_inset(channel, 5, 0), 6,
                    color_mix(ui->palette->panel, ui->palette->harm, 0.1F));
        canvas_dashed(&ui->canvas, rect_inset(channel, 5, 0), 6, ui->palette->harm);
    } else if (stage->details.channel && state != LINK_LOST && state != LINK_ABSENT) {
        card_draw(ui, channel, 0, ui->palette->card,
                  color_mix(ui->palette->card, ui->palette->line, 0.6F));
    }
    if (state == LINK_BLOCKED) {
        canvas_fill(&ui->canvas, (Rect){pipe.x, pipe.y - 3, BARRIER_WIDTH, pipe.h + 6}, 2,
                    ui->palette->warning);
    }
    draw_connection_labels(stage, node, state);
    if (state != LINK_OPEN) {
        draw_state(stage, node, state);
    }
}

static void draw_consumer_wire(const StageContext *stage, const LayoutWire *wire,
                               const LayoutNode *node) {
    const Palette *palette = stage->ui->palette;
    const LinkState state = link_state(stage, node);
    if (wire->kind == WIRE_FORWARD) {
        const Point start = wire->pieces[0].from;
        const NodeId id = {(uint32_t)(node - stage->layout->nodes.items)};
        /* The wires of one consumer begin at the same point, so they share a label. */
        const bool room =
            start.y - rect_bottom(node->connection) > 16 &&
            wire == layout_client_wire(stage->layout, id, WIRE_FORWARD, NO_ID(QueueId));
        draw_arrow(&stage->ui->canvas, wire, state == LINK_OPEN ? 0 : 4,
                   state == LINK_OPEN ? palette->info : palette->line);
        draw_wire_label(
            stage,
            (Point){start.x - 30, start.y + (wire->pieces[0].to.y > start.y + 8 ? -9.0F : 10.0F)},
            room && state == LINK_OPEN ? 60 : 0, (TextStyle){FACE_REGULAR, 11, palette->info},
            "publishes");
    } else if (state == LINK_OPEN || state == LINK_BLOCKED) {
        if (wire->kind == WIRE_DELIVER && gets_no_deliveries(stage, node)) {
            draw_arrow(&stage->ui->canvas, wire, 4, color_mix(palette->line, palette->dim, 0.4F));
        } else if (wire->kind == WIRE_DELIVER || acks(stage, node)) {
            draw_arrow(&stage->ui->canvas, wire, 0,
                       wire->kind == WIRE_DELIVER ? palette->warning : palette->good);
        }
    } else {
        /* The part outside the pipe still shows which queue the consumer belongs to. */
        canvas_curve(&stage->ui->canvas, wire->pieces[wire->kind == WIRE_SETTLE], 1.5F, 0,
                     palette->line);
    }
}

/* Replies come back on a wire of their own, below the publishes. */
static void draw_publisher_wire(const StageContext *stage, const LayoutWire *wire,
                                const LayoutNode *node) {
    Ui *ui = stage->ui;
    const LinkState state = link_state(stage, node);
    const bool open = state == LINK_OPEN;
    const Curve out = wire->pieces[0];
    draw_arrow(&ui->canvas, wire, open ? 0 : 4, open ? ui->palette->dim : ui->palette->line);
    if (node->confirms && node->density < CARD_DETAIL_TINY) {
        const Curve back = curve_between((Point){out.to.x, out.to.y + REPLY_OFFSET},
                                         (Point){out.from.x, out.from.y + REPLY_OFFSET});
        draw_arrow(&ui->canvas, &(LayoutWire){.pieces = {back}, .piece_count = 1}, open ? 0 : 4,
                   open ? ui->palette->good : ui->palette->line);
        const float room = stage->layout->broker.x - out.from.x;
        draw_wire_label(stage, (Point){out.from.x + room / 2, back.to.y + 13}, open ? room - 2 : 0,
                        (TextStyle){FACE_REGULAR, 11, ui->palette->good},
                        world_scenario(stage->world)->publishers.items[node->client.index].confirms
                            ? "confirms"
                            : "returns");
    }
    draw_state_mark(stage, (Point){(out.from.x + stage->layout->broker.x) / 2, out.from.y}, state);
}

static bool is_highlighted(const StageContext *stage, NodeId node) {
    const Action action = stage_node_action(stage, node);
    const Ui *ui = stage->ui;
    return stage_is_chosen(stage, action) || action_equal(ui->focused, action) ||
           (ui->pointing && action_equal(ui->hovered, action));
}

/* The label of a wire between two cards, one above the other, stands at its outer side. */
static void draw_gap_label(const StageContext *stage, Curve curve, TextStyle pen,
                           const char *text) {
    const float drop = curve.to.y - curve.from.y;
    const float aside = label_width(stage->ui, pen, text) / 2 + 10;
    if (curve.from.x == curve.to.x && curve.leave.x == curve.from.x && fabsf(drop) >= 13) {
        draw_wire_label(
            stage, (Point){curve.from.x + (drop > 0 ? -aside : aside), curve.from.y + drop / 2}, 80,
            pen, text);
    }
}

static bool has_wire_back(const Layout *layout, const LayoutWire *wire) {
    ARRAY_EACH (const LayoutWire, other, &layout->wires) {
        if (other->kind == wire->kind && id_equal(other->from, wire->to) &&
            id_equal(other->to, wire->from)) {
            return true;
        }
    }
    return false;
}

/* Whether no binding ends near that place. */
static bool is_clear_of_bindings(const Layout *layout, Point point) {
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        const Curve curve = wire->pieces[0];
        if ((wire->kind == WIRE_BINDING || wire->kind == WIRE_PUBLISH) && point.x < curve.to.x &&
            point.y > fminf(curve.from.y, curve.to.y) - 26 &&
            point.y < fmaxf(curve.from.y, curve.to.y) + 10) {
            return false;
        }
    }
    return true;
}

/* A wire that leads to no queue ends in a cross. */
static void draw_dead_letter_wire(const StageContext *stage, const LayoutWire *wire) {
    Ui *ui = stage->ui;
    const Color color = color_mix(ui->palette->background, ui->palette->harm, 0.8F);
    const Curve curve = wire->pieces[0];
    const TextStyle pen = {FACE_REGULAR, 11, ui->palette->harm};
    if (!id_valid(wire->to)) {
        canvas_curve(&ui->canvas, curve, 1.6F, 0, color);
        icon_draw(&ui->canvas, ICON_CROSS, curve.to, 15, color);
        return;
    }
    if (wire->folded && !is_highlighted(stage, wire->from) && !is_highlighted(stage, wire->to)) {
        const Rect queue = stage->layout->nodes.items[wire->from.index].rect;
        const Point start = {queue.x, rect_bottom(queue) - 10};
        const Curve stub = curve_straight(start, (Point){start.x - STUB_LENGTH, start.y});
        draw_arrow(&ui->canvas, &(LayoutWire){.pieces = {stub}, .piece_count = 1}, 0, color);
        return;
    }
    draw_arrow(&ui->canvas, wire, 4, color);
    if (curve.to.y > curve.from.y || !has_wire_back(stage->layout, wire)) {
        draw_gap_label(stage, curve, pen, "dead letters");
    }
    /* A wire that comes down onto an exchange has room above its start. */
    const Point above = {curve.from.x - 40, curve.from.y - 10};
    if (curve.enter.x == curve.to.x && curve.to.y > curve.from.y + 20 &&
        curve.to.x < curve.from.x - 30 && is_clear_of_bindings(stage->layout, above)) {
        draw_wire_label(stage, above, 76, pen, "dead letters");
    }
}

/* In a large topology, only the path to the consumers and what the learner points at stand out. */
static bool is_in_background(const StageContext *stage, const LayoutWire *wire) {
    return broker_queue_count(world_broker(stage->world)) > FEW_QUEUES &&
           !stage->layout->nodes.items[wire->to.index].active &&
           !is_highlighted(stage, wire->from) && !is_highlighted(stage, wire->to);
}

static void draw_binding(const StageContext *stage, const LayoutWire *wire) {
    Ui *ui = stage->ui;
    const float strength = is_in_background(stage, wire) ? 0.2F : 0.7F;
    draw_arrow(&ui->canvas, wire, wire->alternate ? 4 : 0,
               color_mix(ui->palette->line, ui->palette->dim, strength));
    if (wire->alternate) {
        draw_gap_label(stage, wire->pieces[0], pen_dim(ui, 11), "alternate");
    }
}

/* The key is drawn at the end of its wire, where the wires of one exchange are furthest apart. */
static void draw_binding_key(const StageContext *stage, const LayoutWire *wire) {
    Ui *ui = stage->ui;
    const TextStyle pen = {FACE_MONO, 11, ui->palette->dim};
    const Point end = wire->pieces[0].to;
    const float room = end.x - wire->pieces[0].from.x - 8;
    const char *more = wire->keys > 1 ? ui_format(ui, " +%u", wire->keys - 1) : "";
    const char *text = ui_format(ui, "%s%s", wire->key, more);
    if (*more && label_width(ui, pen, text) + 2 > room) {
        text = ui_format(ui, "%u keys", wire->keys);
    }
    const bool pointed_at = is_highlighted(stage, wire->from) || is_highlighted(stage, wire->to);
    const float width = fminf(label_width(ui, pen, text) + 2, pointed_at ? end.x - 8 : room);
    const Rect rect = {end.x - 4 - width, end.y - 20, width, 15};
    if (room > 0 && canvas_shows(&ui->canvas, rect)) {
        canvas_fill(&ui->canvas, rect, 3, ui->palette->background);
        name_draw(ui, rect, pen, text);
    }
}

static void draw_frame_dot(Ui *ui, const FrameDot *dot) {
    const Color color = dot->wire->kind == WIRE_PUBLISH   ? ui->palette->info
                        : dot->wire->kind == WIRE_DELIVER ? ui->palette->warning
                        : dot->method == METHOD_BASIC_ACK ? ui->palette->good
                                                          : ui->palette->harm;
    canvas_fill(&ui->canvas, rect_around(wire_point(dot->wire, dot->share), 9, 9), 4.5F, color);
}

void stage_draw_wires(const StageContext *stage) {
    const Layout *layout = stage->layout;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        if (node->kind >= NODE_CONSUMER) {
            draw_connection(stage, node);
        }
    }
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (wire->kind == WIRE_DEAD_LETTER) {
            draw_dead_letter_wire(stage, wire);
        } else if (wire->kind == WIRE_BINDING) {
            draw_binding(stage, wire);
        } else if (wire->kind == WIRE_PUBLISH) {
            draw_publisher_wire(stage, wire, wire_client(layout, wire));
        } else {
            draw_consumer_wire(stage, wire, wire_client(layout, wire));
        }
    }
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (wire->key && stage->details.routing && !is_in_background(stage, wire)) {
            draw_binding_key(stage, wire);
        }
    }
    ARRAY_EACH (const FrameDot, dot, &stage->scene->dots) {
        draw_frame_dot(stage->ui, dot);
    }
}
