#include "platform/process.h"

#include <signal.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory.h"

void process_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* Seeking copies and frees whole worlds. By default, glibc soon takes their large blocks from the
 * heap, and then the freed space between them stays in memory. */
void process_release_large_blocks(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
#endif
}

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
