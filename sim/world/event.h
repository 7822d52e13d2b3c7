/* The events of a run, and their records.
 *
 * An event is the smallest step that a world takes: a frame arrives, a timer fires, a handler runs
 * one step, or a fault is applied. Events are numbered from 1, and moment N is the world after
 * event N. An event has one or more records: first what happened, and then its direct results. The
 * log, the trace, a message's history and the sequence diagram all read these records. */
#pragma once

#include "scenario/scenario.h"

typedef uint64_t EventNumber;

/* A publisher or a consumer: the publishers come first, then the consumer instances. */
ID_TYPE(ClientId);

typedef enum {
    /* On the wire; see `frame`. A frame that a handler's step sends also has a RECORD_STEP. */
    RECORD_CLIENT_SENT,
    RECORD_BROKER_RECEIVED,
    RECORD_BROKER_SENT,
    RECORD_CLIENT_RECEIVED,
    RECORD_FRAME_LOST,

    /* In the broker; see `notice`. */
    RECORD_NOTICE,
    RECORD_BROKER_TIMER, /* one of its timers fired, with no effect */
    RECORD_BROKER_STOPPED,
    RECORD_BROKER_STARTED,
    RECORD_BROKER_LOST_CLIENT, /* the socket closed, or heartbeats were missed; see `loss` */

    /* In a client. */
    RECORD_CLIENT_STARTED,
    RECORD_CLIENT_RECONNECTED,
    RECORD_CLIENT_RESUBSCRIBED, /* on the channel that it had, after the broker's cancel */
    RECORD_CLIENT_CRASHED,      /* see `loss` */
    RECORD_CLIENT_STOPPED,
    RECORD_CLIENT_LOST_BROKER, /* see `loss` */
    RECORD_CONNECT_FAILED,     /* see `loss` */
    RECORD_SETUP_CONTINUED,    /* after a `wait` among its steps */
    RECORD_CONFIRM_TIMED_OUT,
    RECORD_AWAITING_CONFIRMS, /* a publisher waits for `count` confirms before it exits */
    RECORD_BATCH_FLUSHED,     /* a batch started with only `count` deliveries */
    RECORD_BUFFER_EMPTIED,    /* `count` deliveries that had not begun */

    /* In a handler; see `step`. */
    RECORD_STEP,
    RECORD_WORK_DONE, /* or the end of a wait, for the next attempt or for a confirm */
    RECORD_HANDLER_ENDED,

    RECORD_PROGRAM, /* in a real program; see `program` */

    RECORD_FAULT, /* see `fault` */
    RECORD_FAULT_ENDED,
} RecordKind;

typedef enum {
    OUTCOME_DONE,
    OUTCOME_TEST_HELD,
    OUTCOME_TEST_FAILED,
    OUTCOME_EFFECT_REPEATED, /* applied to this id again */
    OUTCOME_EFFECT_SKIPPED,  /* a `once` effect that had been applied */
    OUTCOME_STALE_DROPPED,   /* settled a delivery whose channel has died: nothing was sent */
    OUTCOME_STALE_SENT,      /* or its tag went out on the new channel */
    OUTCOME_LEFT_UNSETTLED,  /* the handler ended, and its delivery is still unacked */
    OUTCOME_TIMED_OUT,       /* made to throw by `handler_timeout` */
    OUTCOME_KILLED,          /* made to throw by a fault */
    OUTCOME_EFFECT_FAILED,   /* an outage kept it from being applied */
    OUTCOME_CAUGHT,          /* a throw that a `retry` step catches, whatever its cause */
    OUTCOME_RETRY_WAITS,     /* an attempt has failed, and another will follow */
    OUTCOME_RETRY_GAVE_UP,
} StepOutcome;

typedef struct {
    const Step *step;
    StepOutcome outcome;
    uint32_t attempt; /* of a `retry` step: the one that runs or is waited for, from 1 */
    uint64_t delivery_tag;
    Micros work_us; /* the time that a `work` step takes, or that a `retry` step waits */
} StepRecord;

typedef enum {
    DISCONNECT_CRASH,
    DISCONNECT_BUFFER_LIMIT,
    DISCONNECT_RESET,
    DISCONNECT_HEARTBEAT,
    DISCONNECT_BROKER_DOWN,
    DISCONNECT_CLOSED,    /* on purpose: by the client, or by the broker after a connection error */
    DISCONNECT_PARTITION, /* these two only keep a client from connecting */
    DISCONNECT_BUSY,      /* its work blocks its I/O */
} DisconnectCause;

typedef enum {
    PROGRAM_IGNORED, /* an input from a process or a socket that had already ended */
    PROGRAM_CONNECTED,
    PROGRAM_HUNG_UP,
    PROGRAM_CALLED, /* these three have an `effect` */
    PROGRAM_CALL_SUCCEEDED,
    PROGRAM_CALL_FAILED,
    PROGRAM_IDLE,
    PROGRAM_EXITED, /* with `status` */
    PROGRAM_DID_NOT_STOP,
} ProgramAction;

typedef struct {
    ProgramAction action;
    EffectId effect;
    int status;
} ProgramRecord;

typedef struct {
    EventNumber event;
    EventNumber cause; /* the event that sent the frame or set the timer; 0 if none */
    Micros at_us;
    RecordKind kind;
    ClientId client;   /* none if no client is involved */
    MessageId message; /* none if no one message is */
    bool to_client;    /* the direction of RECORD_FRAME_LOST */
    union {
        Frame frame;
        Notice notice;
        StepRecord step;
        ProgramRecord program;
        struct {
            const Fault *fault;
            bool missed; /* the fault found nothing to act on */
        };
        DisconnectCause loss;
        uint32_t count;
    };
} EventRecord;

typedef ARRAY(EventRecord) EventRecords;

/* Whether the record says that a message has reached a client. */
static inline bool record_is_delivery(const EventRecord *record) {
    return record->kind == RECORD_CLIENT_RECEIVED && frame_delivers(&record->frame);
}

static inline bool record_is_notice(const EventRecord *record, NoticeKind kind) {
    return record->kind == RECORD_NOTICE && record->notice.kind == kind;
}
