/* Running other programs, so that neither they nor their files outlive acklab. Only a build with
 * ACKLAB_SERVER has this. */
#pragma once

#include "platform/tcp.h"

/* It owns a temporary folder and all the children. If acklab is killed, a small process that it has
 * started kills the children and removes the folder. */
typedef struct Supervisor Supervisor;

/* The caller owns the result, and frees it after its children. */
Supervisor *supervisor_new(Problems *problems);
void supervisor_free(Supervisor *supervisor);
const char *supervisor_folder(const Supervisor *supervisor);

/* Removes the folder and all that is in it. It follows no link. */
void folder_remove_all(const char *folder);

uint32_t processor_count(void);

/* A process, and all the processes that it starts. */
typedef struct Child Child;

typedef struct {
    const char *const *arguments; /* the command comes first, and NULL comes last */
    const char *const *variables; /* "NAME=VALUE", added to acklab's own; NULL comes last */
    bool separates_errors;        /* otherwise its standard error goes with its standard output */
} ChildOptions;

/* The caller owns the result. Freeing it kills all its processes, and waits until they are gone. */
Child *child_start(Supervisor *supervisor, const ChildOptions *options, Problems *problems);
void child_free(Child *child);

/* Appends what it has printed since the last call. It never waits. */
void child_read(Child *child, Text *output, Text *errors);

/* Sends SIGTERM to the first process only, as a container runtime does. */
void child_terminate(Child *child);

/* Whether the first process has ended. The status is 128 plus the number of a signal that ended it.
 */
bool child_has_exited(Child *child, int *status);

/* From now on, the system pauses the child's process group whenever bytes arrive at the socket. If
 * the child has sent them, it pauses before it does anything else. */
void child_pause_on_input(Child *child, const TcpSocket *socket);
bool child_is_paused(const Child *child);
void child_resume(Child *child);

/* Whether every thread waits, for input or for a timer. A system that cannot tell says true. */
bool child_is_asleep(const Child *child);
