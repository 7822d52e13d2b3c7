/* Captures the frames of a scenario's run, in order to replay them on a real broker. */
#pragma once

#include "conformance/rabbitmq/client_session.h"
#include "scenario/scenario.h"

/* A real broker that replays captured runs ticks this many times faster than usual. */
enum {
    TICK_SPEEDUP = 120
};

typedef enum {
    CLIENT_ACTION_SEND,
    CLIENT_ACTION_DROP, /* the connection of the frame's channel */
    CLIENT_ACTION_RESTART,
    CLIENT_ACTION_CRASH,
    CLIENT_ACTION_ALARM_ON,
    CLIENT_ACTION_ALARM_OFF,
} ClientActionKind;

typedef struct {
    ClientActionKind kind;
    Micros at_us;
    Frame frame;
    uint32_t answered; /* how many of the broker's frames come before it, confirms apart */
} ClientAction;

typedef struct {
    const char *name;
    uint32_t ready;
} FinalQueue;

typedef struct {
    const char *name;
    const Scenario *scenario;
    ContentStore *contents;
    ARRAY(ClientAction) actions;
    Frames answers;                  /* from the broker */
    uint32_t answered;               /* how many of those are no confirms */
    ARRAY(ConnectionId) connections; /* by ChannelId */
    ARRAY(FinalQueue) final_queues;  /* the queues at the end; empty if a timer is about to fire */

    /* Time matters only if a TTL, a delay or a timeout runs out. Then it passes this many times
     * faster, and every such setting is shortened to match; otherwise this is 0. */
    uint32_t speedup;
    Micros end_us;
    bool times_out;
    bool disruptive;     /* it stops the broker, or raises its alarm */
    const char *cut_for; /* why it ends before the run does; or NULL */
} CapturedRun;

/* Runs the scenario up to that time. The scenario is borrowed, and the caller frees the result. */
CapturedRun capture_run(const char *name, const Scenario *scenario, Micros end_us);
void captured_run_free(CapturedRun *captured);

static inline bool is_confirm(const Frame *frame) {
    return frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK;
}
