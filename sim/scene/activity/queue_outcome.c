#include "scene/activity/queue_outcome.h"

#include <string.h>

#include "scene/activity/recent_records.h"

enum {
    FRESH_EVENTS = 12,
    FRESH_HOPS = 3,
};

static bool is_outcome(const EventRecord *record, QueueId queue) {
    if (record->kind != RECORD_NOTICE || !id_equal(record->notice.queue, queue)) {
        return false;
    }
    const NoticeKind kind = record->notice.kind;
    return kind == NOTICE_ACKED || kind == NOTICE_AUTO_ACKED || kind == NOTICE_REQUEUED ||
           kind == NOTICE_DELAYED || kind == NOTICE_DEAD_LETTERED || kind == NOTICE_DROPPED ||
           kind == NOTICE_REFUSED;
}

static void add_message(QueueOutcome *outcome, const Notice *notice) {
    if (outcome->named == MAX_OUTCOME_MESSAGES) {
        memmove(outcome->messages, outcome->messages + 1,
                --outcome->named * sizeof *outcome->messages);
    }
    outcome->messages[outcome->named++] = notice->message;
    outcome->reason = notice->reason == outcome->reason ? outcome->reason : REASON_NONE;
    outcome->count++;
}

bool queue_outcome_is_move(const QueueOutcome *outcome) {
    return outcome->kind == NOTICE_REQUEUED || outcome->kind == NOTICE_DELAYED ||
           outcome->kind == NOTICE_DEAD_LETTERED;
}

QueueOutcome queue_outcome(const World *world, RecordSlice recent, QueueId queue, Micros now_us) {
    QueueOutcome outcome = {0};
    while (recent.count && !is_outcome(array_last(&recent), queue)) {
        recent.count--;
    }
    if (!recent.count) {
        return outcome;
    }
    const EventRecord *latest = array_last(&recent);
    const RecordSlice event = last_event_of(recent);
    /* A drop or a refusal is never out of date, so earlier ones are told with the latest. */
    const bool drops = latest->notice.kind == NOTICE_DROPPED;
    const RecordSlice told = drops || latest->notice.kind == NOTICE_REFUSED ? recent : event;
    outcome.kind = latest->notice.kind;
    outcome.reason = latest->notice.reason;
    ARRAY_EACH (const EventRecord, record, &told) {
        if (is_outcome(record, queue) && record->notice.kind == outcome.kind) {
            add_message(&outcome, &record->notice);
        }
    }
    outcome.count = drops ? world_queue_counters(world, queue).dropped : outcome.count;
    outcome.exact = drops || event.count < MAX_RECORDS_OF_EVENT;
    outcome.fresh = world_events(world) - latest->event <= FRESH_EVENTS &&
                    now_us - latest->at_us <= FRESH_HOPS * world_scenario(world)->latency_us;
    return outcome;
}
