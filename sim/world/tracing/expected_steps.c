#include "world/tracing/expected_steps.h"

#include <string.h>

#include "world/clients/message_content.h"

typedef enum {
    CHOSEN_BY_MESSAGE, /* its label or its headers */
    CHOSEN_BY_PAST,    /* its age, or whether it was delivered or recorded before */
    CHOSEN_BY_CHANCE,
} ChosenBy;

/* The two branches of an `if`. */
typedef struct {
    Steps usual; /* the one that a first delivery takes, or most often takes */
    Steps other;
    ChosenBy chosen_by;
} BranchChoice;

typedef enum {
    PATH_CONTINUES,
    PATH_RETURNS,
    PATH_FAILS, /* it throws, hangs, crashes, nacks, rejects or closes its channel */
} PathEnd;

/* What is known at one place in a handler. */
typedef struct {
    TestedMessage message;
    bool acked;
    bool acks_later; /* a step after the present list can ack */
    bool with_publishes;
} PathState;

static bool reads_the_past(const BranchCondition *test) {
    return test->redelivered != OPTIONAL_UNSET || test->recorded != OPTIONAL_UNSET ||
           test->claim != OPTIONAL_UNSET || test->age_us != NEVER ||
           (test->header && is_delivery_header(test->header));
}

bool branch_reads_only_the_message(const BranchCondition *test) {
    return !reads_the_past(test) && test->chance >= 1;
}

static bool matches(const BranchCondition *test, TestedMessage message) {
    return (!test->label || strcmp(test->label, message.content->body) == 0) &&
           message.rejections >= test->deaths &&
           (!test->header ||
            header_number(message.content->headers, test->header) >= test->header_min);
}

static BranchChoice choose_branch(const Step *step, TestedMessage message) {
    const BranchCondition *test = &step->branch.test;
    const bool holds_when_new = test->redelivered != OPTIONAL_TRUE &&
                                test->recorded != OPTIONAL_TRUE && test->claim != OPTIONAL_FALSE &&
                                (test->age_us == NEVER || test->age_us == 0);
    bool holds = matches(test, message);
    ChosenBy chosen_by = CHOSEN_BY_MESSAGE;
    if (holds && holds_when_new && test->chance < 1) {
        holds = test->chance > 0.5;
        chosen_by = CHOSEN_BY_CHANCE;
    } else if (holds && (!holds_when_new || (reads_the_past(test) && !test->label))) {
        holds = holds_when_new;
        chosen_by = CHOSEN_BY_PAST;
    }
    return holds ? (BranchChoice){step->branch.then, step->branch.otherwise, chosen_by}
                 : (BranchChoice){step->branch.otherwise, step->branch.then, chosen_by};
}

static bool is_failure(StepKind kind) {
    return kind == STEP_THROW || kind == STEP_HANG || kind == STEP_CRASH || kind == STEP_NACK ||
           kind == STEP_REJECT || kind == STEP_CLOSE_CHANNEL;
}

static bool is_ack(const Step *step) {
    return step->kind == STEP_ACK;
}

/* Follows the usual branch of every `if`, and notes an ack on the way in `state`. */
static PathEnd follow_path(Steps steps, PathState *state) {
    ARRAY_EACH (const Step, step, &steps) {
        PathEnd end = is_failure(step->kind)      ? PATH_FAILS
                      : step->kind == STEP_RETURN ? PATH_RETURNS
                                                  : PATH_CONTINUES;
        state->acked |= is_ack(step);
        if (step->kind == STEP_IF) {
            end = follow_path(choose_branch(step, state->message).usual, state);
        } else if (step->kind == STEP_RETRY) {
            end = follow_path(step->retry.steps, state);
        }
        if (end != PATH_CONTINUES) {
            return end;
        }
    }
    return PATH_CONTINUES;
}

static bool path_fails(Steps steps, PathState state) {
    return follow_path(steps, &state) == PATH_FAILS;
}

static bool collect(StepList *out, Steps steps, PathState state);

/* A branch that fails is an error path, and so is a publish in the less likely branch. A message is
 * owed the effects on an error path only after it has taken that path. */
static void collect_by_chance(StepList *out, BranchChoice choice, PathState state) {
    const uint32_t before = out->count;
    const bool usual_fails = path_fails(choice.usual, state);
    const bool other_fails = path_fails(choice.other, state);
    if (!usual_fails || other_fails) {
        collect(out, choice.usual, state);
    }
    if (!other_fails || usual_fails) {
        state.with_publishes &= out->count == before;
        collect(out, choice.other, state);
    }
}

/* Returns whether the message is excused from all the steps that follow this `if`. */
static bool collect_branch(StepList *out, const Step *step, PathState state) {
    const BranchChoice choice = choose_branch(step, state.message);
    if (choice.chosen_by == CHOSEN_BY_CHANCE) {
        collect_by_chance(out, choice, state);
        return false;
    }
    const uint32_t before = out->count;
    const bool excused_within = collect(out, choice.usual, state);
    PathState after = state;
    const PathEnd end = follow_path(choice.usual, &after);
    const bool by_message = choice.chosen_by == CHOSEN_BY_MESSAGE;
    if (end != PATH_FAILS && (after.acked || (end == PATH_CONTINUES && state.acks_later))) {
        return excused_within || (end == PATH_RETURNS && (by_message || out->count > before));
    }
    if (by_message || end == PATH_FAILS) {
        state.with_publishes &= by_message && step->branch.test.deaths == 0;
        collect(out, choice.other, state);
    }
    return false;
}

/* Returns whether the message is excused from all the steps that follow this list. */
static bool collect(StepList *out, Steps steps, PathState state) {
    uint32_t acks_end = steps.count; /* no step from here on holds an ack */
    while (acks_end > 0 && !steps_any((Steps){&steps.items[acks_end - 1], 1}, is_ack)) {
        acks_end--;
    }
    for (uint32_t i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        PathState within = state;
        within.acks_later |= i + 1 < acks_end;
        if (step->kind == STEP_EFFECT) {
            array_push(out, step);
        }
        if (step_forward(step) && state.with_publishes) {
            array_push(out, step_forward(step));
        }
        if ((step->kind == STEP_IF && collect_branch(out, step, within)) ||
            (step->kind == STEP_RETRY && collect(out, step->retry.steps, within))) {
            return true;
        }
        follow_path((Steps){step, 1}, &state);
    }
    return false;
}

void expected_steps(StepList *out, Steps steps, TestedMessage message, bool auto_ack,
                    bool acks_later) {
    collect(out, steps, (PathState){message, auto_ack, acks_later, .with_publishes = true});
}
