/* Takes a learner through a lesson. It has no window: a front end reads the view, and sends
 * commands. A page's start is always rebuilt from the file.
 *
 * The front end moves each run's History itself. When the phase becomes PHASE_WATCHING it plays
 * them to their `end` or to the story's key moment, and then sends COMMAND_WATCHED. */
#pragma once

#include "tutor/lesson/page_client.h"
#include "tutor/player/challenge_judge.h"
#include "tutor/progress/review.h"
#include "tutor/story/story.h"

typedef enum {
    PHASE_READY,    /* a page that runs, and has not been started */
    PHASE_ASKING,   /* the question is open */
    PHASE_EDITING,  /* the challenge is not solved yet */
    PHASE_JUDGING,  /* send COMMAND_JUDGE until this passes */
    PHASE_WATCHING, /* send COMMAND_WATCHED at the end */
    PHASE_DONE,     /* answers are marked; the page's `after` shows */
    PHASE_BROKEN,   /* the page cannot be run: see `problems`. There are no runs */
    /* A long run is being replayed up to the page, or with another attempt: send COMMAND_PREPARE
     * until this passes. There are no runs, or else those of the last attempt. */
    PHASE_PREPARING,
} PlayerPhase;

typedef struct {
    Markup text;
    StageTarget part; /* of a click question */
    bool chosen;
    bool right; /* false for all until the phase is PHASE_DONE */
} OptionView;

typedef struct {
    SLICE(OptionView) options; /* as shown; none for a number question */
    bool has_number;
    double number;
    bool right;          /* once the phase is PHASE_DONE, as is the next */
    double right_number; /* what the run gave, for a number question */
} QuestionView;

typedef struct {
    const char *label;
    bool kept; /* cannot be removed */
} StepView;

/* The labels of a setting's choices are the keys of the page's challenge->settings[i].choices. */
typedef struct {
    Attempt attempt; /* `choices` tells how each setting stands */
    SLICE(StepView) handler;
    SLICE(StepView) offered;
    SLICE(GoalView) goals;
    bool searches;           /* some goal must hold under every fault */
    double judged;           /* from 0 to 1, while judging */
    SLICE(TrialView) trials; /* by moment; none before judging, or if it fails without a fault */
    uint32_t replayed;       /* the trial that the run shows, or NO_INDEX */
    SLICE(Markup) hints;     /* those given so far */
    const char *hint_button; /* "Hint", then "Show the solution"; NULL once solved */
} ChallengeView;

/* The button of a page's `action`. It sends COMMAND_CONTINUE, so `can_continue` says whether it
 * can be pressed yet. */
typedef struct {
    const char *label; /* NULL unless the page is waiting for it */
    PagePart part;
} ActionView;

typedef struct {
    const Lesson *lesson;
    const Page *page;
    SLICE(PageState) page_states; /* one for each page that COMMAND_OPEN_PAGE can open */
    uint32_t page_index;
    Version version; /* as picked; a page may set another for its own run */
    ClientNotes client_notes;
    PlayerPhase phase;
    bool reviewing; /* the pages are questions from several lessons */
    bool finished;  /* the learner has gone on from the last page */
    bool can_continue;
    const char *button; /* the label of COMMAND_CONTINUE */

    SLICE(PageRun) runs; /* one, or two to compare on one clock */
    uint32_t generation; /* rises whenever a run is replaced */
    bool future_hidden;  /* nothing after a run's `start` may be shown */
    bool on_call;        /* show only the management UI's numbers, its consumers and worker logs */
    bool can_fork;
    const Plot *plot; /* of the page's sweep, once it gives no answer away; or NULL */
    /* While runs[0] is the learner's experiment, this is the page's own run. Otherwise NULL. */
    const PageRun *original;
    StageTargets spotlight; /* in the first run's scenario */
    ActionView action;

    /* Of the runs that are shown. NULL while there are none, while it is pending, and while it
     * would give an answer away. It is valid for as long as `generation` stays the same. */
    const Story *story;
    bool story_pending; /* the run is long: send COMMAND_PREPARE until this passes */

    QuestionView question;    /* if the page has one */
    ChallengeView challenge;  /* likewise */
    SLICE(Markup) feedback;   /* on the marked answer, or on the judged attempt */
    double prepared;          /* from 0 to 1, by estimate, while preparing */
    const Problems *problems; /* of a broken page */
} PlayerView;

typedef enum {
    COMMAND_CONTINUE, /* the main button */
    COMMAND_GO_BACK,
    COMMAND_OPEN_PAGE,   /* `index`, from 0. Opening the open page again forgets its answer */
    COMMAND_SET_VERSION, /* `index` is one of the lesson's Versions */
    COMMAND_SET_CLIENT,  /* `client` is the learner's. A page that it changes starts again */
    COMMAND_WATCH,       /* the learner plays or steps forward by themselves: leaves PHASE_READY */
    COMMAND_WATCHED,     /* takes the histories to their end, unless it has `stay` */
    COMMAND_PREPARE,     /* one slice, of a few milliseconds */
    COMMAND_REVEAL,      /* straight to PHASE_DONE, with the right answer if none is given; records
                            nothing */

    COMMAND_CHOOSE,       /* option `index`, as shown; where several may be chosen, it toggles */
    COMMAND_ENTER_NUMBER, /* `number`; NAN takes it back */

    COMMAND_SET,      /* setting `index` to its choice `to` */
    COMMAND_ADD_STEP, /* offered step `index` at position `to`, or at the end if that is too high */
    COMMAND_REMOVE_STEP, /* handler step `index` */
    COMMAND_MOVE_STEP,   /* handler step `index`, so that it ends up at position `to` */
    COMMAND_HINT,        /* the next; after the last, the solution */
    COMMAND_JUDGE,       /* one slice, of a few milliseconds */
    COMMAND_REPLAY,      /* trial `index` */

    /* `fault`, whose trigger is ignored, strikes at the run's present moment. `at_us` is the front
     * end's clock, which may be past that moment's event. The new run stands at the same moment,
     * or on its way there if that is far. It ends with the scenario or a while after the fault, and
     * never counts toward an answer. Its `json` has the fault too; a `send` only if the fault has
     * an `origin`. What the fault points to is borrowed. */
    COMMAND_FORK,
    COMMAND_DROP_FORK,
} PlayerCommandKind;

typedef struct {
    PlayerCommandKind kind;
    uint32_t index;
    uint32_t to;
    double number;
    const Fault *fault; /* copied */
    Micros at_us;
    bool stay;
    const ClientFile *client;
} PlayerCommand;

typedef struct Player Player;

/* Opens that page, from 0, of a usable lesson; a drill's case comes after its pages.
 * `lesson` and `progress` are borrowed; `seed`
 * shuffles the options. The caller owns the result. */
Player *player_new(const Lesson *lesson, Progress *progress, uint32_t page, uint64_t seed);
void player_free(Player *player);

/* Asks the first questions of a review that has some due, with other numbers where they vary. Their
 * lessons are borrowed, and the review need not last. */
Player *player_for_review(const Review *review, Progress *progress, uint64_t seed);

/* Shows the scenario of a LiveRun, and obeys no command. Both arguments are borrowed. The second
 * function moves the end of the run to the present. */
Player *player_for_live_run(const char *title, const Scenario *scenario);
void player_follow_live_run(Player *player, Micros now_us, bool goes_on);

/* Goes on in a usable, edited copy of the lesson, at the same page and time, or on its way there if
 * that is far. The old one may then be freed. Not for a review. */
void player_reload(Player *player, const Lesson *lesson);

/* Shows that plot, which is borrowed, on pages that have none of their own; NULL for none. */
void player_show_plot(Player *player, const Plot *plot);

/* The player's. Everything in it is valid until the next command, and a History for as long as
 * `generation` stays the same. */
const PlayerView *player_view(const Player *player);

/* Returns false, and changes nothing, if the command makes no sense now. */
bool player_do(Player *player, PlayerCommand command);

/* For a front end that can wait: sends COMMAND_PREPARE for as long as it is needed. */
void player_finish_preparing(Player *player);

/* A number as a learner types it: "12", "1,200", "-0.5", with spaces around. Otherwise NAN. */
double number_from_text(const char *text);

/* Any text of the present page. Its metrics are as the runs now stand; in `after`, `takeaway` and
 * feedback, as they end. */
void player_prose(const Player *player, Markup markup, Prose *out);
