#include "tutor/text/failure_text.h"

#include "explain/diagnosis/run_diagnosis.h"
#include "explain/sentences/lessons/player.h"
#include "history/history.h"

enum {
    MAX_REPLAYED_EVENTS = 200000, /* the learner is waiting; a longer run is judged by its start */
    SAMPLES = 16,                 /* moments of the run at which it is diagnosed */
    MAX_MESSAGES_EXPLAINED = 100,
};

/* The text of a queue or a client does not have its name in it. A client that is well says nothing
 * about a failure. */
static void add_first_line(Text *out, const World *world, Condition goal, Tone least) {
    RunDiagnosis diagnosis = diagnose_run_with_goal(world, MAX_MESSAGES_EXPLAINED, goal);
    const DiagnosisLine *line = diagnosis.lines.items;
    if (diagnosis.lines.count && line->tone >= (id_valid(line->client) ? TONE_WARNING : least)) {
        TextSubject subject = text_subject_new(world);
        subject.client = line->client;
        if (!line->of_effect) {
            text_add_sentence(out,
                              &PLAYER_SENTENCES[id_valid(line->client) ? PLAYER_LOOK_AT_CLIENT
                                                                       : PLAYER_LOOK_AT_QUEUE],
                              &subject, &(TextValues){.queue_name = line->name});
            text_add(out, " ");
        }
        text_add(out, line->text);
    }
    run_diagnosis_free(&diagnosis);
}

/* A run that is only too slow has nothing wrong at its end, so this also looks along the way. */
const char *failure_describe(Arena *arena, const Trial *run, const char *goal_text,
                             Condition goal) {
    History *history = history_new(run->scenario, trial_faults(run), run->end_us);
    history_keep_nothing(history);
    Budget budget = {MAX_REPLAYED_EVENTS};
    Text earlier = {0};
    Micros earlier_us = 0;
    for (int i = 1; i < SAMPLES && earlier.count == 0; i++) {
        history_seek_time_some(history, run->end_us / SAMPLES * i, &budget);
        add_first_line(&earlier, history_world(history), goal, TONE_WARNING);
        earlier_us = world_now_us(history_world(history));
    }
    const bool ended = history_seek_time_some(history, run->end_us, &budget);
    World *world = history_world_at(history, ended ? run->end_us : 0);
    Text last = {0};
    add_first_line(&last, world, goal, earlier.count ? TONE_WARNING : TONE_PLAIN);
    if (last.count == 0) {
        const TextSubject subject = text_subject_new(world);
        text_add_sentence(
            &last,
            &PLAYER_SENTENCES[earlier.count ? PLAYER_PROBLEM_WAS_EARLIER : PLAYER_ONLY_GOAL_MISSED],
            &subject, &(TextValues){.time = time_describe(earlier_us).text, .goal = goal_text});
        text_format(&last, "%s%s", earlier.count ? " " : "", text_string(&earlier));
    }
    const char *text = text_keep(arena, &last);
    array_free(&earlier);
    world_free(world);
    history_free(history);
    return text;
}
