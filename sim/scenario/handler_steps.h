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

ID_TYPE(EffectId); /* into Scenario.effects */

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
    STEP_CRASH,
    STEP_KIND_COUNT,
} StepKind;

/* Returns the name that a file uses, such as "work". */
const char *step_kind_name(StepKind kind);

typedef struct Step Step;
typedef SLICE(Step) Steps;

struct Step {
    StepKind kind;
    /* What runs after this step, or after an `if` whose chosen branch is empty; NULL at the end.
     * So a running handler needs only a pointer to its step, however deep the branches nest. */
    const Step *next;
    union {
        TimeDistribution work;
        struct {
            bool multiple;
            bool requeue;
        } settle; /* ack, nack, reject */
        struct {
            const char *name;
            EffectId id;
            bool once;            /* a repeat for the same id does nothing */
            bool idempotency_key; /* that is because an outside service is given the id */
            bool from_ledger;     /* a real program applied it, at a time that is not known */
        } effect;
        struct {
            const char *exchange;
            const char *increment; /* a header's name, or NULL */
            MessageProperties properties;
        } publish;
        const char *log;
        struct {
            BranchCondition test;
            Steps then;
            Steps otherwise;
        } branch;
    };
};

/* Returns whether `test` is true for any of the steps, including those in branches. */
bool steps_any(Steps steps, bool (*test)(const Step *step));
bool steps_have_effect(Steps steps, EffectId effect);
