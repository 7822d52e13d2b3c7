/* Seeking in a run that has been played to its end once. */
#include <math.h>

#include "base/random.h"
#include "bench/bench.h"
#include "history/history.h"
#include "platform/file.h"
#include "tutor/lesson/lesson.h"

enum {
    LONG_RUN_EVENTS = 10000000,
    SEEKS = 100,
};

static Lesson *load(const char *path) {
    Lesson *lesson = lesson_load(path, NULL);
    if (!lesson_usable(lesson)) {
        bench_fail("%s has errors", path);
    }
    return lesson;
}

static double seek_ms(History *history, EventNumber moment) {
    const double began_ms = bench_cpu_ms();
    history_seek(history, moment);
    return bench_cpu_ms() - began_ms;
}

typedef struct {
    double first_ms; /* to the end, which has not been reached before */
    double slowest_ms;
} Seeks;

static Seeks time_seeks(const char *path, EventNumber most_events) {
    Lesson *lesson = load(path);
    History *history = history_new(lesson->scenario, (Faults){0}, lesson->scenario->duration_us);
    Seeks seeks = {.first_ms = seek_ms(history, most_events)};
    const uint32_t events = (uint32_t)world_events(history_world(history));
    Rng rng = {.seed = 1};
    for (int i = 0; i < SEEKS; i++) {
        seeks.slowest_ms = fmax(seeks.slowest_ms, seek_ms(history, rng_below(&rng, events + 1)));
    }
    history_free(history);
    lesson_free(lesson);
    return seeks;
}

static double slowest_in_lessons_ms(void) {
    Arena arena = {0};
    Paths paths;
    if (!folder_list(&arena, "lessons", &paths, NULL)) {
        bench_fail("cannot list the lessons");
    }
    double slowest_ms = 0;
    ARRAY_EACH (const char *const, path, &paths) {
        if (is_lesson_path(*path)) {
            const Seeks seeks = time_seeks(*path, LONG_RUN_EVENTS);
            slowest_ms = fmax(slowest_ms, fmax(seeks.first_ms, seeks.slowest_ms));
        }
    }
    arena_free(&arena);
    return slowest_ms;
}

int main(void) {
    bench_heading("Seeking, in CPU time");
    bench_figure("the slowest in any bundled lesson", slowest_in_lessons_ms(), "ms", "at most 16");
    const Seeks seeks = time_seeks("tests/bench/work-queue.json", LONG_RUN_EVENTS);
    bench_figure("the first run through 10,000,000 events", seeks.first_ms, "ms", "");
    bench_figure("the slowest of 100 seeks in them", seeks.slowest_ms, "ms", "at most 100");
    return 0;
}
