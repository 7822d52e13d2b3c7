#include "tutor/text/history_text.h"

#include "base/memory.h"

static void *describe_bulk_event(const World *world, RecordSlice records) {
    EventText *sentence = memory_new(sizeof *sentence);
    event_text_build(sentence, world, records.items, records.count);
    return sentence;
}

static void free_event_text(void *sentence) {
    event_text_free(sentence);
    free(sentence);
}

History *history_new_with_text(const Scenario *scenario, Faults faults, Micros end_us) {
    History *history = history_new(scenario, faults, end_us);
    history_set_describer(history, (EventDescriber){describe_bulk_event, free_event_text});
    return history;
}

void history_event_text_from_sample(EventText *sentence, const History *history, EventNumber event,
                                    RecordSlice sample_records) {
    const EventText *stored = history_bulk_event_text(history, event);
    if (stored) {
        event_text_free(sentence);
        *sentence = (EventText){.tone = stored->tone, .general = stored->general};
        text_add(&sentence->what, text_string(&stored->what));
        text_add(&sentence->why, text_string(&stored->why));
    } else {
        event_text_build(sentence, history_world(history), sample_records.items,
                         sample_records.count);
    }
}

void history_event_text(EventText *sentence, History *history, EventNumber event) {
    history_event_text_from_sample(sentence, history, event,
                                   history_sample_records(history, event));
}
