#include "cli/real_program.h"

#include "cli/output.h"
#include "program/program_host.h"
#include "scenario/reader/read.h"
#include "window/app/app_window.h"

enum {
    SHOWN_LINES = 30
};

static bool find_named_client(const CliOptions *options, const Scenario *scenario,
                              ClientTarget *out) {
    Problems problems = {0};
    const Json name = json_string(options->as);
    const bool found =
        target_read(&(JsonReader){options->arena, &problems, NULL}, scenario, &name, out);
    if (!found) {
        print_failure("--as: %s", problems_first(&problems));
    }
    problems_free(&problems);
    return found;
}

static bool find_only_client(const Lesson *lesson, ClientTarget *out) {
    const Scenario *scenario = lesson->scenario;
    if (scenario->consumers.count == 1) {
        *out = (ClientTarget){scenario->consumers.items->client.name, CLIENT_CONSUMER, 0,
                              scenario->instances.count};
        return true;
    }
    if (scenario->consumers.count == 0 && scenario->publishers.count == 1) {
        *out = client_target(scenario, (ClientId){0});
        return true;
    }
    if (client_count(scenario) == 0) {
        print_failure("%s has no consumer or publisher whose place the program could take",
                      lesson->path);
    } else {
        print_failure("%s has several clients; say which one the program is, as in --as %s",
                      lesson->path, client_name(scenario, (ClientId){client_count(scenario) - 1}));
    }
    return false;
}

bool program_choose_clients(const CliOptions *options, const Lesson *lesson, ClientTarget *out) {
    if (!(options->as ? find_named_client(options, lesson->scenario, out)
                      : find_only_client(lesson, out))) {
        return false;
    }
    Problems problems = {0};
    if (out->count == 0 || out->count > MAX_PROGRAMS) {
        problem_add(&problems, "%s has %u instances, and a program can run in 1 to %d copies",
                    out->name, out->count, MAX_PROGRAMS);
    } else if (options->quiet_us == 0) {
        problem_add(&problems, "--quiet takes a time above zero, such as 3s");
    } else if (options->record) {
        recording_can_be_saved(options->record, &problems);
    }
    const bool valid = problems.errors == 0;
    print_and_free_problems(&problems);
    return valid;
}

void program_print_output(const ProgramTrial *trial, bool to_standard_error) {
    const char *start = text_string(&trial->output);
    const char *end = start + strlen(start);
    while (end > start && end[-1] == '\n') {
        end--;
    }
    const char *first = end;
    for (uint32_t lines = 0; first > start && (first[-1] != '\n' || ++lines < SHOWN_LINES);) {
        first--;
    }
    Text text = {0};
    text_add(&text,
             first > start ? "The end of what the program printed" : "What the program printed");
    for (const char *line = first; line < end; line += strcspn(line, "\n") + 1) {
        const size_t length = strcspn(line, "\n");
        text_format(&text, "\n  | %.*s", (int)(length - (length > 0 && line[length - 1] == '\r')),
                    line);
    }
    if (end > start && to_standard_error) {
        print_formatted("note", "%s", text_string(&text));
    } else if (end > start) {
        print("\n%s\n", text_string(&text));
    }
    array_free(&text);
}

void program_print_problems(const ProgramTrial *trial) {
    print_problems(&trial->problems);
    if (trial->state == TRIAL_ERROR) {
        program_print_output(trial, true);
    }
}

bool program_save_recording(const char *path, const RecordedRun *run) {
    Problems problems = {0};
    const bool saved = recording_save(path, run, &problems);
    print_and_free_problems(&problems);
    return saved;
}

#ifdef ACKLAB_SERVER

static ProgramHost *new_host(const CliOptions *options, const Lesson *lesson,
                             ClientTarget clients) {
    const ProgramSettings settings = {
        .command = options->program,
        .clients = clients,
        .reset = options->reset_command,
        .ledger = options->ledger,
        .quiet_us = options->quiet_us == NEVER ? 0 : options->quiet_us,
        .jobs = options->jobs,
    };
    Problems problems = {0};
    ProgramHost *host = program_host_new(
        lesson->scenario, arena_copy(options->arena, &settings, sizeof settings), &problems);
    print_and_free_problems(&problems);
    return host;
}

static ProgramHost *open_host(const CliOptions *options, const Lesson *lesson,
                              ClientTarget clients) {
    ProgramHost *host = new_host(options, lesson, clients);
    if (host) {
        program_host_catch_signals(host);
    }
    return host;
}

/* Returns false if the user has interrupted the work. */
static bool close_host(ProgramHost *host) {
    const bool interrupted = program_host_interrupted(host);
    program_host_free(host);
    print_progress("");
    if (interrupted) {
        print_failure("interrupted; the program has been stopped");
    }
    return !interrupted;
}

bool program_make_run(const CliOptions *options, const Lesson *lesson, Micros until_us,
                      ProgramTrial *trial) {
    ClientTarget clients;
    ProgramHost *host = program_choose_clients(options, lesson, &clients)
                            ? open_host(options, lesson, clients)
                            : NULL;
    if (!host) {
        return false;
    }
    print_progress("Running the program");
    trial->patient = true;
    program_host_start(host, trial, until_us);
    while (!program_host_work(host) && !program_host_interrupted(host)) {
        program_host_wait(host);
    }
    const bool finished = close_host(host);
    program_print_problems(trial);
    return finished && trial->state != TRIAL_ERROR;
}

bool program_run_search(const CliOptions *options, const Lesson *lesson, FaultSearch *search,
                        void (*show_progress)(const FaultSearch *search)) {
    ProgramHost *host = open_host(options, lesson, search_results(search).plan->programs);
    if (!host) {
        return false;
    }
    uint64_t shown = UINT64_MAX;
    while (!program_host_search(host, search) && !program_host_interrupted(host)) {
        if (shown != search_results(search).runs) {
            shown = search_results(search).runs;
            show_progress(search);
        }
        program_host_wait(host);
    }
    const bool finished = close_host(host);
    const SearchResults results = search_results(search);
    program_print_problems(results.stopped_by ? results.stopped_by : results.plain_program);
    return finished && !results.stopped_by;
}

/* The window's main loop catches the signals. */
bool program_watch(const CliOptions *options, const Lesson *lesson) {
    ClientTarget clients;
    if (!program_choose_clients(options, lesson, &clients)) {
        return false;
    }
    if (!app_window_is_possible()) {
        print_failure(
            "there is no display to open a window on; `acklab run` runs a program without one");
        return false;
    }
    ProgramHost *host = new_host(options, lesson, clients);
    if (!host) {
        return false;
    }
    ProgramTrial trial = {0};
    const LiveSource source = program_host_watch(host, &trial);
    const bool shown =
        trial.state != TRIAL_ERROR &&
        window_show_live_run(options, &source,
                             (RecordedRun){lesson->title, .scenario_json = lesson->scenario_json});
    program_host_free(host);
    program_print_problems(&trial);
    const bool fine = shown && trial.state != TRIAL_ERROR;
    program_trial_clear(&trial);
    return fine;
}

#else

static bool refuse(void) {
    print_failure("this build of acklab cannot run a program; the build for Linux can, and a "
                  "recording that it makes opens here");
    return false;
}

bool program_make_run(const CliOptions *options, const Lesson *lesson, Micros until_us,
                      ProgramTrial *trial) {
    (void)options, (void)lesson, (void)until_us, (void)trial;
    return refuse();
}

bool program_run_search(const CliOptions *options, const Lesson *lesson, FaultSearch *search,
                        void (*show_progress)(const FaultSearch *search)) {
    (void)options, (void)lesson, (void)search, (void)show_progress;
    return refuse();
}

bool program_watch(const CliOptions *options, const Lesson *lesson) {
    (void)options, (void)lesson;
    return refuse();
}

#endif
