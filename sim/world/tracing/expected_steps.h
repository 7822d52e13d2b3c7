/* Which `effect` and `publish` steps a handler is expected to run for a message, worked out
 * without running it.
 *
 * The handler is read as for a first delivery on which nothing goes wrong. A branch that the
 * message's label or headers choose excuses the message from the other branch, but only if it ends
 * in an ack. A throw, a nack, a reject or a chance excuses it from nothing. */
#pragma once

#include "scenario/handler_steps.h"

typedef ARRAY(const Step *) StepList;

/* What a handler's tests can read from the message itself. */
typedef struct {
    const Content *content;
    uint64_t rejections; /* as `x-death` counts them */
} TestedMessage;

/* Appends to `out`. The steps are a whole handler or `on_error`; or they are one branch, and then
 * `acks_later` says whether an ack can follow them. */
void expected_steps(StepList *out, Steps steps, TestedMessage message, bool auto_ack,
                    bool acks_later);

/* Whether the result of the test depends on nothing but the message's label and headers. */
bool branch_reads_only_the_message(const BranchCondition *test);
