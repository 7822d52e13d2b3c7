#include "window/signals.h"

#include <signal.h>

#include "base/memory.h"

static volatile sig_atomic_t received;

/* ISO C may reset the handler, and a terminal that closes can send SIGHUP twice. */
static void note_signal(int number) {
    signal(number, note_signal);
    received = 1;
}

void signals_catch(void) {
    static const int NUMBERS[] = {SIGTERM, SIGHUP, SIGINT};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (signal(NUMBERS[i], note_signal) == SIG_IGN) {
            signal(NUMBERS[i], SIG_IGN); /* as nohup has asked */
        }
    }
}

bool signal_received(void) {
    return received;
}
