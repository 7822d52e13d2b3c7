#include "world/state.h"

Record *record_push(World *world, RecordKind kind, ClientId client, MessageId message) {
    array_push(world->sink, (Record){.event = world->events,
                                     .cause = world->cause / STAMPS_PER_EVENT,
                                     .at_us = world->now_us,
                                     .kind = kind,
                                     .client = client,
                                     .message = message});
    return array_last(world->sink);
}

void record_loss(World *world, RecordKind kind, ClientId client, Loss loss) {
    if (world->sink) {
        record_push(world, kind, client, NO_ID(MessageId))->loss = loss;
    }
}

void record_count(World *world, RecordKind kind, ClientId client, uint32_t count) {
    if (world->sink) {
        record_push(world, kind, client, NO_ID(MessageId))->count = count;
    }
}

void record_fault(World *world, RecordKind kind, ClientId client, const Fault *fault) {
    if (world->sink) {
        record_push(world, kind, client, NO_ID(MessageId))->fault = fault;
    }
}
