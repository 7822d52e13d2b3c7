/* The processes of a run. What they do goes into the LiveRun, and its outputs are carried out on
 * them. The faults that a search has asked for are placed here, between two events. */
#include "base/min_max.h"
#include "explain/wording.h"
#include "program/program_run.h"

enum {
    KEPT_OUTPUT_BYTES = 16 << 10,
    MAX_EXITS = 5,
    MAX_STARTS = 50,
    INPUTS_AT_ONCE = 1000,
    HTTP_STATUS_OK = 200,
    HTTP_STATUS_UNAVAILABLE = 503,
};

/* A pause can also reach a child of the first process only, where child_is_paused misses it. */
#define LONGEST_PAUSE_US (100 * MILLISECOND)

static const World *world_of(const ProgramRun *run) {
    return live_run_world(run->live);
}

static Program *program_of(const ProgramRun *run, ClientId client) {
    return &run->programs.items[client.index - run->programs.items->client.index];
}

/* Processes */

static void read_output(ProgramRun *run, const Program *program) {
    Text *output = &run->trial->output;
    child_read(program->process.child, output, output);
    if (output->count > 2 * KEPT_OUTPUT_BYTES) {
        memmove(output->items, output->items + output->count - KEPT_OUTPUT_BYTES,
                KEPT_OUTPUT_BYTES + 1);
        output->count = KEPT_OUTPUT_BYTES;
    }
}

static void answer_call(Program *program, bool succeeded) {
    HttpRequest *request = *ring_front(&program->calls);
    ring_drop_front(&program->calls);
    program->process.call_failed |= !succeeded;
    http_request_answer(request, succeeded ? HTTP_STATUS_OK : HTTP_STATUS_UNAVAILABLE, "");
}

static void end_process(ProgramRun *run, Program *program) {
    if (program->process.child) {
        read_output(run, program);
        child_free(program->process.child);
    }
    while (program->calls.count > 0) {
        answer_call(program, false);
    }
    http_server_close(program->process.effects);
    program->process = (ProgramProcess){0};
    program->hang_ups.count = 0;
    program->start_is_due = false;
}

static void mark_restart(ProgramRun *run, const Program *program) {
    Text *output = &run->trial->output;
    if (program->starts > 1 && output->count > 0) {
        text_format(output, "%s--- %s starts again ---\n", *array_last(output) == '\n' ? "" : "\n",
                    client_name(run->context->scenario, program->client));
    }
}

/* Each process has an effects URL of its own, so a late call of a killed one has no effect. Python
 * would keep its output in a buffer, which a kill would lose. */
static void start_process(ProgramRun *run, Program *program) {
    ProgramProcess *process = &program->process;
    Problems *problems = &run->trial->problems;
    program->start_is_due = false;
    program->starts++;
    mark_restart(run, program);
    process->started_us = real_time_us(run);
    process->effects = http_server_open(run->context->loop, problems);
    if (process->effects) {
        const char *const variables[] = {
            arena_format(&run->arena, "AMQP_URL=amqp://guest:guest@127.0.0.1:%u/%%2F",
                         server_port(program->server)),
            arena_format(&run->arena, "ACKLAB_EFFECTS=%s", http_server_url(process->effects)),
            arena_format(&run->arena, "ACKLAB_DIR=%s", run->folder), "PYTHONUNBUFFERED=1", NULL};
        process->child = child_start(
            run->context->supervisor,
            &(ChildOptions){run->context->settings->command, variables, false}, problems);
    }
    if (!process->child) {
        run->trial->state = TRIAL_ERROR;
    }
}

/* One start during an outage shows what the program then does. Later starts last until its end. */
static void start_due_processes(ProgramRun *run) {
    const bool broker_is_up = broker_running(world_broker(world_of(run)));
    ARRAY_EACH (Program, program, &run->programs) {
        server_set_accepting(program->server, broker_is_up);
        if (program->start_is_due && (broker_is_up || !program->tried_during_outage)) {
            program->tried_during_outage = !broker_is_up;
            start_process(run, program);
            run_clock_note_activity(run);
        }
    }
}

bool programs_open(ProgramRun *run) {
    const Scenario *scenario = run->context->scenario;
    const ClientTarget clients = run->context->settings->clients;
    const ServerOptions options = {.version = scenario->broker.version,
                                   .contents = live_run_contents(run->live)};
    for (uint32_t i = 0; i < clients.count; i++) {
        Server *server = server_open(run->context->loop, &options, &run->trial->problems);
        if (!server) {
            return false;
        }
        array_push(&run->programs,
                   (Program){{client_of_target(scenario, clients).index + i}, .server = server});
    }
    return true;
}

void programs_close(ProgramRun *run) {
    ARRAY_EACH (Program, program, &run->programs) {
        end_process(run, program);
        server_close(program->server);
        ring_free(&program->calls);
        array_free(&program->hang_ups);
    }
    run->programs.count = 0;
}

/* Outputs */

/* A program may poll, or exchange messages of its own, for as long as it runs. */
static bool frame_matters(const ProgramRun *run, const Frame *frame, MessageId message) {
    const Method method = frame->method;
    const bool may_repeat = frame_delivers(frame) || method == METHOD_BASIC_PUBLISH ||
                            method == METHOD_BASIC_ACK || method == METHOD_BASIC_GET ||
                            method == METHOD_BASIC_GET_EMPTY || method == METHOD_BASIC_RETURN;
    return !may_repeat || message_is_work(run->context->scenario, message);
}

static void carry_out(ProgramRun *run, const Output *output, MessageId message) {
    Program *program = program_of(run, output->client);
    run->woken = true;
    if (output->kind != OUTPUT_FRAME || frame_matters(run, &output->frame, message)) {
        run_clock_note_activity(run);
    }
    if (output->kind == OUTPUT_FRAME || output->kind == OUTPUT_RESET) {
        program->process.had_work |= message_is_work(run->context->scenario, message);
        program->ever_had_work |= program->process.had_work;
        bridge_output(run->live, program->server, output);
    } else if (output->kind == OUTPUT_ANSWER) {
        answer_call(program, output->succeeded);
    } else if (output->kind == OUTPUT_START) {
        program->start_is_due = true;
    } else if (output->kind == OUTPUT_TERMINATE && program->process.child) {
        child_terminate(program->process.child);
    } else if (output->kind == OUTPUT_KILL) {
        end_process(run, program);
    }
}

/* Faults */

static const FaultPoint *next_point(const ProgramRun *run) {
    const ProgramTrial *trial = run->trial;
    return trial->placed < trial->fault_count ? &trial->points[trial->placed] : NULL;
}

/* Returns whether the event is the one that the next fault follows. */
static bool count_event(ProgramRun *run) {
    const uint64_t signature =
        event_signature(live_run_scenario(run->live), live_run_records(run->live));
    for (uint32_t i = 0; i < run->trial->fault_count; i++) {
        run->occurrences[i] += run->trial->points[i].signature == signature;
    }
    const FaultPoint *point = next_point(run);
    return point && point->signature == signature &&
           point->occurrence == run->occurrences[run->trial->placed];
}

static void add_fault(ProgramRun *run) {
    Fault *fault = &run->trial->faults[run->trial->placed++];
    fault->trigger.event = world_events(world_of(run));
    run->fault_is_due = false;
    live_run_add_fault(run->live, fault);
}

/* A fault that follows an event at once is applied before the programs can do anything else. */
static void finish_event(ProgramRun *run) {
    for (bool more = true; more;
         more = world_fault_is_due(world_of(run)) && live_run_step(run->live)) {
        const EventRecords *records = live_run_records(run->live);
        Outputs *outputs = live_run_outputs(run->live);
        ARRAY_EACH (const Output, output, outputs) {
            carry_out(run, output, records->count ? records->items->message : NO_ID(MessageId));
        }
        outputs->count = 0;
        if (count_event(run)) {
            run->fault_is_due = true;
            if (next_point(run)->timing != POINT_AFTER_REACTION) {
                add_fault(run);
            }
        }
    }
    start_due_processes(run);
}

void programs_step(ProgramRun *run) {
    if (run->fault_is_due) {
        add_fault(run);
    }
    if (live_run_step(run->live)) {
        finish_event(run);
    }
}

static bool fault_comes_before(const ProgramRun *run, const Input *input) {
    const FaultPoint *point = next_point(run);
    return run->fault_is_due ||
           (point && point->timing == POINT_BEFORE_FRAME && input->kind == INPUT_FRAME &&
            point->signature == input_signature(run->context->scenario, input) &&
            point->occurrence == run->occurrences[run->trial->placed] + 1);
}

/* A program does not wait after it has sent an ack. So that a crash at a frame cannot come too
 * late, the program is paused at each frame until acklab has seen it. */
static void pause_at_frames(ProgramRun *run, Program *program, SocketId id) {
    const ProgramTrial *trial = run->trial;
    const TcpSocket *socket = server_tcp(program->server, id);
    for (uint32_t i = trial->placed; socket && i < trial->fault_count; i++) {
        if (trial->faults[i].kind == FAULT_CRASH && trial->points[i].method != METHOD_COUNT) {
            child_pause_on_input(program->process.child, socket);
            program->process.pauses_at_frames = true;
        }
    }
}

static bool should_resume(const ProgramRun *run, const ProgramProcess *process) {
    return process->pauses_at_frames &&
           (child_is_paused(process->child) ||
            real_time_us(run) - process->resumed_us > LONGEST_PAUSE_US);
}

/* Inputs */

void programs_add_input(ProgramRun *run, Input input) {
    live_run_add(run->live, input);
    finish_event(run);
}

/* Applies the fault that comes before the input, if there is one. Returns false if that has killed
 * the process, so that the input never happened. */
static bool survives_until(ProgramRun *run, const Program *program, const Input *input) {
    const uint32_t starts = program->starts;
    if (fault_comes_before(run, input)) {
        run->fault_is_due = true;
        programs_step(run);
    }
    return program->process.child && program->starts == starts;
}

static void take_server_event(ProgramRun *run, Program *program, const ServerEvent *event) {
    if (!program->process.child) {
        server_reset(program->server, event->socket);
        return;
    }
    const Input input = bridge_input(run->live, program->client, event);
    if (input.kind == INPUT_HANG_UP) {
        array_push(&program->hang_ups, input);
        return;
    }
    if (!survives_until(run, program, &input)) {
        return;
    }
    if (input.kind == INPUT_CONNECT) {
        pause_at_frames(run, program, event->socket);
    }
    program->process.connected = program->ever_connected = true;
    program->process.ready |= input.kind == INPUT_FRAME && input.frame.method == METHOD_BASIC_GET;
    const bool settles = input.kind == INPUT_FRAME && input.frame.method != METHOD_BASIC_PUBLISH;
    const ExternalView before = world_external(world_of(run), program->client);
    live_run_add(run->live, input);
    const EventRecord *work =
        records_find_work(run->context->scenario, live_run_records(run->live));
    if (work ||
        (settles && world_external(world_of(run), program->client).unsettled < before.unsettled)) {
        program->process.had_work = program->ever_had_work = true;
        run_clock_note_work(run);
    } else if (input.kind == INPUT_CONNECT || frame_matters(run, &input.frame, input.message)) {
        run_clock_note_activity(run);
    }
    finish_event(run);
}

static void take_request(ProgramRun *run, Program *program, HttpRequest *request) {
    Input input = {.kind = INPUT_EFFECT_CALL, .client = program->client.index};
    run_clock_note_work(run);
    if (!effects_read_call(run, request, &input)) {
        return;
    }
    ring_push(&program->calls, request);
    if (survives_until(run, program, &input)) {
        programs_add_input(run, input);
    }
}

const char *program_last_refusal(ProgramRun *run, const Program *program) {
    const CloseReply close = world_client(world_of(run), program->client).close;
    return reply_is_error(close) ? arena_format(&run->arena, "; the broker's last error was %u %s",
                                                close.reply_code, close.reply_text)
                                 : "";
}

static void report_exits(ProgramRun *run, const Program *program, int status) {
    const char *refusal = program_last_refusal(run, program);
    if (!program->ever_connected && *server_last_refusal(program->server)) {
        program_run_fail(run, "the program exited with status %d, because it could not log in: %s",
                         status, server_last_refusal(program->server));
    } else if (!program->ever_connected) {
        program_run_fail(run,
                         "the program exited with status %d before it had connected; it must "
                         "connect to the address in AMQP_URL",
                         status);
    } else if (!program->ever_had_work) {
        program_run_fail(run,
                         "the program keeps exiting before it has had a message, the last time "
                         "with status %d%s",
                         status, refusal);
    } else {
        program_run_warn(run, "the program keeps exiting, the last time with status %d%s", status,
                         refusal);
        program_run_end(run, TRIAL_ENDLESS);
    }
}

/* With no fault, a program that never gets as far as a message has not been tested at all. */
static void take_exit(ProgramRun *run, Program *program, int status) {
    const Input input = {.kind = INPUT_EXIT, .client = program->client.index, .status = status};
    if (!survives_until(run, program, &input)) {
        return;
    }
    const ClientView before = world_client(world_of(run), program->client);
    const bool has_reason = !broker_running(world_broker(world_of(run))) || before.partitioned ||
                            before.state == CLIENT_DRAINING;
    program->exits += !has_reason;
    programs_add_input(run, input);
    const bool is_plain = run->trial->fault_count == 0;
    const bool stays_down = world_client(world_of(run), program->client).resumes_us == NEVER;
    const bool failed_early =
        is_plain && !has_reason && !run->had_user_fault && !program->ever_had_work &&
        (!program->ever_connected ||
         (stays_down && status != 0 && run->context->scenario->faults.count == 0));
    const uint32_t most = MAX_EXITS + run->context->scenario->faults.count +
                          (program->ever_had_work ? run->context->scenario->message_count : 0);
    if (!failed_early && program->exits < most && program->starts < MAX_STARTS) {
        return;
    }
    if (is_plain) {
        report_exits(run, program, status);
    } else {
        program_run_end(run, TRIAL_ENDLESS);
    }
}

/* The order is that in which a program must have done things: it waits for the answer to a call,
 * so its frames come first, and its exit comes last. */
static bool take_one_input(ProgramRun *run, Program *program) {
    int status = 0;
    const bool exited = program->process.child && child_has_exited(program->process.child, &status);
    ServerEvent event;
    bool has_event = server_next_event(program->server, &event);
    if (!has_event) {
        server_wait(program->server, 0);
        has_event = server_next_event(program->server, &event);
    }
    HttpRequest *request = NULL;
    if (has_event) {
        take_server_event(run, program, &event);
    } else if (program->process.effects && (request = http_server_take(program->process.effects))) {
        take_request(run, program, request);
    } else if (exited) {
        take_exit(run, program, status);
    }
    return has_event || request || exited;
}

bool programs_take_inputs(ProgramRun *run) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < run->programs.count; i++) {
        Program *program = &run->programs.items[i];
        if (program->process.child) {
            read_output(run, program);
        }
        const bool resumes = should_resume(run, &program->process);
        while (program_run_goes_on(run) && taken < INPUTS_AT_ONCE && take_one_input(run, program)) {
            run->woken = true;
            taken++;
        }
        if (resumes && program_run_goes_on(run) && program->process.child) {
            child_resume(program->process.child);
            program->process.resumed_us = real_time_us(run);
        }
    }
    return taken > 0;
}

bool programs_take_hang_ups(ProgramRun *run) {
    bool found = false;
    ARRAY_EACH (Program, program, &run->programs) {
        while (program->hang_ups.count > 0) {
            const Input input = program->hang_ups.items[0];
            array_remove(&program->hang_ups, 0);
            programs_add_input(run, input);
            run_clock_note_activity(run);
            found = true;
        }
    }
    return found;
}
