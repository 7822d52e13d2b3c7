/* The loop that calls the window once for each frame. A browser runs its own loop instead. */
#pragma once

typedef enum {
    LOOP_NEXT_FRAME, /* something is moving, so call again for the next frame */
    LOOP_IDLE,       /* call again when there is input, or within LOOP_IDLE_MS */
    LOOP_QUIT,
} LoopRequest;

enum {
    LOOP_IDLE_MS = 300
};

/* Does the work of one frame. It must not wait for anything. */
typedef LoopRequest LoopStep(void *context);

/* Calls `step` until it returns LOOP_QUIT, or a signal asks the program to end. */
void main_loop_run(LoopStep *step, void *context);
