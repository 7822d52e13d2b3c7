/* Everything that a real program did in one run, in order. With this log the run can be played
 * again without the program. The log only grows, and all the copies of a world share it. */
#pragma once

#include "base/containers/hash_index.h"
#include "scenario/scenario.h"

typedef enum {
    INPUT_CONNECT,     /* it has logged in on `socket` */
    INPUT_FRAME,       /* it has sent `frame` */
    INPUT_HANG_UP,     /* `socket` has closed with no closing handshake */
    INPUT_EFFECT_CALL, /* it asks for `effect` to be applied to `message`, and waits */
    INPUT_LEDGER_LINE, /* its own database shows one application of `effect` to `message` */
    INPUT_EXIT,        /* its process has ended by itself, with `status` */
    INPUT_IDLE,        /* it has been silent for so long that its handlers are taken to be over */
    INPUT_FAULT,       /* the user applies `fault` now; this needs no `client` */
    INPUT_KIND_COUNT,
} InputKind;

typedef struct {
    InputKind kind;
    uint64_t after_event; /* the input is the event that follows this one */
    Micros at_us;
    uint32_t client; /* the index of a ClientId */
    uint32_t socket;
    uint16_t channel_number; /* the program's own; 0 for a connection.* method */
    Frame frame;             /* without its channel, and without the message of a publish */
    const Content *content;  /* of a publish */
    MessageId message;
    EffectId effect;
    uint32_t key; /* the number of a call's idempotency key, from 1; 0 if it has none */
    int status;   /* an exit status, or 128 plus the number of a signal */
    const Fault *fault;
    const Step *step; /* the handler step that it amounts to, or NULL; the log sets this */
} Input;

typedef struct {
    MessageId id;
    const char *name;
} MessageName;

/* A log begins zeroed, but for its arena. It borrows that, and what its inputs point to. */
struct InputLog {
    ClientTarget clients; /* the clients whose place real programs take */
    bool unannounced;     /* nobody starts them: each one appears when it connects */
    ARRAY(Input) inputs;
    uint64_t dropped;      /* how many inputs came before these, in a log that is not kept */
    uint64_t known_events; /* nobody knows what the program does after this event */
    bool ended;            /* it was read from a file, so the run must have no other fault */

    ARRAY(MessageName) names; /* the ids that programs have chosen for their own messages */
    HashIndex names_by_id;
    HashIndex names_by_text;
    ARRAY(const Step *) steps;
    HashIndex steps_by_hash;
    Arena *arena;
};

void input_log_add(InputLog *log, const Scenario *scenario, Input input);
void input_log_free(InputLog *log);

/* Moves the log into its arena, and frees it. Nothing more can be added to that copy. */
const InputLog *input_log_keep(InputLog *log);

/* Returns the input with that index, counted from the start of the run, or NULL. */
static inline const Input *input_log_at(const InputLog *log, uint64_t index) {
    return index - log->dropped < log->inputs.count ? &log->inputs.items[index - log->dropped]
                                                    : NULL;
}

/* The log copies the name. The other two return NULL or none if no message has that name. */
void input_log_name_message(InputLog *log, MessageId id, const char *name);
const char *input_log_message_name(const InputLog *log, MessageId id);
MessageId input_log_find_message(const InputLog *log, const char *name);
