/* The inside of a Player, which its files share: player.c turns the pages, answering.c runs a
 * question, mending.c a challenge, and experiment.c the learner's own faults. */
#pragma once

#include "base/random.h"
#include "tutor/player.h"

typedef struct {
    OptionView options[MOST_OPTIONS];
    uint32_t order[MOST_OPTIONS]; /* for each as shown, its position in the file */
} Answering;

typedef struct {
    Judgement judgement;
    StepView handler[MOST_STEPS];
    StepView offered[MOST_STEPS];
    uint32_t offered_steps[MOST_STEPS];
    GoalView goals[MOST_GOALS];
    bool solution_shown;
    bool recorded;
    bool refused; /* the attempt cannot be run, so the runs are those of an earlier one */
} Mending;

struct Player {
    PlayerView view;
    Progress *progress;
    Dice dice;
    ARRAY(Showing) route;    /* the pages that can be opened */
    ARRAY(PageState) states; /* one for each */
    bool was_finished;       /* the lesson, before this player opened it */
    const Plot *lent_plot;   /* see player_show_plot */

    /* Of the open page. */
    Page page; /* as shown */
    Setup *setup;
    PageEnd ending;
    Run detour; /* a fork or a replayed trial, shown in place of the page's run; or zeroed */
    Faults experiments;
    Plot plot;
    ARRAY(Markup) feedback;
    Answering answering;
    Mending mending;
    Arena arena;
};

/* Makes the setup the player's, in place of the last, and shows its runs. */
void player_adopt(Player *player, Setup *setup);

/* Shows that run, whose history becomes the player's; or, given a zeroed one, the page's own. */
void player_detour(Player *player, Run run);

/* Puts the page's result on record. `entry` need not name the page. */
void player_record(Player *player, Entry entry);

/* The markup as plain text, in the page's arena. */
const char *player_plain(Player *player, Markup markup);

void answering_begin(Player *player);
bool answering_do(Player *player, Command command);
bool answering_complete(const Player *player);

/* Marks the answer that has been given, or else the right one. */
void answering_reveal(Player *player);

/* Marks the answer, and returns what is to be recorded. */
Entry answering_mark(Player *player);

void mending_begin(Player *player);
bool mending_do(Player *player, Command command);
void mending_submit(Player *player);

/* Takes the solution, and judges it at once. */
void mending_reveal(Player *player);

/* After a judged run has been watched. */
void mending_rest(Player *player);
void mending_refresh(Player *player);

bool experiment_do(Player *player, Command command);
