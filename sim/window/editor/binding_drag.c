#include "window/editor/binding_drag.h"

static bool selects(Action action, SelectionKind kind) {
    return action.verb == ACTION_SELECT && selection_of(action).kind == kind &&
           selection_of(action).run_index == 0;
}

/* A message can lie on top of its queue, so this looks at every region under the pointer. */
BindingDrag binding_drag_of(const Editor *editor) {
    const Ui *ui = editor->ui;
    BindingDrag drag = {.active = ui->pressing && !editor->trying &&
                                  !overlay_is_open(editor->overlay) &&
                                  selects(ui->pressed.action, SELECT_EXCHANGE) &&
                                  !SDL_PointInRect(&ui->pointer, &ui->pressed.box)};
    ARRAY_EACH (const Region, region, &ui->regions) {
        if (drag.active && !drag.queue && selects(region->action, SELECT_QUEUE) &&
            SDL_PointInRect(&ui->pointer, &region->visible)) {
            drag.queue = region;
            drag.drop =
                action_with(ACTION_BIND, ui->pressed.action.subject, region->action.subject);
        }
    }
    return drag;
}

/* The key of a publisher that uses the exchange, so that the binding carries messages at once. */
static const char *routing_key_for(const Json *lesson, const LayoutNode *exchange,
                                   const char *queue) {
    if (strcmp(exchange->type, "direct") != 0 && strcmp(exchange->type, "topic") != 0) {
        return "";
    }
    JSON_EACH (publisher, list_get(lesson, LIST_PUBLISHERS)) {
        const char *key = json_get_text(publisher, "routing_key");
        if (json_text_equals(publisher, "exchange", exchange->name)) {
            return key ? key : "";
        }
    }
    return queue;
}

static LessonItem find_binding(const Json *lesson, const char *exchange, const char *queue,
                               const char *key) {
    const Json *bindings = list_get(lesson, LIST_BINDINGS);
    JSON_EACH (binding, bindings) {
        const char *own_key = json_get_text(binding, "routing_key");
        if (json_text_equals(binding, "source", exchange) &&
            json_text_equals(binding, "destination", queue) &&
            !json_text_equals(binding, "destination_type", "exchange") &&
            strcmp(own_key ? own_key : "", key) == 0) {
            return (LessonItem){LIST_BINDINGS, (uint32_t)(binding - bindings->children.items)};
        }
    }
    return NO_ITEM;
}

void editor_bind(Editor *editor, NodeId exchange, QueueId queue) {
    const Playback *playback = &editor->preview.playback;
    const LayoutNode *node = &playback->scenes[0].layout.nodes.items[exchange.index];
    if (!*node->name) {
        overlay_notice(editor->overlay, "RabbitMQ binds every queue to the default exchange, and "
                                        "refuses other bindings there.");
        return;
    }
    Arena *arena = editor_arena(editor);
    const Json *lesson = editor_json(editor);
    const Broker *broker = world_broker(history_world(playback->playhead.tracks[0].history));
    const char *source = arena_string(arena, node->name);
    const char *destination = arena_string(arena, broker_queue_info(broker, queue).name);
    const char *key = routing_key_for(lesson, node, destination);
    const LessonItem existing = find_binding(lesson, source, destination, key);
    if (existing.list == LIST_BINDINGS) {
        overlay_notice(editor->overlay, "%s is already bound to %s.", destination, source);
        editor_show_in_panel(editor, TAB_BUILD, existing);
        return;
    }
    Json binding = json_object_of(arena, json_keyed("source", json_string(source)),
                                  json_keyed("destination", json_string(destination)));
    if (*key) {
        json_set(arena, &binding, "routing_key", json_string(key));
    }
    const LessonItem added = {LIST_BINDINGS, json_count(list_get(lesson, LIST_BINDINGS))};
    if (editor_commit(editor, item_append(arena, lesson, LIST_BINDINGS, &binding),
                      "Add the binding")) {
        overlay_notice(editor->overlay, "You bound %s to %s.", destination, source);
        editor_show_in_panel(editor, TAB_BUILD, added);
    }
}
