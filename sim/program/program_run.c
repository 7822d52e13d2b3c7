/* The phases of one run: the user's --reset, the programs, and the user's --ledger. */
#include "program/program_run.h"

#include "base/memory.h"
#include "platform/file.h"

#define COMMAND_LIMIT_US (5 * MINUTE)
#define COMMAND_POLL_US (2 * MILLISECOND)

enum {
    MAX_COMMAND_OUTPUT_BYTES = 16 << 20,
    MAX_WARNINGS = 5,
};

static void add_problem(ProgramRun *run, Severity severity, const char *format, va_list arguments)
    VPRINTF_LIKE(3);

static void add_problem(ProgramRun *run, Severity severity, const char *format, va_list arguments) {
    problem_vadd(&run->trial->problems,
                 (Problem){.severity = severity, .file = "acklab", .excerpt = ""}, format,
                 arguments);
}

void program_run_fail(ProgramRun *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_problem(run, SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    run->trial->state = TRIAL_ERROR;
}

void program_run_warn(ProgramRun *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (run->trial->problems.list.count < MAX_WARNINGS) {
        add_problem(run, SEVERITY_WARNING, format, arguments);
    }
    va_end(arguments);
}

static void start_command(ProgramRun *run, const char *command) {
    const char *const arguments[] = {"/bin/sh", "-c", command, NULL};
    const char *const variables[] = {arena_format(&run->arena, "ACKLAB_DIR=%s", run->folder), NULL};
    text_clear(&run->command_output);
    text_clear(&run->command_errors);
    run->command_started_us = real_time_us(run);
    run->command = child_start(run->context->supervisor,
                               &(ChildOptions){arguments, variables, true}, &run->trial->problems);
    if (!run->command) {
        run->trial->state = TRIAL_ERROR;
    }
}

/* It removes the line endings at the end of the text. */
static const char *last_line(Text *text) {
    while (text->count > 0 && *array_last(text) == '\n') {
        text->items[--text->count] = '\0';
    }
    const char *end_of_previous = strrchr(text_string(text), '\n');
    return end_of_previous ? end_of_previous + 1 : text_string(text);
}

/* Returns whether the command has ended well. */
static bool finish_command(ProgramRun *run, const char *option) {
    int status = 0;
    const bool exited = child_has_exited(run->command, &status);
    for (uint32_t before = NO_INDEX; before != run->command_output.count &&
                                     run->command_output.count <= MAX_COMMAND_OUTPUT_BYTES;) {
        before = run->command_output.count;
        child_read(run->command, &run->command_output, &run->command_errors);
    }
    run->next_poll_us = real_time_us(run) + COMMAND_POLL_US;
    if (run->command_output.count + run->command_errors.count > MAX_COMMAND_OUTPUT_BYTES) {
        program_run_fail(run, "the %s command printed more than %d MB, the limit", option,
                         MAX_COMMAND_OUTPUT_BYTES >> 20);
    } else if (exited && status != 0) {
        const char *reason = last_line(&run->command_errors);
        program_run_fail(run, "the %s command exited with status %d%s%.500s", option, status,
                         *reason ? ": " : "", reason);
    } else if (!exited && real_time_us(run) - run->command_started_us > COMMAND_LIMIT_US) {
        program_run_fail(run, "the %s command did not end within %s", option,
                         time_describe(COMMAND_LIMIT_US).text);
    } else if (exited) {
        child_free(run->command);
        run->command = NULL;
    }
    return !run->command;
}

static void begin_programs(ProgramRun *run) {
    run->phase = PHASE_RUN;
    run->polled_us = run->asleep_us = run->next_poll_us = real_time_us(run);
    if (!programs_open(run)) {
        run->trial->state = TRIAL_ERROR;
    }
}

ProgramRun *program_run_new(RunContext *context, ProgramTrial *trial, Micros until_us) {
    ProgramRun *run = memory_new(sizeof *run);
    *run = (ProgramRun){context, trial, .until_us = until_us, .woken = true};
    trial->state = TRIAL_RUNNING;
    trial->run = run->live =
        live_run_new(context->scenario, &(LiveRunOptions){.clients = context->settings->clients});
    run->folder = arena_format(&run->arena, "%s/%u", supervisor_folder(context->supervisor),
                               ++context->runs_begun);
    Problems problems = {0};
    if (!folder_create(run->folder, &problems)) {
        program_run_fail(run, "cannot create %s: %s", run->folder, problems_first(&problems));
    } else if (context->settings->reset) {
        start_command(run, context->settings->reset);
    } else {
        begin_programs(run);
    }
    problems_free(&problems);
    return run;
}

void program_run_free(ProgramRun *run) {
    programs_close(run);
    child_free(run->command);
    folder_remove_all(run->folder);
    array_free(&run->programs);
    array_free(&run->command_output);
    array_free(&run->command_errors);
    arena_free(&run->arena);
    free(run);
}

static void warn_of_no_calls(ProgramRun *run) {
    const Scenario *scenario = run->context->scenario;
    const ClientTarget clients = run->context->settings->clients;
    bool owes_effect = false;
    for (EffectId id = {0}; clients.kind == CLIENT_CONSUMER && id.index < scenario->effects.count;
         id.index++) {
        owes_effect |=
            steps_have_effect(scenario->instances.items[clients.first].spec->handler, id);
    }
    if (owes_effect && run->effect_calls == 0 && run->trial->fault_count == 0) {
        program_run_warn(run, "the program never called ACKLAB_EFFECTS, so acklab saw none of its "
                              "work; add that call, or use --ledger");
    }
}

void program_run_end(ProgramRun *run, TrialState result) {
    programs_close(run);
    run->result = result;
    run->phase = PHASE_LEDGER;
    if (run->context->settings->ledger) {
        start_command(run, run->context->settings->ledger);
    } else {
        warn_of_no_calls(run);
        run->trial->state = result;
    }
}

void program_run_work(ProgramRun *run) {
    if (program_trial_is_over(run->trial)) {
        return;
    }
    if (run->phase == PHASE_RUN) {
        run_clock_work(run);
    } else if (run->phase == PHASE_RESET && finish_command(run, "--reset")) {
        begin_programs(run);
    } else if (run->phase == PHASE_LEDGER && finish_command(run, "--ledger")) {
        run->trial->state = run->result;
        effects_read_ledger(run, text_string(&run->command_output));
    }
}
