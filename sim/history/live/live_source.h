/* A LiveRun that goes on in real time while somebody watches it. The part that owns the sockets and
 * the processes fills this in, so the window needs neither. */
#pragma once

#include "base/problems.h"
#include "history/live/live_run.h"

enum {
    MAX_WATCHED_INPUTS = 500000 /* all of them are kept, for looking back */
};

/* It borrows everything. */
typedef struct {
    LiveRun *run;
    uint16_t port;              /* on which any program can connect, or 0 */
    const char *const *command; /* that acklab runs, or NULL; NULL comes last */
    const Text *output;         /* the end of what that command has printed */
    const Problems *problems;   /* warnings, and why the run has stopped */

    void *context;
    /* Handles what the programs have done, and may wait that long for more. Returns false once the
     * run is over, and is then not called again. The same is true of the functions below. */
    bool (*work)(void *context, Micros wait_us);
    /* Runs the next event at once. Returns whether it has reached a real program. */
    bool (*step)(void *context);
    /* Applies the fault now. It must last as long as the run is used. */
    void (*add_fault)(void *context, const Fault *fault);
    /* Stops the programs or the listener. `work` says when that is done. */
    void (*end)(void *context);
} LiveSource;

/* Moves the clock on to the next timer that changes something. It also stops at any event that
 * reaches a real program, because that program needs real time to react. */
void live_source_skip_ahead(const LiveSource *source);
