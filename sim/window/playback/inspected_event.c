#include "window/playback/inspected_event.h"

enum {
    READ_BUDGET_EVENTS = 40000, /* in one call */
};

static bool load_event(LoadedEvent *loaded, History *history, Budget *budget) {
    RecordSlice records = {0};
    if (loaded->read) {
        return true;
    }
    if (history_bulk_event_text(history, loaded->event)) {
        records = history_sample_records(history, loaded->event);
    } else if (!history_read_some(history, loaded->event, budget, &records)) {
        return false;
    }
    ARRAY_EACH (const EventRecord, record, &records) {
        array_push(&loaded->records, *record);
    }
    loaded->read = true;
    return true;
}

bool inspected_event_read_some(InspectedEvent *inspected, History *history, EventNumber event) {
    Budget budget = {READ_BUDGET_EVENTS};
    if (inspected->history != history || inspected->chosen.event != event) {
        inspected->history = history;
        inspected->chosen.event = event;
        inspected->chosen.records.count = inspected->cause.records.count = 0;
        inspected->chosen.read = inspected->cause.read = false;
    }
    if (!load_event(&inspected->chosen, history, &budget)) {
        return false;
    }
    inspected->cause.event =
        inspected->chosen.records.count ? inspected->chosen.records.items->cause : 0;
    return load_event(&inspected->cause, history, &budget);
}

void inspected_event_free(InspectedEvent *inspected) {
    array_free(&inspected->chosen.records);
    array_free(&inspected->cause.records);
    *inspected = (InspectedEvent){0};
}
