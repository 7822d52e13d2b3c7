/* The event that is being inspected, and its cause. Either may lie far from the present, so they
 * are read once, in slices. */
#pragma once

#include "history/history.h"

typedef struct {
    EventNumber event;
    Records records; /* its gist; none if there is no such event */
    bool read;
} Exhibit;

/* Zeroed, it is empty and ready for use. It owns its records. */
typedef struct {
    const History *history;
    Exhibit chosen;
    Exhibit cause;
} Dossier;

/* Returns whether both have been read. */
bool dossier_read_some(Dossier *dossier, History *history, EventNumber event);
void dossier_free(Dossier *dossier);
