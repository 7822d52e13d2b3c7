/* How much one slice of long work may still do. Its parts draw on it in turn, so a slice is bounded
 * however many they are. A part stops short only if it has events left to run. */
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
