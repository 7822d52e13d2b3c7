#include "window/playback/event_log.h"

#include "base/min_max.h"
#include "tutor/text/history_text.h"

enum {
    FURTHEST_BACK_EVENTS = 400
};

static bool reuse_line(EventLogLine *line, EventLog *old, EventNumber event) {
    for (EventLogLine *kept = old->lines; kept < old->lines + old->count; kept++) {
        if (kept->event == event) {
            *line = *kept;
            *kept = (EventLogLine){0};
            return true;
        }
    }
    return false;
}

static bool write_line(EventLogLine *line, History *history, EventNumber event) {
    const RecordSlice records = history_sample_records(history, event);
    if (!records.count || !event_visible(records.items, records.count)) {
        return false;
    }
    *line = (EventLogLine){.event = event, .at_us = records.items[0].at_us};
    history_event_text(&line->sentence, history, event);
    return true;
}

void event_log_update(EventLog *event_log, History *history) {
    const EventNumber moment = world_events(history_world(history));
    const EventNumber after =
        MAX(history_recent_after(history), moment - MIN(moment, FURTHEST_BACK_EVENTS));
    if (event_log->history == history && event_log->moment == moment && event_log->after <= after) {
        return;
    }
    EventLog old = *event_log;
    old.count = old.history == history ? old.count : 0;
    *event_log = (EventLog){.history = history, .moment = moment, .after = after};
    if (old.history == history) {
        event_log->key = old.key;
        old.key = (EventLogLine){0};
    }
    for (EventNumber event = moment; event > after && event_log->count < EVENT_LOG_LINES; event--) {
        EventLogLine *line = &event_log->lines[event_log->count];
        event_log->count += reuse_line(line, &old, event) || write_line(line, history, event);
    }
    event_log_free(&old);
}

void event_log_set_key(EventLog *event_log, History *history, EventNumber event) {
    if (event_log->key.event != event) {
        event_text_free(&event_log->key.sentence);
        event_log->key = (EventLogLine){0};
        if (event) {
            write_line(&event_log->key, history, event);
        }
    }
}

void event_log_free(EventLog *event_log) {
    event_text_free(&event_log->key.sentence);
    for (EventLogLine *line = event_log->lines; line < event_log->lines + EVENT_LOG_LINES; line++) {
        event_text_free(&line->sentence);
    }
    *event_log = (EventLog){0};
}
