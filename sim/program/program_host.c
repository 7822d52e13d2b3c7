#include "program/program_host.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "program/program_run.h"

enum {
    SEARCH_SLICE_EVENTS = 20000,
    USUAL_MAX_JOBS = 8,
};

#define LONGEST_WAIT_US (20 * MILLISECOND)

struct ProgramHost {
    RunContext context;
    ARRAY(ProgramRun *) runs;
};

ProgramHost *program_host_new(const Scenario *scenario, const ProgramSettings *settings,
                              Problems *problems) {
    ProgramHost *host = memory_new(sizeof *host);
    host->context = (RunContext){scenario, settings, .supervisor = supervisor_new(problems)};
    host->context.loop = host->context.supervisor ? event_loop_new(problems) : NULL;
    if (!host->context.loop) {
        program_host_free(host);
        return NULL;
    }
    return host;
}

void program_host_free(ProgramHost *host) {
    if (!host) {
        return;
    }
    ARRAY_EACH (ProgramRun *const, run, &host->runs) {
        program_run_free(*run);
    }
    array_free(&host->runs);
    supervisor_free(host->context.supervisor);
    if (host->context.loop) {
        event_loop_free(host->context.loop);
    }
    free(host);
}

void program_host_start(ProgramHost *host, ProgramTrial *trial, Micros until_us) {
    array_push(&host->runs, program_run_new(&host->context, trial, until_us));
}

bool program_host_work(ProgramHost *host) {
    for (uint32_t i = host->runs.count; i > 0; i--) {
        ProgramRun *run = host->runs.items[i - 1];
        program_run_work(run);
        if (program_trial_is_over(run->trial)) {
            program_run_free(run);
            array_remove(&host->runs, i - 1);
        }
    }
    return host->runs.count == 0;
}

/* Runs that share a database must follow each other. Otherwise each processor gets a run, and a run
 * that only waits for its programs to stay silent leaves room for another. */
static bool has_room(const ProgramHost *host) {
    const ProgramSettings *settings = host->context.settings;
    if (settings->jobs > 0 || settings->reset || settings->ledger) {
        return host->runs.count < MAX(settings->jobs, 1);
    }
    uint32_t busy = 0;
    ARRAY_EACH (ProgramRun *const, run, &host->runs) {
        busy += (*run)->woken;
    }
    return busy < processor_count() && host->runs.count < USUAL_MAX_JOBS;
}

bool program_host_search(ProgramHost *host, FaultSearch *search) {
    program_host_work(host);
    const bool done = search_run_some(search, &(Budget){SEARCH_SLICE_EVENTS});
    while (has_room(host) && search_wanted_trial(search)) {
        program_host_start(host, search_wanted_trial(search), NEVER);
    }
    return done;
}

static void wait_at_most(ProgramHost *host, Micros longest_us) {
    const Micros now_us = event_loop_now_us(host->context.loop);
    Micros until_us = host->runs.count > 0 ? now_us + longest_us : now_us;
    ARRAY_EACH (ProgramRun *const, run, &host->runs) {
        until_us = MIN(until_us, (*run)->next_poll_us);
    }
    event_loop_run_once(host->context.loop, MAX(until_us - now_us, 0));
}

void program_host_wait(ProgramHost *host) {
    wait_at_most(host, LONGEST_WAIT_US);
}

void program_host_catch_signals(ProgramHost *host) {
    event_loop_catch_signals(host->context.loop);
}

bool program_host_interrupted(const ProgramHost *host) {
    return event_loop_interrupted(host->context.loop);
}

/* For a window */

/* Returns NULL before the programs have started, and after they have ended. */
static ProgramRun *watched_run(void *context) {
    const ProgramHost *host = context;
    return host->runs.count && program_run_goes_on(host->runs.items[0]) ? host->runs.items[0]
                                                                        : NULL;
}

static bool work_for_window(void *context, Micros wait_us) {
    wait_at_most(context, wait_us);
    return !program_host_work(context);
}

static bool run_next_event(void *context) {
    ProgramRun *run = watched_run(context);
    if (!run) {
        return true;
    }
    run->woken = false;
    programs_step(run);
    return run->woken;
}

/* A program that exits because of the user's fault has a reason, so its counts start again. */
static void add_user_fault(void *context, const Fault *fault) {
    ProgramRun *run = watched_run(context);
    if (!run) {
        return;
    }
    run->had_user_fault = true;
    ARRAY_EACH (Program, program, &run->programs) {
        program->exits = 0;
        program->starts = MIN(program->starts, 1);
    }
    programs_add_input(run, (Input){.kind = INPUT_FAULT, .fault = fault});
}

static void end_watched_run(void *context) {
    ProgramRun *run = watched_run(context);
    if (run) {
        program_run_end(run, TRIAL_QUIET);
    }
}

LiveSource program_host_watch(ProgramHost *host, ProgramTrial *trial) {
    host->context.watched = true;
    trial->patient = true;
    program_host_start(host, trial, NEVER);
    /* The first process starts here, so that a command that does not exist opens no window. */
    const ClientId first =
        client_of_target(host->context.scenario, host->context.settings->clients);
    while (world_client(live_run_world(trial->run), first).state == CLIENT_NOT_STARTED &&
           live_run_next_us(trial->run) == 0 && work_for_window(host, LONGEST_WAIT_US)) {
    }
    return (LiveSource){trial->run,
                        .command = host->context.settings->command,
                        .output = &trial->output,
                        .problems = &trial->problems,
                        .context = host,
                        .work = work_for_window,
                        .step = run_next_event,
                        .add_fault = add_user_fault,
                        .end = end_watched_run};
}
