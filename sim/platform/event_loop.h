/* Waiting for sockets. Only a build with ACKLAB_SERVER has this. */
#pragma once

#include "base/problems.h"
#include "base/sim_time.h"

typedef struct EventLoop EventLoop;

/* The caller owns the loop, and frees it after everything that uses it. */
EventLoop *event_loop_new(Problems *problems);
void event_loop_free(EventLoop *loop);

/* Handles what is ready. If nothing is, it waits at most `wait_us`, which may be 0 or NEVER. */
void event_loop_run_once(EventLoop *loop, Micros wait_us);

/* Real time that never goes backward, since the loop was made. */
Micros event_loop_now_us(const EventLoop *loop);

/* From now on, SIGINT, SIGTERM and SIGHUP end a wait and set a flag, and do not end the process. */
void event_loop_catch_signals(EventLoop *loop);
bool event_loop_interrupted(const EventLoop *loop);

/* Whether a line can be written to standard output now, without waiting for its reader. */
bool standard_output_has_room(void);

/* For the other files of platform/libevent. */
struct event_base *event_loop_base(const EventLoop *loop);
