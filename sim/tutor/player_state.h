/* The inside of a Player, which its files share: player.c turns the pages, preparing.c makes
 * their runs ready, answering.c runs a question, mending.c a challenge, and experiment.c the
 * learner's own faults. */
#pragma once

#include "base/random.h"
#include "tutor/player.h"

typedef struct {
    OptionView options[MOST_OPTIONS];
    uint32_t order[MOST_OPTIONS]; /* for each as shown, its position in the file */

    /* In plain text, with the numbers that they quote as the page opens. In the page's arena. */
    const char *asked;
    const char *offered[MOST_OPTIONS];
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

/* Where the learner was in a lesson that has been reloaded. */
typedef struct {
    bool wanted;
    Phase phase;
    QuestionView question; /* its options are those of `answering` */
    Answering answering;
    Micros now_us;
    bool restored; /* the phase, and not yet the time */
} Resumption;

/* The work of PHASE_PREPARING. It owns its setup. */
typedef struct {
    Setup *setup; /* NULL once it has become the player's */
    bool rehearsed;
    bool revealing; /* the attempt is the solution, and is to be judged unseen */
} Preparing;

struct Player {
    PlayerView view;
    Progress *progress;
    Dice dice;
    ARRAY(Showing) route;    /* the pages that can be opened */
    ARRAY(PageState) states; /* one for each */
    bool was_finished;       /* the lesson, before this player opened it */
    const Plot *lent_plot;   /* see player_show_plot */

    /* Of the open page. */
    Page page;    /* as shown */
    Setup *setup; /* NULL until the page has first been prepared */
    Preparing preparing;
    Resumption resumption;
    Run detour; /* a fork or a replayed trial, shown in place of the page's run; or zeroed */
    Faults experiments;
    Plotting plotting;
    ARRAY(Markup) feedback;
    Answering answering;
    Mending mending;
    Arena arena;
};

/* Begins on a setup of the open page, and takes it over. Any other that is under way is given up.
 */
void preparing_begin(Player *player, Setup *setup);

/* One slice. Once the setup is ready, the phase is the page's own. */
void preparing_run_some(Player *player, Budget *budget);
void preparing_free(Player *player);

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

/* Takes over the setup of the attempt, once that is ready. */
void mending_adopt(Player *player, Setup *setup);

/* Takes the solution. It is judged while preparing, by the second, which ends that phase. */
void mending_reveal(Player *player);
void mending_reveal_some(Player *player, Budget *budget);

/* After a judged run has been watched. */
void mending_rest(Player *player);
void mending_refresh(Player *player);

bool experiment_do(Player *player, Command command);
