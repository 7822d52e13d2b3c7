/* What the user says about a real program. All of it comes from the command line, never from a
 * file. The strings are borrowed. */
#pragma once

#include "scenario/scenario.h"

#define DEFAULT_QUIET_US SECOND

enum {
    MAX_PROGRAMS = 16, /* in one run */
    MAX_JOBS = 16,
};

typedef struct {
    const char *const *command; /* NULL comes last */
    ClientTarget clients;       /* each of them gets a process of its own */
    const char *reset;          /* these two are shell commands, or NULL */
    const char *ledger;
    Micros quiet_us; /* how long a program may be silent before it counts as idle; 0 for default */
    uint32_t jobs;   /* how many runs of a search may go on at once; 0 for the default */
} ProgramSettings;
