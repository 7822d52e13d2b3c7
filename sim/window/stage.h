/* The picture of one run: the broker, its clients, and the messages among them. */
#pragma once

#include "window/app.h"

/* The width of the top left corner, which a stage leaves free for tabs or a title. */
#define STAGE_CORNER 136.0F

/* What the parts of a stage are drawn from. */
typedef struct {
    App *app;
    Ui *ui;
    uint32_t reel;
    History *history;
    const World *world;
    const Layout *layout;
    Micros now_us;
} Stage;

/* See scene/upright.h for `upright`. */
void stage_draw(App *app, Rect rect, uint32_t reel, bool upright);

/* stage_cards.c */
void stage_draw_node(const Stage *stage, NodeId id);

/* stage_chips.c */
void stage_draw_chips(const Stage *stage);

/* stage_parts.c: how a lesson's names for things meet the stage. */
bool stage_spotlights(const Stage *stage, const Node *node, MetricField figure);
bool stage_spotlights_part(const App *app, PartKind kind, uint32_t index);

/* What a click on it does: it answers a click question, or else selects it. */
Action stage_node_action(const Stage *stage, NodeId id);
Action stage_figure_action(const Stage *stage, const Node *node, MetricField figure);
Action stage_message_action(const Stage *stage, MessageId message);

/* Whether one of those actions has been taken, and still stands. */
bool stage_is_chosen(const Stage *stage, Action action);
