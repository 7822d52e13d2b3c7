/* Texts that are not full sentences: the cells of the fault search, and the warnings of a run. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    NO_PHRASE,
    /* The rows of the search's table. */
    PHRASE_CRASH,
    PHRASE_DISCONNECT,
    PHRASE_PARTITION,
    PHRASE_DRAIN,
    PHRASE_HANG,
    PHRASE_EXCEPTION,
    PHRASE_BROKER_RESTART,
    PHRASE_BROKER_CRASH,
    PHRASE_MEMORY_ALARM,
    PHRASE_EXTRA_PUBLISH,
    PHRASE_RESTART,
    PHRASE_START,
    PHRASE_OUTAGE,
    PHRASE_APPLIED_OUTAGE,
    PHRASE_NO_FAULT,
    PHRASE_TWO_FAULTS,
    /* The result of a row. */
    PHRASE_HARM_IN_RUNS,
    /* The fault of one run. */
    PHRASE_CRASHES,
    PHRASE_IS_DISCONNECTED,
    PHRASE_LOSES_NETWORK,
    PHRASE_DRAINS,
    PHRASE_HANGS,
    PHRASE_THROWS,
    PHRASE_BROKER_RESTARTS,
    PHRASE_BROKER_CRASHES,
    PHRASE_ALARM_BEGINS,
    PHRASE_PUBLISHES_AGAIN,
    PHRASE_RESTARTS,
    PHRASE_STARTS,
    PHRASE_IS_DOWN,
    PHRASE_TIMES_OUT,
    PHRASE_SENDS_FRAME,
    /* When that fault happens. */
    PHRASE_BEFORE_HANDLER,
    PHRASE_DURING_WORK,
    PHRASE_BETWEEN_ATTEMPTS,
    PHRASE_AWAITING_CONFIRM,
    PHRASE_BETWEEN_STEPS,
    PHRASE_AFTER_STEP,
    PHRASE_ACK_IN_FLIGHT,
    PHRASE_NACK_IN_FLIGHT,
    PHRASE_REJECT_IN_FLIGHT,
    PHRASE_PUBLISH_IN_FLIGHT,
    PHRASE_DELIVERY_IN_FLIGHT,
    PHRASE_CONFIRM_IN_FLIGHT,
    PHRASE_BROKER_NACK_IN_FLIGHT,
    PHRASE_RETURN_IN_FLIGHT,
    PHRASE_BETWEEN_MESSAGES,
    /* The warnings of a run. Each follows the place in the file. */
    PHRASE_FAULT_NOT_REACHED,
    PHRASE_FAULT_NEEDS_HANDLER,
    PHRASE_FAULT_NEEDS_CONNECTION,
    PHRASE_FAULT_NEEDS_CHANNEL,
    PHRASE_FAULT_NEEDS_PROCESS,
    PHRASE_TIMEOUT_PENDING,
    PHRASE_NEVER_ACKED,
    PHRASE_COUNT,
} Phrase;

extern const Template PHRASES[PHRASE_COUNT];

/* Returns the text in the arena. `values` may be NULL. */
const char *phrase_keep(Arena *arena, Phrase phrase, uint64_t count, const TextValues *values);
