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
        return part.kind == STAGE_TARGET_CONSUMER &&
               part.first < node->consumer.index + node->members &&
               node->consumer.index < part.first + part.count;
    }
}

/* Only a queue's three counts can be highlighted without the rest of their card. */
static MetricField count_field_of(StageTarget part) {
    const bool count = part.figure >= METRIC_QUEUE_READY && part.figure <= METRIC_QUEUE_TOTAL;
    return count ? part.figure : METRIC_FIELD_COUNT;
}

static bool names_part(const StageContext *stage, StageTarget target, const StagePart *part) {
    if (part->node) {
        return part_is_node(stage, target, part->node) && count_field_of(target) == part->figure;
    }
    return part->kind == STAGE_TARGET_BROKER ? target.kind == part->kind
                                             : part_covers(target, part->kind, part->index);
}

static bool in_spotlight(const StageContext *stage, const StagePart *part) {
    ARRAY_EACH (const StageTarget, target, &stage->playback->player_view->spotlight) {
        if (names_part(stage, *target, part)) {
            return true;
        }
    }
    return false;
}

void stage_mark_anchor(const StageContext *stage, const StagePart *part) {
    Canvas *canvas = &stage->ui->canvas;
    StageAnchor *anchor = stage->anchor;
    const Rect frame =
        part->kind == STAGE_TARGET_MESSAGE ? rect_inset(part->rect, -3, -3) : part->rect;
    const float radius = part->radius + (part->rect.x - frame.x);
    if (part->card.w <= 0) {
        canvas_stroke(canvas, rect_inset(frame, -4, -4), radius + 4, 5,
                      color_fade(anchor->color, 0.22F));
    }
    canvas_stroke(canvas, frame, radius, 2, anchor->color);
    anchor->rect = frame;
    anchor->card = part->card.w > 0 ? part->card : frame;
}

void stage_mark_part(const StageContext *stage, StagePart part, Action action) {
    Canvas *canvas = &stage->ui->canvas;
    const Color color = stage->ui->palette->action;
    const Playback *playback = stage->playback;
    /* A count has a margin of its own. */
    const Rect frame = part.node && part.card.w > 0 ? part.rect : rect_inset(part.rect, -3, -3);
    const bool anchored = names_part(stage, stage->anchor->part, &part);
    if (anchored) {
        stage_mark_anchor(stage, &part);
    }
    if (playback->pointed_run == stage->run_index && names_part(stage, playback->pointed, &part)) {
        canvas_stroke(canvas, rect_inset(frame, -4, -4), part.radius + 7, 4,
                      color_fade(color, 0.35F));
        canvas_stroke(canvas, frame, part.radius + 3, 3, color);
    } else if (stage_is_chosen(stage, action) || (!anchored && in_spotlight(stage, &part))) {
        canvas_stroke(canvas, frame, part.radius + 3, 2, color);
    } else if (action.verb == ACTION_CHOOSE_OPTION) {
        canvas_dashed(canvas, frame, part.radius + 3, color);
    }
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
