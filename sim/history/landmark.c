#include "history/landmark.h"

Event watch_event(World *world, Records *sink) {
    const uint32_t start = sink->count;
    const uint64_t casualties = world_casualty_count(world);
    world_step(world, sink);
    return (Event){
        .records = {sink->items + start, sink->count - start},
        .has_casualty = world_casualty_count(world) > casualties,
    };
}

static bool is_timeout(const Record *record) {
    switch (record->kind) {
    case RECORD_NOTICE:
        return record->notice.kind == NOTICE_TIMED_OUT;
    case RECORD_BROKER_LOST_CLIENT:
        return record->loss == LOSS_HEARTBEAT;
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

static bool record_is(const Record *record, Landmark landmark) {
    switch (landmark.kind) {
    case LANDMARK_FAULT:
        return (record->kind == RECORD_FAULT && !is_routine(record->fault)) ||
               record->kind == RECORD_CLIENT_CRASHED;
    case LANDMARK_TIMEOUT:
    case LANDMARK_TIMER:
        return is_timeout(record);
    case LANDMARK_DUPLICATE:
        return record->kind == RECORD_STEP && record->step.outcome == OUTCOME_EFFECT_REPEATED;
    case LANDMARK_REDELIVERY:
        return record_is_delivery(record) && record->frame.delivery.redelivered;
    case LANDMARK_MESSAGE:
        return record->message.index == landmark.index;
    case LANDMARK_CLIENT:
        return record->client.index == landmark.index;
    case LANDMARK_QUEUE:
        return record->kind == RECORD_NOTICE && record->notice.queue.index == landmark.index;
    case LANDMARK_LOSS:
        break;
    }
    return false;
}

bool event_is(Event event, Landmark landmark) {
    if (landmark.kind == LANDMARK_LOSS) {
        return event.has_casualty;
    }
    /* What the broker does unprompted, it does on a timer. */
    if (landmark.kind == LANDMARK_TIMER && event.records.count > 0 &&
        event.records.items[0].kind == RECORD_NOTICE) {
        return true;
    }
    ARRAY_EACH (const Record, record, &event.records) {
        if (record_is(record, landmark)) {
            return true;
        }
    }
    return false;
}
