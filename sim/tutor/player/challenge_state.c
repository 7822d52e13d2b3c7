/* A challenge: editing an attempt, having it judged, and replaying what broke it. */
#include "explain/sentences/lessons/player.h"
#include "tutor/player/challenge_attempt.h"
#include "tutor/player/player_state.h"
#include "tutor/text/failure_text.h"
#include "tutor/text/search_report.h"

enum {
    JUDGING_SLICE_EVENTS = 20000
};

void challenge_state_begin(Player *player) {
    player->view.challenge = (ChallengeView){
        .attempt = player->page.challenge->start.attempt,
        .searches = challenge_searches(player->page.challenge),
        .replayed = NO_INDEX,
        .hints = {player->page.challenge->hints.items, 0},
    };
    player->view.phase = PHASE_EDITING;
}

/* In markup, a brace would begin a metric. */
static void add_generated_feedback(Player *player, const char *sentences) {
    Text escaped = {0};
    for (const char *next = sentences; *next; next++) {
        text_add_bytes(&escaped, *next == '{' ? "{{" : next, *next == '{' ? 2 : 1);
    }
    const Json text = json_string(text_keep(&player->arena, &escaped));
    array_push(&player->feedback, arena_copy(&player->arena, &text, sizeof text));
}

static void explain_refusal(Player *player, const Problems *problems) {
    const TextSubject subject = text_subject_of_scenario(NULL);
    add_generated_feedback(player, sentence_keep(&player->arena,
                                                 &PLAYER_SENTENCES[PLAYER_CANNOT_RUN], &subject,
                                                 &(TextValues){.error = problems_first(problems)}));
}

static void take_attempt(Player *player, Attempt attempt) {
    player->view.challenge.attempt = attempt;
    player->view.challenge.replayed = NO_INDEX;
    player->feedback.count = 0;
    player_show_side_run(player, (PageRun){0});
    judgement_free(&player->challenge_state.judgement);
    page_loading_begin(player, prepared_page_new(player->setup->variant, &attempt));
}

void challenge_state_take_page(Player *player, PreparedPage *setup) {
    player->view.phase = PHASE_EDITING;
    player->challenge_state.refused = setup->runs.count == 0;
    if (player->challenge_state.refused) {
        explain_refusal(player, &setup->problems);
        prepared_page_free(setup);
    } else {
        player_take_page(player, setup);
    }
}

static bool edit(const Player *player, PlayerCommand command, Attempt *attempt) {
    const Challenge *challenge = player->page.challenge;
    if (command.kind == COMMAND_SET) {
        const bool exists =
            command.index < challenge->settings.count &&
            command.to < challenge->settings.items[command.index].choices->children.count;
        if (exists) {
            attempt->choices[command.index] = command.to;
        }
        return exists;
    }
    if (command.kind == COMMAND_ADD_STEP) {
        return command.index < player->view.challenge.offered.count &&
               attempt_add_step(attempt, player->challenge_state.offered_steps[command.index],
                                command.to);
    }
    if (command.index >= attempt->step_count) {
        return false;
    }
    const uint32_t step = attempt_remove_step(attempt, command.index);
    return command.kind == COMMAND_MOVE_STEP ? attempt_add_step(attempt, step, command.to)
                                             : !challenge->handler.kept[step];
}

static void record_attempt(Player *player) {
    const PageVariant *variant = &player->setup->variant;
    const bool shown =
        player->challenge_state.solution_shown ||
        progress_saw_solution_today(player->progress, variant->lesson, variant->page);
    Text answer = {0};
    attempt_describe(player->page.challenge, &player->view.challenge.attempt, &answer);
    player_record(player, (ProgressEntry){.result = shown ? PAGE_SHOWN : PAGE_RIGHT,
                                          .question = player->page.title,
                                          .answer = text_string(&answer)});
    player->challenge_state.recorded = true;
    array_free(&answer);
}

/* The solution is recorded as soon as it is shown, because the learner may leave the page then. */
static bool give_hint(Player *player) {
    const Challenge *challenge = player->page.challenge;
    ChallengeView *view = &player->view.challenge;
    if (!view->hint_button) {
        return false;
    }
    if (view->hints.count < challenge->hints.count) {
        view->hints.count++;
    } else {
        player->challenge_state.solution_shown = true;
        take_attempt(player, challenge->solution.attempt);
        if (!player->challenge_state.recorded) {
            record_attempt(player);
        }
    }
    return true;
}

static void watch_trial(Player *player, uint32_t index) {
    const PageRun *own = &player->setup->runs.items[0];
    PageRun run = {0};
    if (index != NO_INDEX) {
        const Trial *trial =
            &search_results(player->challenge_state.judgement.search).singles.items[index];
        run = page_run_with_faults(own, trial_faults(trial), trial->end_us);
        run.start = 0;
        run.start_us = 0;
    }
    history_seek(own->history, own->start);
    player_show_side_run(player, run);
    player->view.challenge.replayed = index;
    player->view.phase = PHASE_WATCHING;
}

static void add_feedback_if_same(Player *player, const KnownAttempt *known) {
    if (known->feedback && attempt_equal(&known->attempt, &player->view.challenge.attempt)) {
        array_push(&player->feedback, known->feedback);
    }
}

static void label_trials(Judgement *judgement) {
    if (judgement->trials.count) {
        const char **places =
            trial_places(&judgement->arena, search_results(judgement->search).singles.items,
                         judgement->trials.count);
        for (uint32_t i = 0; i < judgement->trials.count; i++) {
            TrialView *trial = &judgement->trials.items[i];
            trial->label = fault_label(&judgement->arena, trial->fault);
            trial->place = places[i];
        }
    }
}

/* It is about the run that the learner is shown next. */
static void explain_failure(Player *player) {
    const Judgement *judgement = &player->challenge_state.judgement;
    const Scenario *scenario = player->setup->runs.items[0].scenario;
    const Trial plain = {scenario, .end_us = scenario->duration_us};
    const Trial *trial =
        judgement->shortest == NO_INDEX
            ? &plain
            : &search_results(judgement->search).singles.items[judgement->shortest];
    const GoalView *goal = judgement->goals;
    while (goal->state != GOAL_UNMET &&
           goal + 1 < judgement->goals + player->page.challenge->goals.count) {
        goal++;
    }
    const Condition missed = player->setup->references.goals[goal - judgement->goals];
    add_generated_feedback(player, failure_describe(&player->arena, trial, goal->text, missed));
}

/* Returns whether there is a verdict. */
static bool judge_some(Player *player, Budget *budget) {
    const Challenge *challenge = player->page.challenge;
    Judgement *judgement = &player->challenge_state.judgement;
    if (!judgement_run_some(judgement, budget)) {
        return false;
    }
    add_feedback_if_same(player, &challenge->start);
    add_feedback_if_same(player, &challenge->solution);
    ARRAY_EACH (const KnownAttempt, wrong, &challenge->wrong) {
        add_feedback_if_same(player, wrong);
    }
    if (!judgement->passed) {
        explain_failure(player);
    }
    label_trials(judgement);
    if (judgement->passed && !player->challenge_state.recorded && !player->page_loading.revealing) {
        record_attempt(player);
    }
    watch_trial(player, judgement->shortest);
    return true;
}

void challenge_state_submit(Player *player) {
    player_show_side_run(player, (PageRun){0});
    judgement_free(&player->challenge_state.judgement);
    judgement_begin(&player->challenge_state.judgement, player->setup);
    player->view.challenge.replayed = NO_INDEX;
    player->feedback.count = 0;
    player->view.phase = PHASE_JUDGING;
}

void challenge_state_reveal(Player *player, Attempt attempt) {
    player->challenge_state.solution_shown = true;
    take_attempt(player, attempt);
    player->page_loading.revealing = true;
}

void challenge_state_reveal_some(Player *player, Budget *budget) {
    const bool runs = !player->challenge_state.refused;
    if (runs && !player->challenge_state.judgement.setup) {
        challenge_state_submit(player);
    }
    if (runs && !judge_some(player, budget)) {
        player->view.phase = PHASE_PREPARING;
        return;
    }
    player->page_loading.revealing = false;
    challenge_state_after_watching(player);
}

void challenge_state_after_watching(Player *player) {
    player->view.phase = player->challenge_state.judgement.passed ? PHASE_DONE : PHASE_EDITING;
}

bool challenge_state_handle(Player *player, PlayerCommand command) {
    Attempt attempt = player->view.challenge.attempt;
    if (command.kind == COMMAND_HINT) {
        return give_hint(player);
    }
    if (command.kind == COMMAND_JUDGE && player->view.phase == PHASE_JUDGING) {
        judge_some(player, &(Budget){JUDGING_SLICE_EVENTS});
    } else if (command.kind == COMMAND_REPLAY &&
               command.index < player->view.challenge.trials.count) {
        watch_trial(player, command.index);
    } else if (command.kind != COMMAND_JUDGE && command.kind != COMMAND_REPLAY &&
               edit(player, command, &attempt)) {
        take_attempt(player, attempt);
    } else {
        return false;
    }
    return true;
}

static void refresh_steps(ChallengeState *challenge_state, const StepEditor *editor,
                          ChallengeView *view) {
    const Json *steps = editor->steps->children.items;
    for (uint32_t i = 0; i < view->attempt.step_count; i++) {
        const uint32_t step = view->attempt.steps[i];
        challenge_state->handler[i] = (StepView){steps[step].key, editor->kept[step]};
    }
    uint32_t offered = 0;
    for (uint32_t step = 0; step < editor->steps->children.count; step++) {
        if (!attempt_uses(&view->attempt, step)) {
            challenge_state->offered_steps[offered] = step;
            challenge_state->offered[offered++] = (StepView){steps[step].key, false};
        }
    }
    view->handler.items = challenge_state->handler;
    view->handler.count = view->attempt.step_count;
    view->offered.items = challenge_state->offered;
    view->offered.count = offered;
}

void challenge_state_refresh(Player *player) {
    const Challenge *challenge = player->page.challenge;
    ChallengeState *challenge_state = &player->challenge_state;
    const Judgement *judgement = &challenge_state->judgement;
    ChallengeView *view = &player->view.challenge;
    if (challenge->handler.steps) {
        refresh_steps(challenge_state, &challenge->handler, view);
    }
    for (uint32_t i = 0; i < challenge->goals.count; i++) {
        const GoalView untried = {challenge->goals.items[i].text, GOAL_UNTRIED, ""};
        challenge_state->goals[i] = judgement->done ? judgement->goals[i] : untried;
    }
    view->goals.items = challenge_state->goals;
    view->goals.count = challenge->goals.count;
    view->trials.items = judgement->trials.items;
    view->trials.count = judgement->trials.count;
    view->judged = judgement->progress;
    view->hint_button = view->hints.count < challenge->hints.count ? "Hint" : "Show the solution";
    if (judgement->done && judgement->passed) {
        view->hint_button = NULL;
    }
}
