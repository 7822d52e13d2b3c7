/* The clock of a run with real programs. docs/your-code.md tells the user these rules.
 *
 * The clock stands still while a program uses the processor. So a run does not depend on the speed
 * of the machine, and its events come in the same order each time. While all programs sleep, the
 * clock goes at the speed of real time. When they have been silent for long enough, they count as
 * idle, and the clock skips from one event to the next. The run is over when no event is left. */
#include "base/min_max.h"
#include "program/program_run.h"

#define BUSY_POLL_US (MILLISECOND / 2)
#define STARTING_POLL_US (5 * MILLISECOND)
#define SILENT_POLL_US (5 * MILLISECOND)
#define SHORTEST_SILENCE_US (30 * MILLISECOND)

enum {
    /* These two are in multiples of --quiet. */
    LONG_WAIT_FACTOR = 10,
    START_WAIT_FACTOR = 30,
    MAX_LONG_WAITS = 4,
    MAX_WORK_INPUTS = 200,
    MORE_INPUTS_FOR_A_MESSAGE = 50,
    MAX_EVENTS_WITH_PROGRAMS = 1000000,
    STEPS_AT_ONCE = 1000,
};

static Micros quiet_us(const ProgramRun *run) {
    const Micros given_us = run->context->settings->quiet_us;
    return given_us ? given_us : DEFAULT_QUIET_US;
}

/* A lower --quiet must not make a busy machine look like a program that never connects. */
static Micros start_limit_us(const ProgramRun *run) {
    return START_WAIT_FACTOR * MAX(quiet_us(run), DEFAULT_QUIET_US);
}

void run_clock_note_activity(ProgramRun *run) {
    run->silence_us = 0;
    run->idle = false;
    run->woken = true;
}

static bool has_outage(const ProgramRun *run) {
    bool found = false;
    for (EffectId id = {0}; id.index < run->context->scenario->effects.count; id.index++) {
        found |= world_outage(live_run_world(run->live), id).kind != OUTAGE_NONE;
    }
    return found;
}

/* A program may try again for as long as an outage lasts, so that work is not counted. */
void run_clock_note_work(ProgramRun *run) {
    if (run->trial->fault_count == 0) {
        run->context->longest_pause_us = MAX(run->context->longest_pause_us, run->silence_us);
    }
    run->work_inputs += !has_outage(run);
    run_clock_note_activity(run);
}

/* How long a silence must be */

typedef enum {
    WAIT_NONE,  /* its process does not run */
    WAIT_SHORT, /* it has nothing to do, as far as anyone can see */
    WAIT_QUIET, /* it may be doing something that cannot be seen */
    WAIT_LONG,  /* it is expected to act */
} WaitLength;

static bool has_messages_left(const ProgramRun *run, const Program *program) {
    const World *world = live_run_world(run->live);
    const Scenario *scenario = run->context->scenario;
    const ClientTarget target = client_target(scenario, program->client);
    if (target.kind == CLIENT_PUBLISHER) {
        return world_unpublished(world, (PublisherId){target.first}) > 0;
    }
    bool found = false;
    ARRAY_EACH (const WireStep, step, &scenario->instances.items[target.first].setup) {
        const QueueId queue = setup_step_queue(scenario, step);
        found |= id_valid(queue) && broker_queue_info(world_broker(world), queue).ready > 0;
    }
    return found;
}

static WaitLength wait_for(const ProgramRun *run, const Program *program) {
    const World *world = live_run_world(run->live);
    const ExternalView view = world_external(world, program->client);
    const ProgramProcess *process = &program->process;
    const bool has_ledger = run->context->settings->ledger != NULL;
    const bool is_publisher = run->context->settings->clients.kind == CLIENT_PUBLISHER;
    if (!process->child) {
        return WAIT_NONE;
    }
    if (view.unsettled > 0 || !process->ready || has_messages_left(run, program) ||
        world_client(world, program->client).state == CLIENT_DRAINING ||
        (is_publisher && view.connections == 0) ||
        (view.unfinished > 0 && !has_ledger && run->trial->fault_count == 0)) {
        return WAIT_LONG;
    }
    const bool is_unclear = view.unfinished > 0 || process->call_failed || is_publisher ||
                            (has_ledger && process->had_work);
    return is_unclear || run->trial->patient || run->context->settings->quiet_us > 0 ? WAIT_QUIET
                                                                                     : WAIT_SHORT;
}

static WaitLength longest_wait(const ProgramRun *run) {
    WaitLength longest = WAIT_NONE;
    ARRAY_EACH (const Program, program, &run->programs) {
        const WaitLength wait = wait_for(run, program);
        longest = MAX(longest, wait);
    }
    return longest;
}

/* A program that has let one long wait pass is not given another. */
static Micros needed_silence_us(const ProgramRun *run, WaitLength wait) {
    const Micros least_us = wait == WAIT_SHORT ? SHORTEST_SILENCE_US
                            : wait == WAIT_LONG && run->long_waits == 0
                                ? LONG_WAIT_FACTOR * quiet_us(run)
                                : quiet_us(run);
    return wait == WAIT_NONE ? 0 : MAX(least_us, 2 * run->context->longest_pause_us);
}

/* Starting */

static void note_readiness(ProgramRun *run) {
    const bool is_publisher = run->context->settings->clients.kind == CLIENT_PUBLISHER;
    ARRAY_EACH (Program, program, &run->programs) {
        program->process.ready |=
            program->process.connected &&
            (is_publisher || world_external(live_run_world(run->live), program->client).subscribed);
    }
}

/* Returns a program that the run waits for, because it has started and could connect. */
static const Program *find_starting(const ProgramRun *run, bool until_ready) {
    const World *world = live_run_world(run->live);
    ARRAY_EACH (const Program, program, &run->programs) {
        const ClientView view = world_client(world, program->client);
        const ProgramProcess *process = &program->process;
        if (process->child && !(until_ready ? process->ready : process->connected) &&
            broker_running(world_broker(world)) && !view.partitioned &&
            view.state != CLIENT_DRAINING) {
            return program;
        }
    }
    return NULL;
}

static bool waits_for_connection(ProgramRun *run) {
    const Program *program = run->idle ? NULL : find_starting(run, false);
    if (!program) {
        return false;
    }
    if (real_time_us(run) - program->process.started_us <= start_limit_us(run)) {
        return true;
    }
    if (!program->ever_connected && *server_last_refusal(program->server)) {
        program_run_fail(run, "the program could not log in: %s",
                         server_last_refusal(program->server));
    } else if (!program->ever_connected) {
        program_run_fail(run,
                         "the program did not connect within %s; it must connect to the address "
                         "in AMQP_URL, and a slow one needs a higher --quiet",
                         time_describe(start_limit_us(run)).text);
    }
    return !program->ever_connected;
}

/* Sleeping */

static bool all_asleep(const ProgramRun *run) {
    ARRAY_EACH (const Program, program, &run->programs) {
        if (program->process.child &&
            (server_busy(program->server) || !child_is_asleep(program->process.child))) {
            return false;
        }
    }
    return true;
}

/* A program may have written something just before it fell asleep, and one of its threads may wake
 * another while they are being looked at. So this looks before and after reading. */
static bool have_settled(ProgramRun *run) {
    RunContext *context = run->context;
    if (context->never_sleeps) {
        return real_time_us(run) - run->asleep_us > SILENT_POLL_US && !programs_take_inputs(run);
    }
    if (!all_asleep(run)) {
        context->never_sleeps = real_time_us(run) - run->asleep_us > 2 * start_limit_us(run);
        run->woken = true;
        return false;
    }
    if (!run->woken) {
        return true;
    }
    server_wait(run->programs.items->server, 0); /* it may have a new socket to accept first */
    return !programs_take_inputs(run) && all_asleep(run);
}

/* The clock */

static bool is_endless(const ProgramRun *run) {
    const World *world = live_run_world(run->live);
    if (run->context->watched) {
        return world_limit_reached(world) ||
               live_run_scenario(run->live)->inputs->inputs.count >= MAX_WATCHED_INPUTS;
    }
    const uint64_t most = MAX_WORK_INPUTS + (uint64_t)MORE_INPUTS_FOR_A_MESSAGE *
                                                run->context->scenario->message_count;
    return run->work_inputs > most || run->long_waits > MAX_LONG_WAITS ||
           world_events(world) > MAX_EVENTS_WITH_PROGRAMS || world_limit_reached(world);
}

static void become_idle(ProgramRun *run, WaitLength wait) {
    run->waited_long = wait == WAIT_LONG;
    run->long_waits += run->waited_long;
    ARRAY_EACH (const Program, program, &run->programs) {
        const ExternalView view = world_external(live_run_world(run->live), program->client);
        if (program->process.child && !program->process.ready && run->trial->fault_count == 0 &&
            broker_running(world_broker(live_run_world(run->live)))) {
            program_run_warn(run, "the program did not subscribe to any queue of the scenario%s",
                             program_last_refusal(run, program));
        }
        if (view.unsettled + view.unfinished > 0) {
            programs_add_input(run, (Input){.kind = INPUT_IDLE, .client = program->client.index});
        }
    }
    run->idle = true;
}

/* Runs the events that are due, until one of them reaches a program. Frames that are on their way
 * need not wait for real time. */
static void run_due_events(ProgramRun *run) {
    const bool skips = run->idle && !run->context->watched;
    for (uint32_t i = 0; i < STEPS_AT_ONCE && !run->woken && program_run_goes_on(run); i++) {
        const Micros next_us = live_run_next_us(run->live);
        const bool in_run = next_us != NEVER && next_us <= run->until_us;
        const bool is_near =
            next_us - live_run_now_us(run->live) <= run->context->scenario->latency_us;
        if (run->fault_is_due || (in_run && (is_near || skips))) {
            programs_step(run);
            /* A message can arrive for a program that still waits before it reconnects. */
            if (skips && !run->waited_long && longest_wait(run) == WAIT_LONG) {
                run->idle = false;
                break;
            }
        } else {
            if (skips || live_run_now_us(run->live) >= run->until_us) {
                program_run_end(run, TRIAL_QUIET);
            }
            return;
        }
    }
    run->next_poll_us = real_time_us(run);
}

static void pass_time(ProgramRun *run, Micros slept_us) {
    const WaitLength wait = longest_wait(run);
    run->silence_us += slept_us;
    if (!find_starting(run, true) || (run->idle && run->context->watched)) {
        live_run_wait(run->live, MIN(live_run_now_us(run->live) + slept_us, run->until_us));
    }
    const Micros left_us = needed_silence_us(run, wait) - run->silence_us;
    const Micros until_next_us = live_run_next_us(run->live) - live_run_now_us(run->live);
    if (!run->idle && left_us <= 0 && until_next_us > run->context->scenario->latency_us) {
        become_idle(run, wait);
    }
    const Micros poll_us = run->idle && run->context->watched ? until_next_us : left_us;
    run->next_poll_us = real_time_us(run) + CLAMP(poll_us, 0, SILENT_POLL_US);
    run_due_events(run);
}

void run_clock_work(ProgramRun *run) {
    const bool had_inputs = programs_take_inputs(run);
    const Micros now_us = real_time_us(run);
    if (!program_run_goes_on(run) || (!had_inputs && now_us < run->next_poll_us)) {
        return;
    }
    const Micros slept_us = run->woken ? 0 : now_us - run->polled_us;
    run->polled_us = now_us;
    run->next_poll_us = now_us + CLAMP((now_us - run->asleep_us) / 4, BUSY_POLL_US, SILENT_POLL_US);
    if (is_endless(run)) {
        if (run->context->watched && !world_limit_reached(live_run_world(run->live))) {
            program_run_warn(run,
                             "the program has sent %s frames, the limit for a run in the window",
                             count_describe(MAX_WATCHED_INPUTS).text);
        }
        program_run_end(run, TRIAL_ENDLESS);
    } else if (waits_for_connection(run)) {
        run->next_poll_us = now_us + STARTING_POLL_US;
        run->asleep_us = now_us;
    } else if (have_settled(run) && program_run_goes_on(run) && !programs_take_hang_ups(run)) {
        run->woken = false;
        run->asleep_us = now_us;
        note_readiness(run);
        pass_time(run, slept_us);
    }
}
