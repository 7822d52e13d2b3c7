/* One run of a consumer's handler, for a delivery or a batch. Each step is an event. Only a fault
 * can come between steps that take no time. A handler goes on running if its channel closes. */
#pragma once

#include "world/consumer/client_deliveries.h"
#include "world/timer_kinds.h"

typedef enum {
    HANDLER_READY,
    HANDLER_WORKING, /* or it waits between two attempts of a `retry` */
    HANDLER_HUNG,
    HANDLER_CONFIRMING, /* it waits for the confirms of a `publish` step */
    HANDLER_ANSWERED,   /* that wait is over, and its next event goes on or throws */
} HandlerState;

typedef struct {
    ClientId client;
    uint32_t first; /* the number of its first delivery */
    uint32_t size;
    HandlerId id;
    const Step *step; /* the last step that it began */
    const Step *next;
    Micros deadline_us;
    Micros work_from_us;
    Micros work_until_us;
    uint16_t works; /* these two count its random draws, and may wrap around */
    uint16_t chances;
    uint8_t state; /* a HandlerState */
    bool threw;
    bool blocking;
    /* Each of these is set by the step that needs it. */
    uint8_t publish_error; /* an ErrorKind; ERROR_PLAIN if all was confirmed */
    uint32_t unconfirmed;
    uint64_t first_publish;             /* its sequence number on the channel */
    uint32_t attempts[MAX_RETRY_DEPTH]; /* by the depth of the `retry` */
} Handler;

/* A handler with what it works on. Valid until it ends, or another delivery or handler is added. */
typedef struct {
    Handler *handler;
    Client *client;
    ClientDelivery *first;
} RunningHandler;

static inline Timer handler_timer(const Handler *handler) {
    return timer_for(TIMER_HANDLER, handler->id.index);
}

RunningHandler running_handler(const World *world, Handler *handler);

/* Loops over a handler's deliveries while `left` counts down. The body may finish each one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declarators */
#define DELIVERIES_EACH(held, left, run)                                                           \
    for (uint32_t left = (run).handler->size, left##_once = 1; left##_once; left##_once = 0)       \
        for (ClientDelivery *held = (run).first; held;                                             \
             held = --left ? deliveries_after(&(run).client->consumer.deliveries, held) : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Takes `size` deliveries from the client's buffer. */
void handler_begin(World *world, Client *client, uint32_t size);

/* Runs a step, ends the handler's work, or times it out. Returns whether the caller must run
 * another step at once, which may be the first step for the next delivery. */
bool handler_advance(World *world, RunningHandler *run);

/* Calls `act` on each of the client's handlers, oldest first. */
void handlers_each(World *world, Client *client, void (*act)(World *, Handler *));

/* These make a handler hang, throw or end. After a throw, call consumer_dispatch. */
void handler_hang(World *world, Handler *handler);
void handler_kill(World *world, Handler *handler);
void handler_destroy(World *world, Handler *handler);

/* The step that the handler is running fails, and throws. */
COLD void handler_fail(World *world, Handler *handler, ErrorKind error);

/* handler_steps.c */

/* Records the handler's `step`, for one of its deliveries. */
void step_record(World *world, RecordKind kind, const Handler *handler, const ClientDelivery *held,
                 StepOutcome outcome);

/* The first runs an ack, nack or reject step. The second runs an effect, record or publish step. */
void step_settle(World *world, RunningHandler run);
void step_run_action(World *world, RunningHandler run);

/* These make the random draws of an `if` step and of a `work` step. */
NOINLINE bool step_evaluate_branch(World *world, RunningHandler run);
Micros step_work_us(const World *world, RunningHandler run);

/* Makes the exponential draw for a delivery's first `work` step when the delivery arrives. That is
 * faster than making it when it is needed; see docs/performance.md. */
uint32_t step_draw_ahead(const World *world, const Delivery *delivery, uint32_t attempt);
