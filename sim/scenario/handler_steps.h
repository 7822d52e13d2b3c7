/* Defines a consumer's handler, which is the list of steps that it runs for each delivery. */
#pragma once

#include "broker/amqp/message.h"

typedef enum {
    DISTRIBUTION_FIXED,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_EXPONENTIAL,
} DistributionKind;

/* A length of time, which may be drawn at random. */
typedef struct {
    DistributionKind kind;
    Micros mean_us; /* fixed, exponential */
    Micros min_us;  /* uniform */
    Micros max_us;
} TimeDistribution;

/* A true or false value that a file may leave out. */
typedef enum {
    OPTIONAL_UNSET,
    OPTIONAL_TRUE,
    OPTIONAL_FALSE,
} OptionalBool;

/* The test of an `if` step. It is true when all of its parts are true. */
typedef struct {
    const char *label; /* NULL for any; "" for a message with none */
    OptionalBool redelivered;
    OptionalBool recorded;
    OptionalBool claim;
    double chance;      /* 1 if not given */
    uint32_t deaths;    /* 0 if not given */
    const char *header; /* NULL if not given */
    int64_t header_min;
    Micros age_us; /* NEVER if not given */
} BranchCondition;

/* Properties that replace those of a message. NULL, empty, PRIORITY_UNSET and OPTIONAL_UNSET leave
 * the property as it is. */
typedef struct {
    const char *routing_key;
    const char *label;
    const char *expiration; /* milliseconds in digits */
    Table headers;
    int16_t priority;
    OptionalBool persistent;
    OptionalBool mandatory;
} MessageProperties;

ID_TYPE(EffectId);    /* into Scenario.effects */
ID_TYPE(PublisherId); /* into Scenario.publishers */

typedef enum {
    STEP_WORK,
    STEP_ACK,
    STEP_NACK,
    STEP_REJECT,
    STEP_EFFECT,
    STEP_RECORD,
    STEP_PUBLISH,
    STEP_LOG,
    STEP_IF,
    STEP_THROW,
    STEP_RETURN,
    STEP_HANG,
    STEP_RETRY,
    STEP_PAUSE,
    STEP_CRASH, /* the steps from here on end more than their own handler */
    STEP_CLOSE_CHANNEL,
    STEP_KIND_COUNT,
} StepKind;

/* Returns the name that a file uses, such as "work". */
const char *step_kind_name(StepKind kind);

/* Why a handler throws. A file can write only the first. For the others, the world makes a `throw`
 * step of its own, which is in no handler. */
typedef enum {
    ERROR_PLAIN,
    ERROR_OUTAGE,    /* an effect was not applied */
    ERROR_NO_ANSWER, /* an effect was applied, but its call failed */
    ERROR_NACKED,    /* these three end the wait for a confirm */
    ERROR_RETURNED,
    ERROR_NO_CONFIRM,  /* the channel was lost */
    ERROR_LATE_SETTLE, /* an ack, a nack or a reject found no channel */
    ERROR_KIND_COUNT,
} ErrorKind;

enum {
    MAX_RETRY_DEPTH = 4 /* of `retry` steps inside each other */
};

typedef struct Step Step;
typedef SLICE(Step) Steps;

struct Step {
    StepKind kind;
    bool by_client; /* the library or the framework does this, and not the user's code */
    /* What runs after this step, or after an `if` whose chosen branch is empty; NULL at the end.
     * So a running handler needs only a pointer to its step, however deep the branches nest. */
    const Step *next;
    const Step *enclosing_retry; /* the innermost `retry` that this step is in, or NULL */
    union {
        TimeDistribution work;
        struct {
            bool multiple;
            bool requeue;
        } settle; /* ack, nack, reject */
        struct {
            const char *name;
            EffectId id;
            bool once;              /* a repeat for the same id does nothing */
            bool idempotency_key;   /* that is because an outside service is given the id */
            bool from_ledger;       /* a real program applied it, at a time that is not known */
            const char *relay_name; /* the publisher whose outbox gets a row, or NULL */
            PublisherId relay;
            const Step *outbox; /* the publish that this row will cause, or NULL */
        } effect;
        struct {
            const char *exchange;
            const char *increment; /* a header's name, or NULL */
            MessageProperties properties;
            bool confirm;
        } publish;
        const char *log;
        struct {
            BranchCondition test;
            Steps then;
            Steps otherwise;
        } branch;
        struct {
            Steps steps;
            uint32_t attempts;
            uint32_t depth; /* how many `retry` steps it is in */
            Micros wait_us;
            double factor;
        } retry;
        Micros pause_us;
        ErrorKind error; /* throw */
    };
};

/* Returns the lists of steps inside a step, one by one from 0, and then NULL. */
static inline const Steps *step_inner_list(const Step *step, uint32_t index) {
    if (step->kind == STEP_IF) {
        return index == 0 ? &step->branch.then : index == 1 ? &step->branch.otherwise : NULL;
    }
    return step->kind == STEP_RETRY && index == 0 ? &step->retry.steps : NULL;
}

/* Loops over the two branches of an `if`, or over the one list of a `retry`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define INNER_LISTS_EACH(inner, step)                                                              \
    for (const Steps *inner = step_inner_list(step, 0); inner;                                     \
         inner = inner == step_inner_list(step, 0) ? step_inner_list(step, 1) : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool step_settles(const Step *step) {
    return step->kind == STEP_ACK || step->kind == STEP_NACK || step->kind == STEP_REJECT;
}

static inline bool step_awaits_confirm(const Step *step) {
    return step->kind == STEP_PUBLISH && step->publish.confirm;
}

/* Returns the `publish` step that sends the message on, at once or through an outbox; or NULL. */
static inline const Step *step_forward(const Step *step) {
    return step->kind == STEP_PUBLISH  ? step
           : step->kind == STEP_EFFECT ? step->effect.outbox
                                       : NULL;
}

/* Returns how long a `retry` waits after that attempt has failed. The first attempt is 1. */
Micros retry_wait_us(const Step *retry, uint32_t attempt);

/* Returns whether `test` is true for any of the steps, including those inside other steps. */
bool steps_any(Steps steps, bool (*test)(const Step *step));
bool steps_have_effect(Steps steps, EffectId effect);
