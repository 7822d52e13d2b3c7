#include "window/dossier.h"

enum {
    DOSSIER_BUDGET = 40000, /* events a call */
};

static bool read_exhibit(Exhibit *exhibit, History *history, Budget *budget) {
    RecordSlice records = {0};
    if (exhibit->read) {
        return true;
    }
    if (history_words(history, exhibit->event)) {
        records = history_gist(history, exhibit->event);
    } else if (!history_read_some(history, exhibit->event, budget, &records)) {
        return false;
    }
    ARRAY_EACH (const Record, record, &records) {
        array_push(&exhibit->records, *record);
    }
    exhibit->read = true;
    return true;
}

bool dossier_read_some(Dossier *dossier, History *history, EventNumber event) {
    Budget budget = {DOSSIER_BUDGET};
    if (dossier->history != history || dossier->chosen.event != event) {
        dossier->history = history;
        dossier->chosen.event = event;
        dossier->chosen.records.count = dossier->cause.records.count = 0;
        dossier->chosen.read = dossier->cause.read = false;
    }
    if (!read_exhibit(&dossier->chosen, history, &budget)) {
        return false;
    }
    dossier->cause.event = dossier->chosen.records.count ? dossier->chosen.records.items->cause : 0;
    return read_exhibit(&dossier->cause, history, &budget);
}

void dossier_free(Dossier *dossier) {
    array_free(&dossier->chosen.records);
    array_free(&dossier->cause.records);
    *dossier = (Dossier){0};
}
