#include <string.h>

#include "window/stage.h"

static bool covers(Part part, PartKind kind, uint32_t index) {
    return part.kind == kind && index >= part.first && index - part.first < part.count;
}

static bool names_node(const Stage *stage, Part part, const Node *node) {
    const Scenario *scenario = world_scenario(stage->world);
    switch (node->kind) {
    case NODE_PUBLISHER:
        return covers(part, PART_PUBLISHER, client_target(scenario, node->client).first);
    case NODE_EXCHANGE:
        return part.kind == PART_EXCHANGE && part.first < scenario->exchanges.count &&
               strcmp(scenario->exchanges.items[part.first].exchange, node->name) == 0;
    case NODE_QUEUE:
        return covers(part, PART_QUEUE, node->queue.index);
    default:
        return covers(part, PART_CONSUMER, node->consumer.index);
    }
}

/* Only a queue's three counts can be pointed at apart from their card. */
static MetricField figure_of(Part part) {
    const bool count = part.figure >= METRIC_QUEUE_READY && part.figure <= METRIC_QUEUE_TOTAL;
    return count ? part.figure : METRIC_FIELD_COUNT;
}

bool stage_spotlights(const Stage *stage, const Node *node, MetricField figure) {
    ARRAY_EACH (const Part, part, &study_view(stage->app)->spotlight) {
        if (names_node(stage, *part, node) && figure_of(*part) == figure) {
            return true;
        }
    }
    return false;
}

bool stage_spotlights_part(const App *app, PartKind kind, uint32_t index) {
    ARRAY_EACH (const Part, part, &study_view(app)->spotlight) {
        if (kind == PART_BROKER ? part->kind == kind : covers(*part, kind, index)) {
            return true;
        }
    }
    return false;
}

static uint32_t clickable_options(const PlayerView *view) {
    const bool open = view->phase == PHASE_ASKING && view->page->question->kind == QUESTION_CLICK;
    return open ? view->question.options.count : 0;
}

/* The detail sets it apart from the option's own button. */
static Action answer(uint32_t option) {
    return action_with(VERB_CHOOSE, option, 1);
}

Action stage_figure_action(const Stage *stage, const Node *node, MetricField figure) {
    const PlayerView *view = study_view(stage->app);
    for (uint32_t i = 0; i < clickable_options(view); i++) {
        const Part part = view->question.options.items[i].part;
        if (names_node(stage, part, node) && figure_of(part) == figure) {
            return answer(i);
        }
    }
    return (Action){0};
}

Action stage_node_action(const Stage *stage, NodeId id) {
    const Node *node = &stage->layout->nodes.items[id.index];
    const Action answers = stage_figure_action(stage, node, METRIC_FIELD_COUNT);
    const Selection selections[NODE_KIND_COUNT] = {
        [NODE_PUBLISHER] = {SELECT_CLIENT, stage->reel, node->client.index},
        [NODE_EXCHANGE] = {SELECT_EXCHANGE, stage->reel, id.index},
        [NODE_QUEUE] = {SELECT_QUEUE, stage->reel, node->queue.index},
        [NODE_CONSUMER] = {SELECT_CLIENT, stage->reel, node->client.index},
        [NODE_CROWD] = {SELECT_CROWD, stage->reel, node->client.index},
    };
    return answers.verb ? answers : select_action(selections[node->kind], 0);
}

Action stage_message_action(const Stage *stage, MessageId message) {
    const PlayerView *view = study_view(stage->app);
    for (uint32_t i = 0; i < clickable_options(view); i++) {
        if (covers(view->question.options.items[i].part, PART_MESSAGE, message.index)) {
            return answer(i);
        }
    }
    return select_action((Selection){SELECT_MESSAGE, stage->reel, message.index}, 0);
}

bool stage_is_chosen(const Stage *stage, Action action) {
    if (action.verb == VERB_CHOOSE) {
        return study_view(stage->app)->question.options.items[action.subject].chosen;
    }
    return action.verb && selection_equal(selection_of(action), stage->app->theatre.selection);
}
