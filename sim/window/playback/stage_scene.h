/* Where everything on one stage is in this frame. It is computed before the frame is drawn,
 * because motion needs the world one event later. */
#pragma once

#include "scene/chips/message_chip.h"
#include "scene/playback/playhead.h"

/* A frame that has just crossed a wire. */
typedef struct {
    const LayoutWire *wire;
    Method method;
    float share; /* how far along the wire it is drawn, from 0 to 1 */
} FrameDot;

typedef struct {
    Point room;
    bool vertical; /* see scene/layout/vertical_layout.h */
    int zoom_steps;
    bool reduced_motion;
    bool future_hidden;
} SceneOptions;

/* Zeroed, it is empty and ready for use. It owns everything in it. */
typedef struct {
    Layout layout;
    Chips chips;
    ARRAY(FrameDot) dots;

    SceneOptions options; /* the layout is computed again when these or the next change */
    uint32_t queue_count;
    Chips next_chips; /* scratch */
} StageScene;

void stage_scene_update(StageScene *scene, const Playhead *playhead, uint32_t run_index,
                        SceneOptions options);
void stage_scene_free(StageScene *scene);

/* The client at one end of the wire; NULL for a wire inside the broker. */
const LayoutNode *wire_client(const Layout *layout, const LayoutWire *wire);
