#include "history/replay/event_filter.h"

WatchedEvent watch_event(World *world, EventRecords *sink) {
    const uint32_t start = sink->count;
    const uint64_t lost_copies = world_lost_copy_count(world);
    world_step(world, sink);
    return (WatchedEvent){
        .records = {sink->items + start, sink->count - start},
        .lost_a_copy = world_lost_copy_count(world) > lost_copies,
    };
}

static bool is_timeout(const EventRecord *record) {
    switch (record->kind) {
    case RECORD_NOTICE:
        return record->notice.kind == NOTICE_TIMED_OUT;
    case RECORD_BROKER_LOST_CLIENT:
        return record->loss == DISCONNECT_HEARTBEAT;
    case RECORD_STEP:
        return record->step.outcome == OUTCOME_TIMED_OUT;
    default:
        return record->kind == RECORD_CONFIRM_TIMED_OUT;
    }
}

/* A file also uses faults to have a client publish or settle, which is its ordinary work. */
static bool is_routine(const Fault *fault) {
    const Method method = fault->frame.method;
    return fault->kind == FAULT_PUBLISH ||
           (fault->kind == FAULT_SEND &&
            (method == METHOD_BASIC_PUBLISH || method == METHOD_BASIC_ACK ||
             method == METHOD_BASIC_NACK || method == METHOD_BASIC_REJECT));
}

static bool record_is(const EventRecord *record, EventFilter filter) {
    switch (filter.kind) {
    case FILTER_FAULT:
        return (record->kind == RECORD_FAULT && !is_routine(record->fault)) ||
               record->kind == RECORD_CLIENT_CRASHED;
    case FILTER_TIMEOUT:
    case FILTER_TIMER:
        return is_timeout(record);
    case FILTER_DUPLICATE:
        return record->kind == RECORD_STEP && record->step.outcome == OUTCOME_EFFECT_REPEATED;
    case FILTER_REDELIVERY:
        return record_is_delivery(record) && record->frame.delivery.redelivered;
    case FILTER_MESSAGE:
        return record->message.index == filter.index;
    case FILTER_CLIENT:
        return record->client.index == filter.index;
    case FILTER_QUEUE:
        return record->kind == RECORD_NOTICE && record->notice.queue.index == filter.index;
    case FILTER_LOSS:
        break;
    }
    return false;
}

bool event_matches(WatchedEvent event, EventFilter filter) {
    if (filter.kind == FILTER_LOSS) {
        return event.lost_a_copy;
    }
    /* An event that begins with a notice, and not with a frame, comes from a broker timer. */
    if (filter.kind == FILTER_TIMER && event.records.count > 0 &&
        event.records.items[0].kind == RECORD_NOTICE) {
        return true;
    }
    ARRAY_EACH (const EventRecord, record, &event.records) {
        if (record_is(record, filter)) {
            return true;
        }
    }
    return false;
}
