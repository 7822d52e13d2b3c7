#include "tutor/text/failure_text.h"

#include "explain/diagnosis/run_diagnosis.h"
#include "history/history.h"

enum {
    MAX_REPLAYED_EVENTS = 200000, /* the learner is waiting; a longer run is judged by its start */
    SAMPLES = 16,                 /* moments of the run at which it is diagnosed */
    MAX_MESSAGES_EXPLAINED = 100,
};

/* The text of a queue or a client stands under its name, and does not have that name in it. */
static void add_first_line(Text *out, const World *world, Tone least) {
    RunDiagnosis diagnosis = diagnose_run(world, MAX_MESSAGES_EXPLAINED);
    const DiagnosisLine *line = diagnosis.lines.items;
    if (diagnosis.lines.count && line->tone >= least) {
        text_clear(out);
        if (!line->of_effect) {
            const bool is_queue = id_valid(broker_find_queue(world_broker(world), line->name));
            text_format(out, is_queue ? "Look at the %s queue. " : "Look at the client %s. ",
                        line->name);
        }
        text_add(out, line->text);
    }
    run_diagnosis_free(&diagnosis);
}

/* A run that is only too slow has nothing wrong at its end, so this also looks along the way. */
const char *failure_describe(Arena *arena, const Trial *run, const char *goal) {
    History *history = history_new(run->scenario, trial_faults(run), run->end_us);
    history_keep_nothing(history);
    Budget budget = {MAX_REPLAYED_EVENTS};
    Text earlier = {0};
    Micros earlier_us = 0;
    for (int i = 1; i < SAMPLES && earlier.count == 0; i++) {
        history_seek_time_some(history, run->end_us / SAMPLES * i, &budget);
        add_first_line(&earlier, history_world(history), TONE_WARNING);
        earlier_us = world_now_us(history_world(history));
    }
    const bool ended = history_seek_time_some(history, run->end_us, &budget);
    World *world = history_world_at(history, ended ? run->end_us : 0);
    Text last = {0};
    add_first_line(&last, world, earlier.count ? TONE_WARNING : TONE_PLAIN);
    const char *text =
        last.count ? arena_string(arena, text_string(&last))
        : earlier.count
            ? arena_format(arena, "The trouble shows at %s. %s", time_describe(earlier_us).text,
                           text_string(&earlier))
            : arena_format(arena,
                           "No message is lost, repeated or stuck in this run, but it misses the "
                           "goal \"%s\". Compare what the run did with what that goal asks for.",
                           goal);
    array_free(&earlier);
    array_free(&last);
    world_free(world);
    history_free(history);
    return text;
}
