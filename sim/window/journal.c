#include "window/journal.h"

#include "base/number.h"
#include "tutor/retell.h"

enum {
    FURTHEST_BACK_EVENTS = 400
};

static bool take_over(JournalLine *line, Journal *old, EventNumber event) {
    for (JournalLine *told = old->lines; told < old->lines + old->count; told++) {
        if (told->event == event) {
            *line = *told;
            *told = (JournalLine){0};
            return true;
        }
    }
    return false;
}

static bool tell(JournalLine *line, History *history, EventNumber event) {
    const RecordSlice records = history_gist(history, event);
    if (!records.count || !event_visible(records.items, records.count)) {
        return false;
    }
    *line = (JournalLine){.event = event, .at_us = records.items[0].at_us};
    retell(&line->sentence, history, event);
    return true;
}

void journal_update(Journal *journal, History *history) {
    const EventNumber moment = world_events(history_world(history));
    const EventNumber after =
        MAX(history_recalled_after(history), moment - MIN(moment, FURTHEST_BACK_EVENTS));
    if (journal->history == history && journal->moment == moment && journal->after <= after) {
        return;
    }
    Journal old = *journal;
    old.count = old.history == history ? old.count : 0;
    *journal = (Journal){.history = history, .moment = moment, .after = after};
    for (EventNumber event = moment; event > after && journal->count < JOURNAL_LINES; event--) {
        JournalLine *line = &journal->lines[journal->count];
        journal->count += take_over(line, &old, event) || tell(line, history, event);
    }
    journal_free(&old);
}

void journal_free(Journal *journal) {
    for (JournalLine *line = journal->lines; line < journal->lines + JOURNAL_LINES; line++) {
        sentence_free(&line->sentence);
    }
    *journal = (Journal){0};
}
