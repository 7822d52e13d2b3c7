#include "window/playback/stage_scene.h"

#include "base/min_max.h"
#include "scene/activity/recent_records.h"

#define DOT_TRAVEL_S 0.4

/* The share of an event's motion in which an effect reaches the outside world. */
#define EFFECT_ARRIVES 0.8F

static void update_layout(StageScene *scene, const World *world, SceneOptions options) {
    const LayoutOptions old = scene->options.layout;
    const LayoutOptions wanted = options.layout;
    const uint32_t queue_count = broker_queue_count(world_broker(world));
    if (program_topology_update(&scene->layout.programs, world) || old.room.x != wanted.room.x ||
        old.room.y != wanted.room.y || old.zoom != wanted.zoom || old.outside != wanted.outside ||
        old.handlers != wanted.handlers || scene->queue_count != queue_count) {
        layout_compute(&scene->layout, world, wanted);
    }
    scene->options = options;
    scene->queue_count = queue_count;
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
static void place_dots(StageScene *scene, const Playhead *playhead, const World *world) {
    const double span_us = playhead->speed * DOT_TRAVEL_S * (double)SECOND;
    scene->dots.count = 0;
    if (playhead->motion != PLAY_STATE_PLAYING || scene->options.reduced_motion ||
        span_us < 4 * (double)world_scenario(world)->latency_us) {
        return;
    }
    const Micros now_us = playhead_now_us(playhead);
    ARRAY_EACH (const EventRecord, record, &scene->recent) {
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

/* Only the effects of the latest event have a trip. The outside world stays as it was `before`
 * until they have reached it. */
static void place_trips(StageScene *scene, float share, const World *before) {
    const RecordSlice event = last_event_of(scene->shown.recent);
    scene->trips.count = 0;
    ARRAY_EACH (const EventRecord, record, &event) {
        const Step *step = record->kind == RECORD_STEP ? record->step.step : NULL;
        const bool acts = step && record->step.outcome != OUTCOME_EFFECT_FAILED &&
                          (step->kind == STEP_EFFECT || step->kind == STEP_RECORD);
        for (uint32_t i = 0; acts && i < scene->outside.count; i++) {
            OutsideCard *card = &scene->outside.items[i];
            const Rect token = outside_landing_place(card, record);
            if (token.w > 0) {
                array_push(&scene->trips, (EffectTrip){record->client, step, record->step.outcome,
                                                       record->message, token, share});
            }
            if (token.w > 0 && share < 1) {
                outside_hold_back(card, record, before);
            }
        }
    }
}

static void place_motion(StageScene *scene, History *history, float share) {
    ChipContext before = scene->shown;
    recent_records_add(&scene->recent, history, world_events(before.world) + 1);
    const World *next = history_next_world(history);
    before.recent.items = scene->recent.items;
    before.now_us = world_now_us(next);
    scene->shown = before;
    scene->shown.world = next;
    scene->shown.recent.count = scene->recent.count;
    chips_in_motion(&scene->moving, before, scene->shown, share);
    outside_place(&scene->outside, next, scene->layout.outside);
    place_trips(scene, MIN(share / EFFECT_ARRIVES, 1), before.world);
}

void stage_scene_update(StageScene *scene, const Playhead *playhead, uint32_t run_index,
                        SceneOptions options) {
    const Track *track = &playhead->tracks[run_index];
    const World *world = history_world(track->history);
    update_layout(scene, world, options);
    recent_records_read(&scene->recent, track->history);
    place_dots(scene, playhead, world);
    scene->shown = (ChipContext){
        .layout = &scene->layout,
        .world = world,
        .recent = {scene->recent.items, scene->recent.count},
        .now_us = options.reduced_motion ? world_now_us(world) : playhead_now_us(playhead),
        .horizon_us = options.future_hidden ? 0 : history_horizon_us(track->history),
        .details = options.details,
        .unsent = &scene->moving.unsent,
    };
    const float share = playhead_animation_fraction(playhead);
    if (share > 0 && !options.reduced_motion && playhead_next_track(playhead) == track) {
        place_motion(scene, track->history, share);
    } else {
        chips_at_rest(&scene->moving, scene->shown);
        outside_place(&scene->outside, world, scene->layout.outside);
        place_trips(scene, 1, world);
    }
}

void stage_scene_free(StageScene *scene) {
    layout_free(&scene->layout);
    moving_chips_free(&scene->moving);
    array_free(&scene->dots);
    array_free(&scene->outside);
    array_free(&scene->trips);
    array_free(&scene->recent);
    *scene = (StageScene){0};
}
