/* The subcommands, one a file. */
#pragma once

#include "base/array.h"
#include "base/clock.h"

typedef enum {
    EXIT_FINE = 0,
    EXIT_UNMET = 1,     /* an expectation, answer or goal does not hold */
    EXIT_BAD_INPUT = 2, /* bad input or usage, or a limit reached */
} ExitStatus;

/* `--at end`: past the end of any run. */
#define AT_END LONGEST_TIME

typedef ARRAY(const char *) Words;

/* A command line that has been checked against its command's table. Its strings are argv's. */
typedef struct {
    Words operands;
    Words sets;
    bool json;
    bool trace;
    bool markdown;
    bool reset;
    bool review;
    bool sandbox;
    uint32_t seed;   /* 0 if not given */
    Micros until_us; /* NEVER if not given */
    uint32_t faults;
    const char *out;
    uint32_t page; /* from 1; 0 if not given */
    Micros at_us;  /* NEVER if not given */
    int width;
    int height;
    const char *theme; /* "dark" or "light"; NULL if not given, as are the next two */
    const char *from;
    const char *vhost;
    const char *share; /* the folder that holds lessons/ and assets/ */
    const char *data;  /* the user's data folder, for progress */
} Options;

ExitStatus command_window(const Options *options);
ExitStatus command_run(const Options *options);
ExitStatus command_check(const Options *options);
ExitStatus command_explore(const Options *options);
ExitStatus command_wire(const Options *options);
ExitStatus command_render(const Options *options);
ExitStatus command_list(const Options *options);
ExitStatus command_play(const Options *options);
ExitStatus command_progress(const Options *options);
ExitStatus command_new(const Options *options);
ExitStatus command_schema(const Options *options);
ExitStatus command_export(const Options *options);
ExitStatus command_manual(const Options *options);
ExitStatus command_completion(const Options *options);
