#include "cli/command_table.h"

#define INTO(member) .offset = offsetof(CliOptions, member)

static const Flag JSON = {"--json", NULL, "Print JSON", INTO(json)};
static const Flag TRACE = {"--trace", NULL, "Print a line for each event", INTO(trace)};
static const Flag MARKDOWN = {"--markdown", NULL, "Print Markdown", INTO(markdown)};
static const Flag RESET = {"--reset", NULL, "Start again, and keep the old file under another name",
                           INTO(reset)};
static const Flag REVIEW = {"--review", NULL, "Ask the questions that are due", INTO(review)};
static const Flag TOUR = {"--tour", NULL, "Use only the lessons of the short tour", INTO(tour)};
static const Flag SANDBOX = {"--sandbox", NULL, "Open its scenario in the sandbox", INTO(sandbox)};
static const Flag SEED = {
    "--seed",   "N",        "Put options and drill cases in the same order each time",
    INTO(seed), FLAG_COUNT, .most = 1000000000};
static const Flag UNTIL = {"--until", "TIME", "End the run at this time, such as 1.5s or 30m",
                           INTO(until_us), FLAG_TIME};
static const Flag SET = {"--set", "PATH=VALUE",
                         "Change the scenario, as in consumers.worker.prefetch=1", INTO(sets),
                         FLAG_REPEATED};
static const Flag FAULTS = {
    "--faults",   "N",        "How many faults in one run: 1 (the default) or 2",
    INTO(faults), FLAG_COUNT, .most = 2};

static const Flag OUT = {
    "--out",   "FILE",    "The file to write: a .png, a .gif, or Mermaid text in a .mmd",
    INTO(out), FLAG_FILE, .required = true};
static const Flag PAGE = {"--page",   "N",        "The number of the page, starting at 1",
                          INTO(page), FLAG_COUNT, .most = 100000};
static const Flag AT = {"--at", "TIME", "Which moment of the run: a time, or end", INTO(at_us),
                        FLAG_MOMENT};
static const Flag STEP = {"--step",   "K",        "Which step of the page's story, from 1",
                          INTO(step), FLAG_COUNT, .most = 100000};
static const Flag SIZE = {"--size", "WxH", "The size in pixels (default: 1440x900)",
                          .kind = FLAG_SIZE};
static const Flag THEME = {"--theme", "dark|light", "The colours", INTO(theme), FLAG_CHOICE};

static const Flag ONLY = {"--only", "stage|sequence", "Fill the picture with that part", INTO(only),
                          FLAG_CHOICE};
static const Flag ALL_PAGES = {"--all-pages", NULL, "Write a numbered file for each page",
                               INTO(all_pages)};

static const Flag NAME = {"--name", "NAME", "Put your name in your progress, for your trainer",
                          INTO(name), FLAG_TEXT};
static const Flag EXPORT = {"--export", "FILE", "Write a copy of your progress, to hand it in",
                            INTO(out), FLAG_FILE};
static const Flag CSV = {"--csv", NULL, "Print CSV, for a spreadsheet", INTO(csv)};
static const Flag COURSE = {"--course", "FOLDER", "Report on that folder of lessons", INTO(course),
                            FLAG_FILE};
static const Flag MISCONCEPTIONS = {
    "--misconceptions", NULL, "Print only the misconceptions, all of them", INTO(misconceptions)};

static const Flag FROM = {"--from", "DEFINITIONS", "Take the topology of a definitions export",
                          INTO(from), FLAG_FILE};
static const Flag FROM_VHOST = {"--vhost", "NAME",
                                "The vhost to take (default: the one with the most queues)",
                                INTO(vhost), FLAG_TEXT};
static const Flag FROM_CLIENT = {"--client", "NAME",
                                 "The library or framework of the consumer, such as pika or spring",
                                 INTO(client), FLAG_TEXT};
static const Flag QUEUE = {"--queue", "NAME",
                           "Take only this queue, what feeds it and what follows from it",
                           INTO(queue), FLAG_TEXT};
static const Flag TO_VHOST = {"--vhost", "NAME", "The existing vhost to put it in (default: /)",
                              INTO(vhost), FLAG_TEXT};

static const Flag PORT = {"--port", "N",
                          "The port to listen on (default: 5672); 0 picks a free one", INTO(port),
                          FLAG_TEXT};
static const Flag NO_WINDOW = {"--no-window", NULL, "Run in the terminal only", INTO(no_window)};
static const Flag RECORD_SERVED = {"--record", "FILE", "At the end, save the run as a lesson file",
                                   INTO(record), FLAG_FILE};

#define OF_PROGRAM .needs_program = true

static const Flag AS = {
    "--as",   "NAME",    "The client whose place COMMAND takes (default: the only consumer)",
    INTO(as), FLAG_TEXT, OF_PROGRAM};
static const Flag RESET_COMMAND = {
    "--reset",           "SHELL",   "A shell command to run before each run of COMMAND",
    INTO(reset_command), FLAG_TEXT, OF_PROGRAM};
static const Flag LEDGER = {"--ledger",
                            "SHELL",
                            "A shell command that prints EFFECT ID for each effect, after each run",
                            INTO(ledger),
                            FLAG_TEXT,
                            OF_PROGRAM};
static const Flag QUIET = {
    "--quiet",      "TIME",    "How long COMMAND may pause and still have work to do (default: 1s)",
    INTO(quiet_us), FLAG_TIME, OF_PROGRAM};
static const Flag JOBS = {
    "--jobs",   "N",        "How many runs of COMMAND may go on at the same time",
    INTO(jobs), FLAG_COUNT, .most = 16,
    OF_PROGRAM};
static const Flag RECORD_RUN = {
    "--record",   "FILE",    "Save the run of COMMAND, or its failing run, as a lesson file",
    INTO(record), FLAG_FILE, OF_PROGRAM};

static const Flag LANGUAGE = {
    "--language", "NAME", "python, php, go, csharp, java or node (default: the one of the lessons)",
    INTO(language), FLAG_TEXT};
static const Flag CODE_FOLDER = {"--out",   "FOLDER",  "Where to write the program",
                                 INTO(out), FLAG_FILE, .required = true};
static const Flag CODE_AS = {"--as", "NAME", "The consumer to write (default: the only one)",
                             INTO(as), FLAG_TEXT};
static const Flag LAB_FOLDER = {
    "--folder", "FOLDER", "Where the program is (default: LAB-LANGUAGE)", INTO(out), FLAG_FILE};
static const Flag ONCE = {"--once", NULL, "Test the program once, and do not wait for a save",
                          INTO(once)};
static const Flag SOLUTION = {"--solution", NULL, "Write a solution to another folder, and test it",
                              INTO(solution)};
static const Flag LAB_QUIET = {
    "--quiet", "TIME", "How long the program may pause and still have work to do (default: 200ms)",
    INTO(quiet_us), FLAG_TIME};
static const Flag LAB_RECORD = {
    "--record",   "FILE",    "Save the failing run of COMMAND as a lesson file",
    INTO(record), FLAG_FILE, OF_PROGRAM};

const CliCommand COMMANDS[] = {
    {"",
     "[LESSON]",
     "Open the window: at the home screen, a lesson, or a folder of lessons",
     command_window,
     {&PAGE, &SANDBOX, &SET, &SIZE, &SEED, &AS, &RESET_COMMAND, &LEDGER, &QUIET, &RECORD_RUN}},
    {"run",
     "LESSON",
     "Run a scenario with no window, print its report, and test what it expects",
     command_run,
     {&JSON, &TRACE, &UNTIL, &SET, &AS, &RESET_COMMAND, &LEDGER, &QUIET, &RECORD_RUN}},
    {"explore",
     "LESSON",
     "Try a fault at every moment, and print the shortest run that fails",
     command_explore,
     {&FAULTS, &JSON, &SET, &AS, &RESET_COMMAND, &LEDGER, &QUIET, &JOBS, &RECORD_RUN}},
    {"serve",
     "[LESSON]",
     "Be a RabbitMQ broker on this computer, for any AMQP 0-9-1 program",
     command_serve,
     {&PORT, &NO_WINDOW, &RECORD_SERVED, &SET, &SIZE}},
    {"check",
     "PATH...",
     "Test every page, answer and solution in lesson files or folders",
     command_check,
     {0}},
    {"wire",
     "FILE",
     "Play a script of AMQP methods on the broker model, and print what it answers",
     command_wire,
     {0}},
    {"render",
     "LESSON",
     "Save a picture, an animation or a sequence diagram, without a display",
     command_render,
     {&OUT, &ONLY, &PAGE, &ALL_PAGES, &AT, &STEP, &SIZE, &THEME, &SET}},
    {"list",
     "[FOLDER]",
     "Show the course, or a folder of lessons, with your progress",
     command_list,
     {&TOUR}},
    {"new",
     "FILE",
     "Write a working lesson to start from",
     command_new,
     {&FROM, &FROM_VHOST, &QUEUE, &FROM_CLIENT}},
    {"export",
     "LESSON",
     "Print a scenario's topology as RabbitMQ definitions",
     command_export,
     {&TO_VHOST, &SET}},
    {"schema", "", "Print the JSON Schema of a lesson, for an editor", command_schema, {0}},
    {"completion",
     "bash|zsh|fish",
     "Print the completion script for a shell",
     command_completion,
     {0}},
    {"manual", "", "Print the man page, in roff", command_manual, {0}},
    {"play",
     "[LESSON]",
     "Take a lesson as plain text; with none, or a folder, the next one",
     command_play,
     {&PAGE, &REVIEW, &TOUR, &SEED}},
    {"lab",
     "[LAB]",
     "Fix a real program in your own editor; with no LAB, list the labs",
     command_lab,
     {&LANGUAGE, &LAB_FOLDER, &ONCE, &SOLUTION, &LAB_QUIET, &LAB_RECORD}},
    {"code",
     "LESSON",
     "Write a scenario's consumer as a complete program",
     command_code,
     {&CODE_FOLDER, &LANGUAGE, &CODE_AS, &SET}},
    {"progress",
     "[FOLDER]",
     "Show what you have finished, what is due for review, and your mistakes",
     command_progress,
     {&JSON, &MARKDOWN, &RESET, &NAME, &EXPORT}},
    {"class",
     "FILE...",
     "Show one table from the progress files of several learners",
     command_class,
     {&CSV, &COURSE, &MISCONCEPTIONS}},
    {0},
};

bool command_takes_program(const CliCommand *command) {
    bool found = false;
    EACH_FLAG (flag, command) {
        found |= (*flag)->needs_program;
    }
    return found;
}
