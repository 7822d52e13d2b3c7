/* Writing the records of the event that is running, if the caller has asked for them. */
#include "world/state.h"

EventRecord *record_push(World *world, RecordKind kind, ClientId client, MessageId message) {
    array_push(world->sink, (EventRecord){.event = world->events,
                                          .cause = world->cause / SEQUENCES_PER_EVENT,
                                          .at_us = world->now_us,
                                          .kind = kind,
                                          .client = client,
                                          .message = message});
    return array_last(world->sink);
}

void record_disconnect(World *world, RecordKind kind, ClientId client, DisconnectCause loss) {
    if (world->sink) {
        record_push(world, kind, client, NO_ID(MessageId))->loss = loss;
    }
}

void record_count(World *world, RecordKind kind, ClientId client, uint32_t count) {
    if (world->sink) {
        record_push(world, kind, client, NO_ID(MessageId))->count = count;
    }
}

void record_fault(World *world, RecordKind kind, ClientId client, const Fault *fault, bool missed) {
    if (world->sink) {
        EventRecord *record = record_push(world, kind, client, NO_ID(MessageId));
        record->fault = fault;
        record->missed = missed;
    }
}
