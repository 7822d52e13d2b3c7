/* Which parts of a stage the page highlights, and what a click on each part does. It also has the
 * context that the stage's files draw from. */
#pragma once

#include "window/playback/playback.h"

/* The part that the callout or the action button is about, and where it was drawn. */
typedef struct {
    StageTarget part;
    MessageId message; /* narrows an effect's card to one row; may be none */
    Rect rect;         /* empty if it was not drawn */
    Rect card;         /* that holds it */
    Color color;       /* of its outline, and of the callout */
} StageAnchor;

typedef struct {
    Ui *ui;
    const Playback *playback;
    uint32_t run_index;
    const History *history;
    const StageScene *scene;
    const World *world; /* these four are the scene's */
    const Layout *layout;
    ShownDetails details;
    Micros now_us;
    StageAnchor *anchor; /* drawing fills in its place */
} StageContext;

/* One thing that is drawn, as a page can name it. */
typedef struct {
    StageTargetKind kind;   /* ignored if it has a node */
    uint32_t index;         /* of an effect or a message */
    const LayoutNode *node; /* or NULL */
    MetricField figure;     /* one of a queue's counts, or METRIC_FIELD_COUNT for the whole */
    Rect rect;
    float radius;
    Rect card; /* that holds it; empty if it is a card itself */
} StagePart;

/* Outlines the part if the page or its prose points at it, if it is selected, or if a click on it
 * would answer the question. `action` is what a click on it does. It also notes the place of the
 * anchor; if that is drawn twice, the later one counts. */
void stage_mark_part(const StageContext *stage, StagePart part, Action action);

/* Outlines the anchor, and notes its place. */
void stage_mark_anchor(const StageContext *stage, const StagePart *part);

/* A click answers an open click question. Otherwise it selects the thing. */
Action stage_node_action(const StageContext *stage, NodeId id);
Action stage_count_action(const StageContext *stage, const LayoutNode *node, MetricField figure);
Action stage_message_action(const StageContext *stage, MessageId message);

/* Whether the answer or the selection of one of those actions is the present one. */
bool stage_is_chosen(const StageContext *stage, Action action);
