/* Keeps a document's recovery copy up to date. A thread writes it, so that a large lesson or a slow
 * disk does not hold up the window. The thread reads only JSON values, which never change. */
#pragma once

#include <SDL.h>

#include "sandbox/recovery.h"

/* Set `data`, and `file` for restored work, and leave the rest zero. It borrows the work, so close
 * it before the document is freed. While there is a thread, `file`, `written` and `failure` belong
 * to that thread. */
typedef struct {
    const char *data; /* the data folder; NULL to keep no copy */
    RecoveryFile file;
    UnsavedWork wanted;
    UnsavedWork written;
    Problems failure; /* of the latest write */
    SDL_Thread *thread;
    SDL_atomic_t finished;
} Autosave;

/* The copy is to hold this work. With no work, the copy is removed. */
void autosave_set(Autosave *autosave, UnsavedWork work);

/* Call it while it is busy. It fails if a write has just failed. */
bool autosave_poll(Autosave *autosave, Problems *problems);
bool autosave_busy(const Autosave *autosave);

/* Waits until the disk has what was last set. */
void autosave_flush(Autosave *autosave);

/* Flushes, and leaves any copy for the next start. */
void autosave_close(Autosave *autosave);
