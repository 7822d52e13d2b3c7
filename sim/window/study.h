/* The lesson that is open, and the learner's way through it. */
#pragma once

#include "gfx/textbox.h"
#include "scene/playhead.h"
#include "tutor/check.h"
#include "tutor/player.h"
#include "window/verb.h"

typedef struct App App;

/* It owns everything in it. Zeroed, no lesson is open. */
typedef struct {
    Player *player;
    const Lesson *lesson; /* NULL in a review, whose lessons are the course's */
    Lesson *owned;        /* the same, unless it is borrowed */
    Arena faults;         /* what the learner's own faults point to */
    TextBox number;
    Prose prose;   /* scratch */
    bool suspense; /* an attempt has been judged, and its replay has not ended */

    uint64_t stamp;    /* of the file, as last read */
    Text reload_error; /* what is wrong with its present content */
    bool disproved;    /* that content shows, but does not pass the check */
    Prover *prover;    /* while that content is being checked */
    bool resuming;     /* `bookmark` is to be sought, once the page is ready */
    Bookmark bookmark;
} Study;

/* Opens that page, from 0, of a usable lesson, which is borrowed. */
void study_open(App *app, const Lesson *lesson, uint32_t page);

/* The same with a player that the caller has made, and that becomes the study's. */
void study_begin(App *app, Player *player, const Lesson *lesson);
void study_close(App *app);

/* Loads the file and opens it where the learner left off; or shows its problems. */
void study_open_file(App *app, const char *path);

/* Takes over an edited copy of the open lesson, and stays at the same page and time. */
void study_replace(App *app, Lesson *lesson);

/* Reads the file again if it has changed. Returns whether it had. */
bool study_reload(App *app);

const PlayerView *study_view(const App *app);

/* Every command goes through here, so that the theatre keeps up with the player. */
bool study_do(App *app, Command command);

/* Whether typing goes into the answer to a number question. */
bool study_wants_number(const App *app);

/* Digits, or a backspace. */
void study_type(App *app, const char *typed);

void study_tick(App *app);
bool study_working(const App *app);

/* Finishes at once the preparing of the page. */
void study_settle(App *app);

bool study_act(App *app, Action action);
