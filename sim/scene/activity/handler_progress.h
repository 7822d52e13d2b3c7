/* A consumer's handler as a list of lines, and how far its latest delivery has got in them. */
#pragma once

#include "history/history.h"
#include "world/view.h"

typedef enum {
    LINE_TO_COME,
    LINE_DONE,
    LINE_FALSE, /* an `if` whose test failed */
    LINE_RUNNING,
    LINE_HUNG,
    LINE_FAILED,  /* it threw, was interrupted, or had no channel to send on */
    LINE_SKIPPED, /* the handler went past it, or ended before it */
} LineState;

typedef struct {
    const Step *step; /* NULL for "else:" and "on error:" */
    uint32_t depth;
    LineState state;
    char text[48];
} HandlerLine;

enum {
    MAX_HANDLER_LINES = 32
};

typedef struct {
    HandlerLine lines[MAX_HANDLER_LINES];
    uint32_t count;
    uint32_t current; /* the line that ran last; NO_INDEX if none has */
    MessageId message;
    uint64_t delivery_tag;
    StepOutcome outcome; /* of the current line */
    bool just_ran;       /* it is an effect, and it ended the handler in the latest event */
    bool crashed;        /* the process ended after the current line */
    uint32_t retry;      /* the line of the `retry` step that the handler is in, or NO_INDEX */
    uint32_t attempt;    /* of that retry */
    float work_done;     /* the share of a `work` step that has passed; below 0 if none runs */
} HandlerProgress;

typedef struct {
    uint32_t lines;   /* 0 for a consumer that runs no handler */
    uint32_t columns; /* of the longest line, with two for each level of indentation */
} HandlerSize;

HandlerSize handler_size(const ConsumerSpec *spec);

/* `recent` leads up to the world's moment. */
void handler_progress(HandlerProgress *out, const World *world, RecordSlice recent,
                      ConsumerId consumer, Micros now_us);

/* The `if`, "else:" or "on error:" that the line is inside; NO_INDEX if it is in none. */
uint32_t handler_parent_line(const HandlerProgress *progress, uint32_t line);

/* The share of its `work` step that has passed; below 0 if it is in none. */
float delivery_work_done(const DeliveryView *delivery, Micros now_us);
