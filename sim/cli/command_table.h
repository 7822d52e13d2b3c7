/* Describes the command line as data, for the parser, --help, the man page and shell completion. */
#pragma once

#include "base/text/text.h"
#include "cli/commands/commands.h"

typedef enum {
    FLAG_SWITCH,   /* bool */
    FLAG_TEXT,     /* const char * */
    FLAG_FILE,     /* const char * */
    FLAG_CHOICE,   /* const char *: one of the words in `value`, which are separated by | */
    FLAG_REPEATED, /* StringList */
    FLAG_COUNT,    /* uint32_t, from 1 to `most` */
    FLAG_TIME,     /* Micros */
    FLAG_MOMENT,   /* Micros: a time, or AT_END */
    FLAG_SIZE,     /* `width` and `height` */
} FlagKind;

typedef struct {
    const char *name;  /* "--until" */
    const char *value; /* "TIME"; NULL for a switch */
    const char *about;
    size_t offset; /* in CliOptions */
    FlagKind kind;
    uint32_t most;
    bool required;
    bool needs_program; /* it means nothing without `-- COMMAND` */
} Flag;

enum {
    MAX_FLAGS = 12
};

typedef struct {
    const char *name; /* "" for the window */
    /* "" for none, "FILE" for one, "[LESSON]" for one at most, "PATH..." for one or more. */
    const char *operands;
    const char *about;
    ExitStatus (*run)(const CliOptions *options);
    const Flag *flags[MAX_FLAGS + 1];
} CliCommand;

/* The last entry has a NULL name. */
extern const CliCommand COMMANDS[];

/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declarators */
#define EACH_COMMAND(command)                                                                      \
    for (const CliCommand *command = COMMANDS; (command)->name; (command)++)
#define EACH_FLAG(flag, command) for (const Flag *const *flag = (command)->flags; *(flag); (flag)++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ABOUT_LESSON                                                                               \
    "LESSON is a file, or the id of a bundled lesson or incident; see `acklab list`."
#define ABOUT_EXIT_STATUS                                                                          \
    "Exit status: 0 success; 1 an expectation, answer or goal failed; 2 bad input, or a limit."

/* Whether `-- COMMAND...` may follow. That is so if it has options about a program. */
bool command_takes_program(const CliCommand *command);

/* Appends "acklab run LESSON [--json] ...". */
void command_usage(const CliCommand *command, Text *out);

/* Prints the help of one command, or the overview if `command` is NULL. */
void print_help(const CliCommand *command);

/* Checks the arguments after the program's name, and runs their command. */
ExitStatus command_line_run(int count, char *const *arguments);
