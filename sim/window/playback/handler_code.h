/* The client code that the code panel shows, and the line that the consumer has reached in it. */
#pragma once

#include "explain/events/event_text.h"
#include "history/history.h"
#include "tutor/codegen/client_code.h"
#include "tutor/lesson/stage_target.h"
#include "window/common/selection.h"

/* The step that a consumer ran last, and what came of it. */
typedef struct {
    const Step *step; /* NULL if the consumer is in no handler */
    bool ended;       /* the handler ended with that step */
    Tone tone;
    const char *note; /* lasts until the next frame begins */
} HandlerPosition;

/* A consumer's code, and what it was generated from. */
typedef struct {
    ClientCode code;
    const ConsumerInstance *instance;
    const Language *language;
} CodeListing;

/* Zeroed, it is empty and ready for use. It owns its listings. */
typedef struct {
    const Languages *languages;
    CodeListing first; /* the first consumer's code decides the panel's size */
    CodeListing shown; /* its `instance` is NULL if there is no code to show */
    ConsumerId consumer;
    HandlerPosition position;
    const Step *crashed_after; /* the last step before its latest crash in a handler; or NULL */
} HandlerCode;

/* The selected consumer, or else the one in the spotlight, or else the last to run a step. */
ConsumerId consumer_to_show(History *history, Selection selection, StageTargets spotlight);

/* `language_id` is the one in the preferences. */
void handler_code_update(HandlerCode *code, Arena *frame, History *history, ConsumerId consumer,
                         const Languages *languages, const char *language_id);
void handler_code_free(HandlerCode *code);

static inline bool handler_code_has_batch(const HandlerCode *code) {
    return code->first.instance && code->first.instance->spec->batch_size > 1;
}
