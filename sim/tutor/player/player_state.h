/* The inside of a Player, which its files share: player.c turns the pages, page_loading.c makes
 * their runs ready, question_state.c runs a question, challenge_state.c a challenge, and
 * learner_faults.c the learner's own faults. */
#pragma once

#include "base/random.h"
#include "tutor/player/player.h"
#include "tutor/story/story_search.h"

typedef struct {
    OptionView options[MAX_OPTIONS];
    uint32_t order[MAX_OPTIONS]; /* for each as shown, its position in the file */

    /* In plain text, with the numbers that they quote as the page opens. In the page's arena. */
    const char *asked;
    const char *offered[MAX_OPTIONS];
} QuestionState;

typedef struct {
    Judgement judgement;
    StepView handler[MAX_CHALLENGE_STEPS];
    StepView offered[MAX_CHALLENGE_STEPS];
    uint32_t offered_steps[MAX_CHALLENGE_STEPS];
    GoalView goals[MAX_GOALS];
    bool solution_shown;
    bool recorded;
    bool refused; /* the attempt cannot be run, so the runs are those of an earlier one */
} ChallengeState;

/* Where the learner was in a lesson that has been reloaded. */
typedef struct {
    bool wanted;
    PlayerPhase phase;
    QuestionView question; /* its options are those of `question_state` */
    QuestionState question_state;
    Micros now_us;
    bool restored; /* the phase, and not yet the time */
} ResumePoint;

/* What the learner did on a page that is done, for when they come back to it. */
typedef struct {
    bool done;
    bool chosen[MAX_OPTIONS]; /* as shown */
    bool has_number;
    double number;
    Attempt attempt;
} SavedAnswer;

/* The work of PHASE_PREPARING. It owns its setup. */
typedef struct {
    PreparedPage *setup; /* NULL once it has become the player's */
    bool warmed_up;
    bool revealing; /* the attempt is the solution, and is to be judged unseen */
} PageLoading;

struct Player {
    PlayerView view;
    bool live; /* see player_for_live_run; it has only `page` and `side_run` */
    Progress *progress;
    Rng rng;
    const char *client;         /* the learner's, or NULL */
    ARRAY(PageVariant) route;   /* the pages that can be opened */
    ARRAY(PageState) states;    /* one for each */
    ARRAY(SavedAnswer) answers; /* likewise */
    bool was_finished;          /* the lesson, before this player opened it */
    const Plot *borrowed_plot;  /* see player_show_plot */

    /* Of the open page. */
    Page page;           /* as shown */
    PreparedPage *setup; /* NULL until the page has first been prepared */
    PageLoading page_loading;
    ResumePoint resume_point;
    PageRun side_run; /* a fork or a replayed trial, shown in place of the page's run; or zeroed */
    Faults experiments;
    EventNumber fork_moment; /* where the latest of them was made; its story begins there */
    Micros fork_us;
    StorySearch *story; /* of the runs that are shown; NULL until it is needed */
    PlotBuilder plot_builder;
    ARRAY(Markup) feedback;
    QuestionState question_state;
    ChallengeState challenge_state;
    Arena arena;
};

/* Begins on a setup of the open page, and takes it over. Any other that is under way is given up.
 */
void page_loading_begin(Player *player, PreparedPage *setup);

/* One slice. Once the setup is ready, the phase is the page's own. */
void page_loading_run_some(Player *player, Budget *budget);
void page_loading_free(Player *player);

/* Makes the setup the player's, in place of the last, and shows its runs. */
void player_take_page(Player *player, PreparedPage *setup);

/* Shows that run, whose history becomes the player's; or, given a zeroed one, the page's own. */
void player_show_side_run(Player *player, PageRun run);

/* Works on the story of the runs that are shown. */
void player_find_story_some(Player *player, Budget *budget);

/* Keeps the answer of the open page if that is done; and gives it back once the page is ready. */
void saved_answer_keep(Player *player);
void saved_answer_restore(Player *player);

/* Puts the page's result on record. `entry` need not name the page. */
void player_record(Player *player, ProgressEntry entry);

/* The markup as plain text, in the page's arena. */
const char *player_plain(Player *player, Markup markup);

void question_state_begin(Player *player);
bool question_state_handle(Player *player, PlayerCommand command);
bool question_state_complete(const Player *player);

/* Marks the answer that has been given, or else the right one. */
void question_state_reveal(Player *player);

/* Marks the answer, and returns what is to be recorded. */
ProgressEntry question_state_mark(Player *player);

void challenge_state_begin(Player *player);
bool challenge_state_handle(Player *player, PlayerCommand command);
void challenge_state_submit(Player *player);

/* Takes over the setup of the attempt, once that is ready. */
void challenge_state_take_page(Player *player, PreparedPage *setup);

/* Takes an attempt that wins. It is judged while preparing, by the second, which ends that phase.
 */
void challenge_state_reveal(Player *player, Attempt attempt);
void challenge_state_reveal_some(Player *player, Budget *budget);

/* After a judged run has been watched. */
void challenge_state_after_watching(Player *player);
void challenge_state_refresh(Player *player);

bool learner_fault_handle(Player *player, PlayerCommand command);
