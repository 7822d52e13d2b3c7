/* Where everything on one stage is in this frame. It is computed before the frame is drawn,
 * because motion needs the world one event later. */
#pragma once

#include "scene/activity/outside_world.h"
#include "scene/chips/chip_motion.h"
#include "scene/playback/playhead.h"

/* A frame that has just crossed a wire. */
typedef struct {
    const LayoutWire *wire;
    Method method;
    float share; /* how far along the wire it is drawn, from 0 to 1 */
} FrameDot;

/* An effect on its way from a consumer's step to its place in the outside world. */
typedef struct {
    ClientId client;
    const Step *step;
    StepOutcome outcome;
    MessageId message;
    Rect token;
    float share; /* 1 once it has arrived */
} EffectTrip;

typedef struct {
    LayoutOptions layout;
    ShownDetails details;
    bool reduced_motion;
    bool future_hidden;
} SceneOptions;

/* Zeroed, it is empty and ready for use. It owns everything in it. */
typedef struct {
    Layout layout;
    ChipContext shown; /* the moment that the cards show, which is the next one during its motion */
    MovingChips moving;
    ARRAY(FrameDot) dots;
    OutsideCards outside;
    ARRAY(EffectTrip) trips;

    SceneOptions options; /* the layout is computed again when these or the next change */
    uint32_t queue_count;
    EventRecords recent;
} StageScene;

void stage_scene_update(StageScene *scene, const Playhead *playhead, uint32_t run_index,
                        SceneOptions options);
void stage_scene_free(StageScene *scene);
