/* What a scenario's clients and the model broker say to each other in a run, ready to be said again
 * to a real broker. */
#pragma once

#include "conformance/session.h"
#include "scenario/scenario.h"

/* A real broker that plays conversations ticks this many times faster than usual. */
enum {
    TICK_SPEEDUP = 120
};

typedef enum {
    CUE_SEND,
    CUE_DROP, /* the connection of the frame's channel */
    CUE_RESTART,
    CUE_CRASH,
    CUE_ALARM_ON,
    CUE_ALARM_OFF,
} CueKind;

typedef struct {
    CueKind kind;
    Micros at_us;
    Frame frame;
    uint32_t answered; /* how many of the broker's frames come before it, confirms apart */
} Cue;

typedef struct {
    const char *name;
    uint32_t ready;
} Leftover;

typedef struct {
    const char *name;
    const Scenario *scenario;
    ContentStore *contents;
    ARRAY(Cue) cues;
    Frames answers;                  /* from the broker */
    uint32_t answered;               /* how many of those are no confirms */
    ARRAY(ConnectionId) connections; /* by ChannelId */
    ARRAY(Leftover) leftovers;       /* the queues at the end; empty if a timer is about to fire */

    /* Time matters only if a TTL, a delay or a timeout runs out. Then it passes this many times
     * faster, and every such setting is shortened to match; otherwise this is 0. */
    uint32_t speedup;
    Micros end_us;
    bool times_out;
    bool upsetting;      /* it stops the broker, or raises its alarm */
    const char *cut_for; /* why it ends before the run does; or NULL */
} Conversation;

/* Runs the scenario up to that time. It is borrowed; the caller frees the conversation. */
Conversation conversation_overhear(const char *name, const Scenario *scenario, Micros end_us);
void conversation_free(Conversation *conversation);

static inline bool is_confirm(const Frame *frame) {
    return frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK;
}
