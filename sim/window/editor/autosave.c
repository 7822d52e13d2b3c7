#include "window/editor/autosave.h"

static bool needs_write(const Autosave *autosave) {
    const UnsavedWork *wanted = &autosave->wanted;
    const UnsavedWork *written = &autosave->written;
    const bool to_remove = !wanted->lesson && autosave->file.lock;
    return autosave->data &&
           (to_remove || wanted->lesson != written->lesson || wanted->stamp != written->stamp);
}

static int write_copy(void *argument) {
    Autosave *autosave = argument;
    problems_free(&autosave->failure);
    if (autosave->written.lesson) {
        recovery_write(&autosave->file, autosave->data, autosave->written, &autosave->failure);
    } else {
        recovery_remove(&autosave->file, &autosave->failure);
    }
    SDL_AtomicSet(&autosave->finished, 1);
    return 0;
}

static void join_thread(Autosave *autosave) {
    SDL_WaitThread(autosave->thread, NULL);
    autosave->thread = NULL;
}

static void start_write(Autosave *autosave) {
    if (autosave->thread || !needs_write(autosave)) {
        return;
    }
    autosave->written = autosave->wanted;
    SDL_AtomicSet(&autosave->finished, 0);
    autosave->thread = SDL_CreateThread(write_copy, "autosave", autosave);
    if (!autosave->thread) {
        write_copy(autosave);
    }
}

void autosave_set(Autosave *autosave, UnsavedWork work) {
    autosave->wanted = work;
    start_write(autosave);
}

bool autosave_poll(Autosave *autosave, Problems *problems) {
    if (autosave->thread && SDL_AtomicGet(&autosave->finished)) {
        join_thread(autosave);
        problems_take_errors(problems, &autosave->failure, "");
        return autosave->failure.errors == 0;
    }
    start_write(autosave);
    return true;
}

bool autosave_busy(const Autosave *autosave) {
    return autosave->thread || needs_write(autosave);
}

void autosave_flush(Autosave *autosave) {
    join_thread(autosave);
    start_write(autosave);
    join_thread(autosave);
}

void autosave_close(Autosave *autosave) {
    autosave_flush(autosave);
    recovery_release(&autosave->file);
    problems_free(&autosave->failure);
}
