#include "window/autosave.h"

static bool is_behind(const Autosave *autosave) {
    const UnsavedWork *wanted = &autosave->wanted;
    const UnsavedWork *written = &autosave->written;
    const bool to_remove = !wanted->lesson && autosave->file.lock;
    return autosave->data &&
           (to_remove || wanted->lesson != written->lesson || wanted->stamp != written->stamp);
}

static int write_copy(void *argument) {
    Autosave *autosave = argument;
    const char *failure = autosave->written.lesson
                              ? recovery_write(&autosave->file, autosave->data, autosave->written)
                              : recovery_remove(&autosave->file);
    text_clear(&autosave->failure);
    text_add(&autosave->failure, failure ? failure : "");
    SDL_AtomicSet(&autosave->finished, 1);
    return 0;
}

static void join(Autosave *autosave) {
    SDL_WaitThread(autosave->thread, NULL);
    autosave->thread = NULL;
}

static void start_write(Autosave *autosave) {
    if (autosave->thread || !is_behind(autosave)) {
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

const char *autosave_poll(Autosave *autosave) {
    if (autosave->thread && SDL_AtomicGet(&autosave->finished)) {
        join(autosave);
        return autosave->failure.count ? text_string(&autosave->failure) : NULL;
    }
    start_write(autosave);
    return NULL;
}

bool autosave_busy(const Autosave *autosave) {
    return autosave->thread || is_behind(autosave);
}

void autosave_flush(Autosave *autosave) {
    join(autosave);
    start_write(autosave);
    join(autosave);
}

void autosave_close(Autosave *autosave) {
    autosave_flush(autosave);
    recovery_release(&autosave->file);
    array_free(&autosave->failure);
}
