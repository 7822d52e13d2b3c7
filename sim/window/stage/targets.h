/* Which parts of a stage the page highlights, and what a click on each part does. It also has the
 * context that the stage's files draw from. */
#pragma once

#include "window/playback/playback.h"

typedef struct {
    Ui *ui;
    const Playback *playback;
    uint32_t run_index;
    const History *history;
    const World *world;
    const Layout *layout;
    Micros now_us;
} StageContext;

/* `figure` is one of a queue's counts, or METRIC_FIELD_COUNT for the whole card. */
bool stage_highlights_node(const StageContext *stage, const LayoutNode *node, MetricField figure);
bool stage_highlights_part(const Playback *playback, StageTargetKind kind, uint32_t index);

/* A click answers an open click question. Otherwise it selects the thing. */
Action stage_node_action(const StageContext *stage, NodeId id);
Action stage_count_action(const StageContext *stage, const LayoutNode *node, MetricField figure);
Action stage_message_action(const StageContext *stage, MessageId message);

/* Whether the answer or the selection of one of those actions is the present one. */
bool stage_is_chosen(const StageContext *stage, Action action);
