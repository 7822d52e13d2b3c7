/* A page that the learner comes back to shows their answer and its explanation again. */
#include "tutor/player/player_state.h"

void saved_answer_keep(Player *player) {
    const PlayerView *view = &player->view;
    if (view->phase != PHASE_DONE || !(player->page.question || player->page.challenge)) {
        return;
    }
    SavedAnswer *saved = &player->answers.items[view->page_index];
    *saved = (SavedAnswer){true, .has_number = view->question.has_number,
                           .number = view->question.number, .attempt = view->challenge.attempt};
    for (uint32_t i = 0; i < view->question.options.count; i++) {
        saved->chosen[i] = view->question.options.items[i].chosen;
    }
}

void saved_answer_restore(Player *player) {
    PlayerView *view = &player->view;
    const SavedAnswer *saved = &player->answers.items[view->page_index];
    if (saved->done && view->phase == PHASE_ASKING) {
        for (uint32_t i = 0; i < view->question.options.count; i++) {
            player->question_state.options[i].chosen = saved->chosen[i];
        }
        view->question.has_number = saved->has_number;
        view->question.number = saved->number;
        view->phase = PHASE_DONE;
        question_state_reveal(player);
    } else if (saved->done && view->phase == PHASE_EDITING) {
        player->challenge_state.recorded = true;
        challenge_state_reveal(player, saved->attempt);
    }
}
