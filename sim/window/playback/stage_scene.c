#include "window/playback/stage_scene.h"

#include <math.h>

#include "base/min_max.h"
#include "scene/chips/chip_placement.h"
#include "scene/layout/vertical_layout.h"

#define DOT_TRAVEL_S 0.4

enum {
    MAX_DOT_EVENTS = 300
};

static void update_layout(StageScene *scene, const World *world, SceneOptions options) {
    const SceneOptions old = scene->options;
    const uint32_t queue_count = broker_queue_count(world_broker(world));
    if (old.room.x != options.room.x || old.room.y != options.room.y ||
        old.zoom_steps != options.zoom_steps || old.vertical != options.vertical ||
        scene->queue_count != queue_count) {
        const float zoom = powf(1.15F, (float)options.zoom_steps);
        (options.vertical ? vertical_layout_compute : layout_compute)(&scene->layout, world,
                                                                      options.room, zoom);
    }
    scene->options = options;
    scene->queue_count = queue_count;
}

const LayoutNode *wire_client(const Layout *layout, const LayoutWire *wire) {
    if (wire->kind == WIRE_BINDING || wire->kind == WIRE_DEAD_LETTER) {
        return NULL;
    }
    return &layout->nodes.items[(wire->kind == WIRE_DELIVER ? wire->to : wire->from).index];
}

static const LayoutWire *wire_of_frame(const Layout *layout, const EventRecord *record) {
    const Method method = record->frame.method;
    const bool settles =
        method == METHOD_BASIC_ACK || method == METHOD_BASIC_NACK || method == METHOD_BASIC_REJECT;
    const bool at_broker = record->kind == RECORD_BROKER_RECEIVED;
    if (at_broker ? !settles && method != METHOD_BASIC_PUBLISH : method != METHOD_BASIC_DELIVER) {
        return NULL;
    }
    const WireKind kind = !at_broker ? WIRE_DELIVER : settles ? WIRE_SETTLE : WIRE_PUBLISH;
    const LayoutWire *found = NULL;
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        const LayoutNode *node = wire->kind == kind ? wire_client(layout, wire) : NULL;
        if (node && record->client.index - node->client.index < MAX(node->members, 1)) {
            found = found ? found : wire;
        }
    }
    return found;
}

/* At a fixed speed, a frame may cross its wire between two pictures. Each one that has just
 * arrived is then shown as a dot. */
static void place_dots(StageScene *scene, const Playhead *playhead, History *history) {
    const World *world = history_world(history);
    const double span_us = playhead->speed * DOT_TRAVEL_S * (double)SECOND;
    scene->dots.count = 0;
    if (playhead->motion != PLAY_STATE_PLAYING || scene->options.reduced_motion ||
        span_us < 4 * (double)world_scenario(world)->latency_us) {
        return;
    }
    const Micros now_us = playhead_now_us(playhead);
    const EventNumber moment = world_events(world);
    const EventNumber after = history_recent_after(history);
    for (EventNumber event = moment; event > after && moment - event < MAX_DOT_EVENTS; event--) {
        const EventRecord *record = history_sample_records(history, event).items;
        const double share = (double)(now_us - record->at_us) / span_us;
        const bool arrival =
            record->kind == RECORD_BROKER_RECEIVED || record->kind == RECORD_CLIENT_RECEIVED;
        const LayoutWire *wire =
            arrival && share < 1 ? wire_of_frame(&scene->layout, record) : NULL;
        if (wire) {
            array_push(&scene->dots, (FrameDot){wire, record->frame.method, (float)share});
        }
    }
}

static void place_chips(StageScene *scene, const Playhead *playhead, const Track *range) {
    const World *world = history_world(range->history);
    const bool still = scene->options.reduced_motion;
    const Micros end_us = history_chart(range->history, NO_ID(QueueId)).end_us;
    ChipContext instant = {&scene->layout, world,
                           still ? world_now_us(world) : playhead_now_us(playhead),
                           scene->options.future_hidden ? 0 : end_us};
    chips_place(&scene->chips, &instant);

    const float glide = playhead_animation_fraction(playhead);
    if (glide > 0 && !still && playhead_next_track(playhead) == range) {
        instant.world = history_next_world(range->history);
        instant.now_us = world_now_us(instant.world);
        chips_place(&scene->next_chips, &instant);
        chips_interpolate(&scene->chips, &scene->next_chips, glide);
    }
}

void stage_scene_update(StageScene *scene, const Playhead *playhead, uint32_t run_index,
                        SceneOptions options) {
    const Track *range = &playhead->tracks[run_index];
    update_layout(scene, history_world(range->history), options);
    place_dots(scene, playhead, range->history);
    place_chips(scene, playhead, range);
}

void stage_scene_free(StageScene *scene) {
    layout_free(&scene->layout);
    array_free(&scene->chips);
    array_free(&scene->dots);
    array_free(&scene->next_chips);
    *scene = (StageScene){0};
}
