/* The state of one run with real programs. Only the files of this folder use it. */
#pragma once

#include "base/containers/ring.h"
#include "platform/child_process.h"
#include "platform/http_server.h"
#include "program/bridge.h"
#include "program/program_host.h"

/* What all the runs of a host share. */
typedef struct {
    const Scenario *scenario;
    const ProgramSettings *settings;
    EventLoop *loop;
    Supervisor *supervisor;
    uint32_t runs_begun;
    Micros longest_pause_us; /* after which a program went on working, in a run with no fault */
    bool never_sleeps;       /* so its use of the processor says nothing */
    bool watched;            /* in a window; see program_host_watch */
} RunContext;

/* One process of the user's command. */
typedef struct {
    Child *child; /* NULL while it does not run */
    HttpServer *effects;
    Micros started_us; /* real time */
    bool connected;    /* these say what it has done since it started */
    bool ready;
    bool had_work;
    bool call_failed;
    bool pauses_at_frames;
    Micros resumed_us; /* real time */
} ProgramProcess;

/* The program that takes the place of one client. */
typedef struct {
    ClientId client;
    Server *server;
    ProgramProcess process;
    bool start_is_due;
    bool tried_during_outage;  /* it has been started while the broker was down */
    RING(HttpRequest *) calls; /* that wait for their answers */
    ARRAY(Input) hang_ups;     /* kept until it is clear whether the process is exiting */
    uint32_t starts;
    uint32_t exits; /* by itself, while the broker was up */
    bool ever_connected;
    bool ever_had_work;
} Program;

typedef enum {
    PHASE_RESET,
    PHASE_RUN,
    PHASE_LEDGER,
} RunPhase;

typedef struct {
    RunContext *context;
    ProgramTrial *trial;
    LiveRun *live;
    Micros until_us;
    RunPhase phase;
    Arena arena;
    const char *folder;
    ARRAY(Program) programs;

    Child *command; /* the user's --reset or --ledger, while it runs */
    Text command_output;
    Text command_errors;
    Micros command_started_us;
    TrialState result; /* while the ledger is read */

    uint32_t occurrences[SEARCH_MAX_FAULTS]; /* of the signature of each fault's point */
    bool fault_is_due;                       /* as soon as the program has reacted */
    bool had_user_fault;

    /* These are in real time. */
    Micros polled_us;
    Micros asleep_us;  /* when the programs were last found asleep */
    Micros silence_us; /* how long they have slept since they last did anything that matters */
    Micros next_poll_us;
    bool woken; /* something has passed between them and the run since they were found asleep */
    bool idle;  /* the silence is long enough, and the clock skips ahead */
    bool waited_long; /* before it became idle, a program was expected to act */
    uint32_t long_waits;
    uint32_t work_inputs;
    uint32_t effect_calls;
} ProgramRun;

/* program_run.c: the phases of a run. */

ProgramRun *program_run_new(RunContext *context, ProgramTrial *trial, Micros until_us);
void program_run_free(ProgramRun *run);
void program_run_work(ProgramRun *run);

/* Ends the programs. The run is over once its ledger has been read. */
void program_run_end(ProgramRun *run, TrialState result);
void program_run_fail(ProgramRun *run, const char *format, ...) PRINTF_LIKE(2);
void program_run_warn(ProgramRun *run, const char *format, ...) PRINTF_LIKE(2);

static inline bool program_run_goes_on(const ProgramRun *run) {
    return run->phase == PHASE_RUN && run->trial->state == TRIAL_RUNNING;
}

static inline Micros real_time_us(const ProgramRun *run) {
    return event_loop_now_us(run->context->loop);
}

/* programs.c: their processes, and what passes between them and the LiveRun. */

bool programs_open(ProgramRun *run);
void programs_close(ProgramRun *run);

/* Gives the run all that the programs have done. Returns whether there was anything. */
bool programs_take_inputs(ProgramRun *run);

/* The same for sockets that have closed. Call it when the programs are asleep. */
bool programs_take_hang_ups(ProgramRun *run);

/* Runs the next event, or applies the fault that is due, and carries out the outputs. */
void programs_step(ProgramRun *run);
void programs_add_input(ProgramRun *run, Input input);

/* The end of a message: the broker's last error to the program, or "". It is in the run's arena. */
const char *program_last_refusal(ProgramRun *run, const Program *program);

/* effects.c: the calls to ACKLAB_EFFECTS, and the lines of a ledger. */

/* Returns false after answering a request that is no valid call. */
bool effects_read_call(ProgramRun *run, HttpRequest *request, Input *out);
void effects_read_ledger(ProgramRun *run, const char *text);

/* run_clock.c: moves the clock, and decides when the run is over. */

void run_clock_work(ProgramRun *run);

/* A program has done or received something that may lead to more work. */
void run_clock_note_activity(ProgramRun *run);

/* A program has acted on a message. */
void run_clock_note_work(ProgramRun *run);
