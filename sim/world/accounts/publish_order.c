#include "world/accounts/publish_order.h"

#include <string.h>

#include "base/random.h"

static uint32_t find_or_add_stream(PublishOrder *order, Stream stream) {
    HashProbe probe = {.hash = hash_string(stream.sender, stream.routing_key)};
    while (hash_index_next(&order->streams_by_key, &probe)) {
        const Stream *known = &order->other_streams.items[probe.position];
        if (known->sender == stream.sender && strcmp(known->routing_key, stream.routing_key) == 0) {
            return probe.position;
        }
    }
    hash_index_add(&order->streams_by_key, probe.hash, order->other_streams.count);
    array_push(&order->other_streams, stream);
    return order->other_streams.count - 1;
}

static bool is_usual_stream(const Scenario *scenario, MessageId id, Stream stream) {
    return stream.sender < scenario->publishers.count &&
           stream.sender == scenario_message_sender(scenario, id) &&
           strcmp(stream.routing_key,
                  scenario->publishers.items[stream.sender].properties.routing_key) == 0;
}

void order_note_publish(PublishOrder *order, const Scenario *scenario, uint32_t sender,
                        Message message, const char *routing_key) {
    const Stream stream = {sender, routing_key};
    if (!is_usual_stream(scenario, message.id, stream)) {
        uint32_t *position =
            paged_array_get_or_add(&order->stream_of, message.id.index, sizeof *position);
        *position = find_or_add_stream(order, stream) + 1;
    }
    if (scenario->tests_age) {
        Micros *first_us =
            paged_array_get_or_add(&order->first_published, message.id.index, sizeof *first_us);
        *first_us = *first_us ? *first_us : message.timestamp_us + 1;
    }
}

/* A publisher sends the messages of one instant in the order of their ids. */
static bool published_before(Message a, Message b) {
    return a.timestamp_us != b.timestamp_us ? a.timestamp_us < b.timestamp_us
                                            : a.id.index < b.id.index;
}

bool order_note_effect(PublishOrder *order, const Scenario *scenario, EffectId effect,
                       Message message) {
    if (effect.index >= order->effects.count) {
        array_resize(&order->effects, effect.index + 1);
    }
    EffectOrder *own = &order->effects.items[effect.index];
    const uint32_t *position =
        paged_array_find(&order->stream_of, message.id.index, sizeof *position);
    const uint32_t stream = position && *position ? scenario->publishers.count + *position - 1
                                                  : scenario_message_sender(scenario, message.id);
    Message *latest = paged_array_get_or_add(&own->latest, stream, sizeof *latest);
    if (published_before(message, *latest)) {
        if (own->out_of_order++ == 0) {
            own->first_late = message.id;
            own->passed_by = latest->id;
        }
        return true;
    }
    *latest = message;
    return false;
}

uint32_t order_count_late(const PublishOrder *order, EffectId effect) {
    return effect.index < order->effects.count ? order->effects.items[effect.index].out_of_order
                                               : 0;
}

Micros order_first_published_us(const PublishOrder *order, Message message) {
    const Micros *first_us =
        paged_array_find(&order->first_published, message.id.index, sizeof *first_us);
    return first_us && *first_us ? *first_us - 1 : message.timestamp_us;
}

void order_visit_storage(PublishOrder *order, StorageVisitor *visitor) {
    visit_array(visitor, &order->other_streams);
    visit_array(visitor, &order->streams_by_key.cells);
    paged_array_visit_storage(&order->stream_of, visitor);
    paged_array_visit_storage(&order->first_published, visitor);
    visit_array(visitor, &order->effects);
    ARRAY_EACH (EffectOrder, effect, &order->effects) {
        paged_array_visit_storage(&effect->latest, visitor);
    }
}
