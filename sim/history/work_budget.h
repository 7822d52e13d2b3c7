/* Long work is done in slices, so that the window stays responsive. A Budget says how much a slice
 * may still do. All the parts of a slice share it, and each stops early only if it has events
 * left. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t events; /* other work is counted as the events that would take as long */
} Budget;

/* For a caller that can wait: the work is done in one slice. */
#define UNBUDGETED (&(Budget){UINT64_MAX})

static inline void budget_spend(Budget *budget, uint64_t events) {
    budget->events -= events < budget->events ? events : budget->events;
}
