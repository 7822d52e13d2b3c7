#include "window/stage/targets.h"

#include <string.h>

static bool part_covers(StageTarget part, StageTargetKind kind, uint32_t index) {
    return part.kind == kind && index >= part.first && index - part.first < part.count;
}

static bool part_is_node(const StageContext *stage, StageTarget part, const LayoutNode *node) {
    const Scenario *scenario = world_scenario(stage->world);
    switch (node->kind) {
    case NODE_PUBLISHER:
        return part_covers(part, STAGE_TARGET_PUBLISHER,
                           client_target(scenario, node->client).first);
    case NODE_EXCHANGE:
        return part.kind == STAGE_TARGET_EXCHANGE && part.first < scenario->exchanges.count &&
               strcmp(scenario->exchanges.items[part.first].exchange, node->name) == 0;
    case NODE_QUEUE:
        return part_covers(part, STAGE_TARGET_QUEUE, node->queue.index);
    default:
        return part_covers(part, STAGE_TARGET_CONSUMER, node->consumer.index);
    }
}

/* Only a queue's three counts can be highlighted without the rest of their card. */
static MetricField count_field_of(StageTarget part) {
    const bool count = part.figure >= METRIC_QUEUE_READY && part.figure <= METRIC_QUEUE_TOTAL;
    return count ? part.figure : METRIC_FIELD_COUNT;
}

bool stage_highlights_node(const StageContext *stage, const LayoutNode *node, MetricField figure) {
    ARRAY_EACH (const StageTarget, part, &stage->playback->player_view->spotlight) {
        if (part_is_node(stage, *part, node) && count_field_of(*part) == figure) {
            return true;
        }
    }
    return false;
}

bool stage_highlights_part(const Playback *playback, StageTargetKind kind, uint32_t index) {
    ARRAY_EACH (const StageTarget, part, &playback->player_view->spotlight) {
        if (kind == STAGE_TARGET_BROKER ? part->kind == kind : part_covers(*part, kind, index)) {
            return true;
        }
    }
    return false;
}

static uint32_t clickable_options(const PlayerView *view) {
    const bool open = view->phase == PHASE_ASKING && view->page->question->kind == QUESTION_CLICK;
    return open ? view->question.options.count : 0;
}

/* The detail makes this action differ from that of the option's own button. */
static Action answer_action(uint32_t option) {
    return action_with(ACTION_CHOOSE_OPTION, option, 1);
}

Action stage_count_action(const StageContext *stage, const LayoutNode *node, MetricField figure) {
    const PlayerView *view = stage->playback->player_view;
    for (uint32_t i = 0; i < clickable_options(view); i++) {
        const StageTarget part = view->question.options.items[i].part;
        if (part_is_node(stage, part, node) && count_field_of(part) == figure) {
            return answer_action(i);
        }
    }
    return (Action){0};
}

Action stage_node_action(const StageContext *stage, NodeId id) {
    const LayoutNode *node = &stage->layout->nodes.items[id.index];
    const Action answers = stage_count_action(stage, node, METRIC_FIELD_COUNT);
    const Selection selections[NODE_KIND_COUNT] = {
        [NODE_PUBLISHER] = {SELECT_CLIENT, stage->run_index, node->client.index},
        [NODE_EXCHANGE] = {SELECT_EXCHANGE, stage->run_index, id.index},
        [NODE_QUEUE] = {SELECT_QUEUE, stage->run_index, node->queue.index},
        [NODE_CONSUMER] = {SELECT_CLIENT, stage->run_index, node->client.index},
        [NODE_CONSUMER_GROUP] = {SELECT_CONSUMER_GROUP, stage->run_index, node->client.index},
    };
    return answers.verb ? answers : select_action(selections[node->kind], 0);
}

Action stage_message_action(const StageContext *stage, MessageId message) {
    const PlayerView *view = stage->playback->player_view;
    for (uint32_t i = 0; i < clickable_options(view); i++) {
        if (part_covers(view->question.options.items[i].part, STAGE_TARGET_MESSAGE,
                        message.index)) {
            return answer_action(i);
        }
    }
    return select_action((Selection){SELECT_MESSAGE, stage->run_index, message.index}, 0);
}

bool stage_is_chosen(const StageContext *stage, Action action) {
    if (action.verb == ACTION_CHOOSE_OPTION) {
        return stage->playback->player_view->question.options.items[action.subject].chosen;
    }
    return action.verb && selection_equal(selection_of(action), stage->playback->selection);
}
