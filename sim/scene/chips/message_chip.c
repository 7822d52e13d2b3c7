#include "scene/chips/message_chip.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/min_max.h"
#include "explain/sentences/template.h"

float chip_width(float height, size_t characters) {
    return fmaxf(height, fmaxf(height * 0.28F, 6) * (float)characters + fmaxf(height * 0.25F, 6));
}

ChipLabel message_chip_label(const Scenario *scenario, MessageId message) {
    ChipLabel mark = {"?"};
    if (!id_valid(message)) {
        return mark;
    }
    Text name = {0};
    scenario_message_name(scenario, message, &name);
    const char initial = *text_string(&name);
    const bool prefixed = scenario->publishers.count > 1 &&
                          !message_number_is_enough(scenario, message) && initial > ' ' &&
                          initial <= '~';
    snprintf(mark.text, sizeof mark.text, "%.*s%" PRIu32, prefixed, &initial,
             scenario_message_number(scenario, message));
    array_free(&name);
    return mark;
}

Chip blank_chip(ChipStyle style, NodeId node) {
    return (Chip){.style = style,
                  .node = node,
                  .message = {0, NO_ID(MessageId), NO_ID(ContentId)},
                  .count = style != CHIP_STYLE_FREE_SLOT && style != CHIP_STYLE_USED_SLOT,
                  .label = "",
                  .progress = -1,
                  .timer = -1,
                  .opacity = 1};
}

Chip message_chip(const ChipContext *context, ChipStyle style, NodeId node, Message message) {
    Chip chip = blank_chip(style, node);
    chip.message = message;
    const Content *content = id_valid(message.content)
                                 ? content_get(world_contents(context->world), message.content)
                                 : NULL;
    /* Only a real program sets properties, and its body is no label. */
    chip.label = content && !content->properties ? content->body : "";
    chip.priority = content ? MAX(content->priority, 0) : 0;
    snprintf(chip.text, sizeof chip.text, "%s",
             message_chip_label(world_scenario(context->world), message.id).text);
    return chip;
}

void chip_mark_redelivered(Chip *chip, const ChipContext *context, bool redelivered) {
    chip->redelivered = redelivered;
    if (redelivered && id_valid(chip->message.id)) {
        /* A copy in another queue has its first delivery too, and that is no repeat. */
        const MessageView view = world_message(context->world, chip->message.id);
        const bool on_its_way = chip->style == CHIP_STYLE_DELIVERED;
        chip->deliveries = view.siblings ? view.requeues + 1 : view.deliveries + on_its_way;
    }
}

bool delivery_is_unsent(const ChipContext *context, QueueId queue, MessageId message,
                        uint64_t delivery_tag) {
    ARRAY_EACH (const Notice, notice, context->unsent) {
        if (id_equal(notice->queue, queue) && id_equal(notice->message.id, message) &&
            notice->delivery_tag == delivery_tag) {
            return true;
        }
    }
    return false;
}
