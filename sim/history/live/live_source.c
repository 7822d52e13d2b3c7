#include "history/live/live_source.h"

#include "history/replay/event_filter.h"

/* A channel with no ack timeout is checked for ever, so one skip has limits. */
#define LONGEST_SKIP_US DAY

enum {
    MAX_SKIPPED_EVENTS = 100000
};

/* RabbitMQ looks for late acks every minute. Such a check changes nothing until it finds one. */
static bool changes_something(const EventRecords *records) {
    const WatchedEvent event = {.records = {records->items, records->count}};
    const bool only_checks = records->count == 1 && records->items->kind == RECORD_NOTICE &&
                             records->items->notice.kind == NOTICE_TIMEOUT_CHECKED;
    return !only_checks && (event_matches(event, (EventFilter){.kind = FILTER_TIMER}) ||
                            event_matches(event, (EventFilter){.kind = FILTER_FAULT}));
}

static bool is_available(const LiveRun *run) {
    const Broker *broker = world_broker(live_run_world(run));
    return broker_running(broker) && !broker_alarm_on(broker);
}

void live_source_skip_ahead(const LiveSource *source) {
    const LiveRun *run = source->run;
    const Micros from_us = live_run_now_us(run);
    const bool was_available = is_available(run);
    for (uint32_t i = 0; i < MAX_SKIPPED_EVENTS && live_run_next_us(run) != NEVER &&
                         live_run_now_us(run) - from_us < LONGEST_SKIP_US;
         i++) {
        if (source->step(source->context) || changes_something(live_run_records(run)) ||
            is_available(run) != was_available) {
            return;
        }
    }
}
