#include "platform/process.h"

#include <windows.h>

/* Windows has no such signals: the write itself fails. */
void process_ignore_write_signals(void) {
}

/* The heap of Windows already does this. */
void process_release_large_blocks(void) {
}

static volatile LONG received;

/* This runs in a thread of its own. When the console closes, Windows ends the process as soon as
 * this returns. So it waits, and the main thread has a few seconds to save and end. */
static BOOL WINAPI note_console_event(DWORD event) {
    InterlockedExchange(&received, 1);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

void signals_catch(void) {
    SetConsoleCtrlHandler(note_console_event, TRUE);
}

bool signal_received(void) {
    return received != 0;
}
