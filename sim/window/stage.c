#include "window/stage.h"

#include <math.h>

#include "base/number.h"

#define FLOW_S 0.4

enum {
    MOST_FLOW_EVENTS = 300
};

static void draw_broker(const Stage *stage) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const Broker *broker = world_broker(stage->world);
    const Rect rect = stage->layout->broker;
    const char *state = !broker_running(broker)   ? "BROKER IS DOWN"
                        : broker_alarm_on(broker) ? "BROKER: MEMORY ALARM"
                                                  : NULL;
    const bool spotlit = stage_spotlights_part(stage->app, PART_BROKER, 0);
    const Color edge = state ? palette->harm : spotlit ? palette->action : palette->line;
    canvas_dashed(&ui->canvas, rect, 14, edge);

    const char *name = state ? state : "BROKER";
    Pen pen = {FACE_BOLD, 11.5F, state ? palette->harm : palette->dim};
    const float corner = stage->layout->upright ? 0 : STAGE_CORNER / stage->layout->scale;
    const Rect label = {fmaxf(rect.x + 8, corner), rect.y + 5, label_width(ui, pen, name) + 16, 22};
    const Action action = select_action((Selection){SELECT_BROKER, stage->reel, 0}, 0);
    pen.color =
        ui_region(ui, REGION_CONTROL, label, action, "broker", NULL) ? palette->text : pen.color;
    label_draw(ui, label, ALIGN_CENTRE, pen, name);
    ui_focus_ring(ui, label, 4, action);
}

static const Node *client_of(const Stage *stage, const Wire *wire) {
    if (wire->kind == WIRE_BINDING || wire->kind == WIRE_DEAD_LETTER) {
        return NULL;
    }
    return &stage->layout->nodes.items[(wire->kind == WIRE_DELIVER ? wire->to : wire->from).index];
}

static bool has_attention(const Stage *stage, NodeId node) {
    const Action action = stage_node_action(stage, node);
    const Ui *ui = stage->ui;
    return stage_is_chosen(stage, action) || action_equal(ui->focused, action) ||
           (ui->pointing && action_equal(ui->hovered, action));
}

static Curve shown_part(const Stage *stage, const Wire *wire) {
    const Point start = wire->curve.from;
    return wire->folded && !has_attention(stage, wire->from) && !has_attention(stage, wire->to)
               ? curve_between(start, (Point){start.x - STUB_LENGTH, start.y})
               : wire->curve;
}

/* One that leads to nothing ends in a cross. */
static void draw_dead_letter_wire(const Stage *stage, const Wire *wire) {
    const Curve curve = shown_part(stage, wire);
    Canvas *canvas = &stage->ui->canvas;
    const Color color = color_mix(stage->ui->palette->background, stage->ui->palette->harm, 0.8F);
    const Point end = curve.to;
    const float length = hypotf(curve.enter.x - end.x, curve.enter.y - end.y);
    const Point back = {(curve.enter.x - end.x) / length, (curve.enter.y - end.y) / length};
    const bool dashed = hypotf(curve.from.x - end.x, curve.from.y - end.y) > 44;
    canvas_curve(canvas, curve, 1.8F, dashed ? 4.0F : 0, color);
    if (!id_valid(wire->to)) {
        icon_draw(canvas, ICON_CROSS, end, 15, color);
        return;
    }
    canvas_triangle(
        canvas, end, (Point){end.x + 8 * back.x - 5 * back.y, end.y + 8 * back.y - 5 * back.x},
        (Point){end.x + 8 * back.x + 5 * back.y, end.y + 8 * back.y + 5 * back.x}, color);
}

static void draw_wire(const Stage *stage, const Wire *wire) {
    Canvas *canvas = &stage->ui->canvas;
    const Palette *palette = stage->ui->palette;
    const Node *node = client_of(stage, wire);
    const ClientView client = node && node->kind != NODE_CROWD
                                  ? world_client(stage->world, node->client)
                                  : (ClientView){.state = CLIENT_CONNECTED};
    /* The broker may have dropped a client that still believes itself connected. */
    const bool dropped =
        client.deaf && !broker_channel_info(world_broker(stage->world), client.channel).open;
    const bool linked =
        client.state >= CLIENT_CONNECTED && client.state <= CLIENT_DRAINING && !dropped;
    const bool cut = client.partitioned || (!linked && client.state != CLIENT_NOT_STARTED &&
                                            client.state != CLIENT_STOPPED);
    const Color live = color_mix(palette->line, palette->dim, 0.2F);
    if (wire->kind == WIRE_DEAD_LETTER) {
        draw_dead_letter_wire(stage, wire);
    } else if (wire->kind != WIRE_SETTLE) {
        canvas_curve(canvas, wire->curve, 1.7F, 0,
                     linked ? live : color_mix(palette->background, live, 0.4F));
        if (cut) {
            icon_draw(canvas, ICON_CROSS, curve_at(wire->curve, 0.5F), 16, palette->harm);
        }
    } else if (node && linked &&
               !world_scenario(stage->world)
                    ->instances.items[node->consumer.index]
                    .spec->auto_ack) {
        canvas_curve(canvas, wire->curve, 1.7F, 4, live);
    }
}

/* At the end of its wire, where the keys of one exchange are furthest apart. */
static void draw_binding_key(const Stage *stage, const Wire *wire) {
    Ui *ui = stage->ui;
    const Pen pen = {FACE_MONO, 11, ui->palette->dim};
    const Point end = wire->curve.to;
    const float room = end.x - wire->curve.from.x - 10;
    const char *more = wire->keys > 1 ? ui_format(ui, " +%u", wire->keys - 1) : "";
    const char *text = ui_format(ui, "%s%s", wire->key, more);
    if (*more && label_width(ui, pen, text) + 4 > room) {
        text = ui_format(ui, room > 64 ? "%u keys" : "×%u", wire->keys);
    }
    const float width = fminf(label_width(ui, pen, text) + 4, room);
    const Rect rect = {end.x - 4 - width, end.y - 17, width, 15};
    if (room > 0 && canvas_shows(&ui->canvas, rect)) {
        canvas_fill(&ui->canvas, rect, 3, ui->palette->background);
        name_draw(ui, rect, pen, text);
    }
}

static const Wire *wire_of_frame(const Stage *stage, const Record *record) {
    const Method method = record->frame.method;
    const bool settles =
        method == METHOD_BASIC_ACK || method == METHOD_BASIC_NACK || method == METHOD_BASIC_REJECT;
    const bool at_broker = record->kind == RECORD_BROKER_RECEIVED;
    if (at_broker ? !settles && method != METHOD_BASIC_PUBLISH : method != METHOD_BASIC_DELIVER) {
        return NULL;
    }
    const WireKind kind = !at_broker ? WIRE_DELIVER : settles ? WIRE_SETTLE : WIRE_PUBLISH;
    const Wire *found = NULL;
    ARRAY_EACH (const Wire, wire, &stage->layout->wires) {
        const Node *node = wire->kind == kind ? client_of(stage, wire) : NULL;
        if (node && record->client.index - node->client.index < MAX(node->members, 1)) {
            found = found ? found : wire;
        }
    }
    return found;
}

/* At a fixed speed a hop may be over within one frame. Each that has just ended is then a dot. */
static void draw_flow(const Stage *stage) {
    const Playhead *playhead = &stage->app->theatre.playhead;
    const Palette *palette = stage->ui->palette;
    const double span_us = playhead->speed * FLOW_S * (double)SECOND;
    if (playhead->motion != MOTION_PLAYING || stage->app->preferences.reduced_motion ||
        span_us < 4 * (double)world_scenario(stage->world)->latency_us) {
        return;
    }
    const EventNumber moment = world_events(stage->world);
    const EventNumber after = history_recalled_after(stage->history);
    for (EventNumber event = moment; event > after && moment - event < MOST_FLOW_EVENTS; event--) {
        const Record *record = history_gist(stage->history, event).items;
        const double share = (double)(stage->now_us - record->at_us) / span_us;
        const bool arrival =
            record->kind == RECORD_BROKER_RECEIVED || record->kind == RECORD_CLIENT_RECEIVED;
        const Wire *wire = arrival && share < 1 ? wire_of_frame(stage, record) : NULL;
        if (wire) {
            const Color color = wire->kind == WIRE_PUBLISH                 ? palette->info
                                : wire->kind == WIRE_DELIVER               ? palette->warning
                                : record->frame.method == METHOD_BASIC_ACK ? palette->good
                                                                           : palette->harm;
            canvas_fill(&stage->ui->canvas, rect_around(curve_at(wire->curve, (float)share), 9, 9),
                        4.5F, color);
        }
    }
}

/* A stage that pans starts where its first consumer is. */
static void open_on_the_action(const Stage *stage, Rect rect) {
    const Layout *layout = stage->layout;
    ARRAY_EACH (const Node, node, &layout->nodes) {
        if (node->kind == NODE_CONSUMER) {
            const float wanted = rect_centre(node->rect).y * layout->scale - rect.h / 2;
            const bool in_view = rect_bottom(node->rect) * layout->scale <= rect.h;
            ui_scroll_follow(stage->ui, AREA_STAGE + (int)stage->reel, 0,
                             in_view ? 0 : fminf(wanted, layout->size.y * layout->scale - rect.h));
            return;
        }
    }
}

void stage_draw(App *app, Rect rect, uint32_t reel, bool upright) {
    Theatre *theatre = &app->theatre;
    Ui *ui = &app->ui;
    History *history = theatre->playhead.reels[reel].history;
    const Layout *layout = theatre_layout(theatre, reel, (Point){rect.w, rect.h}, upright);
    const Stage stage = {app,
                         ui,
                         reel,
                         history,
                         history_world(history),
                         layout,
                         playhead_now_us(&theatre->playhead)};

    open_on_the_action(&stage, rect);
    const Viewport outer = ui_scroll_begin(ui, AREA_STAGE + (int)reel, rect, REGION_PAN);
    canvas_transform(&ui->canvas, (Point){rect.x, rect.y}, layout->scale);
    draw_broker(&stage);
    ARRAY_EACH (const Wire, wire, &layout->wires) {
        draw_wire(&stage, wire);
    }
    ARRAY_EACH (const Wire, wire, &layout->wires) {
        if (wire->key) {
            draw_binding_key(&stage, wire);
        }
    }
    draw_flow(&stage);
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        stage_draw_node(&stage, id);
    }
    stage_draw_chips(&stage);
    ui_scroll_end(ui, outer, rect,
                  (Point){layout->size.x * layout->scale, layout->size.y * layout->scale});
}
