#include "scene/journal.h"

enum {
    FURTHEST_BACK_EVENTS = 400
};

void journal_update(Journal *journal, History *history) {
    const World *world = history_world(history);
    const EventNumber moment = world_events(world);
    if (journal->history == history && journal->moment == moment) {
        return;
    }
    journal->history = history;
    journal->moment = moment;
    journal->count = 0;
    for (EventNumber event = moment;
         event > 0 && moment - event < FURTHEST_BACK_EVENTS && journal->count < JOURNAL_LINES;
         event--) {
        const RecordSlice records = history_records(history, event);
        if (records.count && event_visible(records.items, records.count)) {
            JournalLine *line = &journal->lines[journal->count++];
            line->event = event;
            line->at_us = records.items[0].at_us;
            sentence_tell(&line->sentence, world, records.items, records.count);
        }
    }
}

void journal_free(Journal *journal) {
    for (JournalLine *line = journal->lines; line < journal->lines + JOURNAL_LINES; line++) {
        sentence_free(&line->sentence);
    }
    *journal = (Journal){0};
}
