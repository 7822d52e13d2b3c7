#include "platform/main_loop.h"

#include <SDL.h>

#include "platform/process.h"

enum {
    FRAME_MS = 16
};

/* A key press does not wait for the next frame, so that typing never falls behind. */
static void wait_for_next_frame(uint64_t spent_ms) {
    SDL_WaitEventTimeout(NULL, 0);
    SDL_Delay(SDL_HasEvent(SDL_KEYDOWN) ? 0 : (Uint32)(FRAME_MS - SDL_min(spent_ms, FRAME_MS)));
}

void main_loop_run(LoopStep *step, void *context) {
    signals_catch();
    for (LoopRequest request = LOOP_NEXT_FRAME; request != LOOP_QUIT && !signal_received();) {
        const uint64_t began_ms = SDL_GetTicks64();
        request = step(context);
        if (request == LOOP_NEXT_FRAME) {
            wait_for_next_frame(SDL_GetTicks64() - began_ms);
        } else if (request == LOOP_IDLE) {
            SDL_WaitEventTimeout(NULL, LOOP_IDLE_MS);
        }
    }
}
