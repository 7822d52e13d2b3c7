/* Declares the subcommands. Each has its own file. */
#pragma once

#include "base/arena.h"
#include "base/sim_time.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_UNMET = 1,     /* an expectation, answer or goal does not hold */
    EXIT_BAD_INPUT = 2, /* bad input or usage, or a limit reached */
} ExitStatus;

/* The value of `--at end`, which is later than the end of any run. */
#define AT_END LONGEST_TIME

typedef ARRAY(const char *) StringList;

/* A command line that has been checked against its command's table. Its strings are argv's. */
typedef struct {
    StringList operands;
    StringList sets;
    bool json;
    bool trace;
    bool markdown;
    bool reset;
    bool review;
    bool tour;
    bool sandbox;
    bool csv;
    bool misconceptions;
    bool all_pages;
    uint32_t seed;   /* 0 if not given */
    Micros until_us; /* NEVER if not given */
    uint32_t faults;
    const char *out;
    uint32_t page; /* from 1; 0 if not given */
    uint32_t step; /* from 1; 0 if not given */
    Micros at_us;  /* NEVER if not given */
    int width;
    int height;
    bool size_given;
    const char *theme; /* this and the six texts after it are NULL if they are not given */
    const char *only;
    const char *course;
    const char *name;
    const char *queue;
    const char *client;
    const char *from;
    const char *vhost;
    const char *port; /* NULL if not given */
    bool no_window;
    const char *language; /* NULL if not given */
    bool once;
    bool solution;

    /* About a real program. Each pointer is NULL if it is not given. */
    const char *const *program; /* the words after "--", and then NULL */
    const char *as;
    const char *reset_command;
    const char *ledger;
    const char *record;
    Micros quiet_us; /* NEVER if not given */
    uint32_t jobs;   /* 0 if not given */

    const char *share; /* the folder that holds lessons/ and assets/ */
    const char *data;  /* the user's data folder, for progress */
    Arena *arena;      /* it is freed when the command ends */
} CliOptions;

ExitStatus command_window(const CliOptions *options);
ExitStatus command_run(const CliOptions *options);
ExitStatus command_check(const CliOptions *options);
ExitStatus command_explore(const CliOptions *options);
ExitStatus command_serve(const CliOptions *options);
ExitStatus command_wire(const CliOptions *options);
ExitStatus command_render(const CliOptions *options);
ExitStatus command_lab(const CliOptions *options);
ExitStatus command_code(const CliOptions *options);
ExitStatus command_list(const CliOptions *options);
ExitStatus command_play(const CliOptions *options);
ExitStatus command_progress(const CliOptions *options);
ExitStatus command_class(const CliOptions *options);
ExitStatus command_new(const CliOptions *options);
ExitStatus command_schema(const CliOptions *options);
ExitStatus command_export(const CliOptions *options);
ExitStatus command_manual(const CliOptions *options);
ExitStatus command_completion(const CliOptions *options);
