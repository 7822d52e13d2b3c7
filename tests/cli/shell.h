/* Running the built program as a user does. */
#pragma once

#include "testing.h"

typedef struct {
    int status;
    const char *out; /* both are valid until the next command */
    const char *err;
} ShellResult;

/* A line for sh, in which `acklab` is the built program, $SCRATCH is the scratch folder, and the
 * user's data folder is within that. Standard input is empty. */
ShellResult shell(const char *format, ...) PRINTF_LIKE(1);

/* Shows the output if the status is another. */
void assert_status(ShellResult outcome, int status);
