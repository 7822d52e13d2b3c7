/* How the open page's runs are being watched: the playhead, what is selected, and what has been
 * worked out for drawing. */
#pragma once

#include "scene/chips.h"
#include "scene/playhead.h"
#include "tutor/code.h"
#include "tutor/player.h"
#include "window/digest.h"
#include "window/dossier.h"
#include "window/journal.h"
#include "window/selection.h"

typedef struct App App;

typedef enum {
    VIEW_STAGE,
    VIEW_SEQUENCE,
    VIEW_PLOT,
    VIEW_ON_CALL,
} StageView;

typedef enum {
    LOG_EVENTS,
    LOG_WORKERS,
} LogTab;

/* A layout, and what it was computed for. */
typedef struct {
    Layout layout;
    Point room;
    float zoom;
    uint32_t queue_count;
} Staging;

/* A search through the run for where to go next. */
typedef struct {
    bool active;
    Scan scan;
    const char *sought; /* "redelivery" */
    Arena arena;        /* the scan's condition */
} Quest;

/* Zeroed, it is empty and ready for use. It owns everything but the histories. */
typedef struct {
    Playhead playhead;
    uint32_t generation; /* of the player's runs */
    bool loaded;
    bool surveyed; /* the charts have been filled to the end */
    bool behind;   /* the digest, the dossier or the rates are wanted, and not up to date */
    Quest quest;

    Selection selection;
    StageView view;
    bool plotted; /* the page's plot has appeared, and been shown */
    LogTab log_tab;
    int zoom_steps;
    bool folded; /* the code and the log are put away, for a larger stage */

    Staging stagings[MOST_REELS];
    float needed_height; /* of a stage; see layout_needed_height */
    Point upright_room;  /* see upright_least_room */
    Journal journal;
    Digest digest;
    Dossier dossier;
    Chips chips;
    Chips next_chips;
    Code code;
    const Instance *coded; /* what `code` shows */
    const Language *coded_in;
} Theatre;

/* Follows the player after a command. */
void theatre_sync(Theatre *theatre, const PlayerView *view);

/* Forgets the runs, and keeps the learner's speed. */
void theatre_clear(Theatre *theatre);

void theatre_tick(App *app, double wall_s);
bool theatre_seeking(const Theatre *theatre);

/* Whether it has work to do, however little time passes; and whether that, or it is playing. */
bool theatre_working(const Theatre *theatre);
bool theatre_busy(const Theatre *theatre);

/* Finishes at once whatever is being worked out, and any step or seek. */
void theatre_settle(App *app);

/* The reel that the selection is in, and so the one that the panels show. */
const Reel *theatre_reel(const Theatre *theatre);
const World *theatre_world(const Theatre *theatre);

/* Pauses, and tells where that reel stands. */
Cue theatre_stop(Theatre *theatre);

/* Why a run cannot go on from the present; NULL if all can. */
const char *theatre_limit(const Theatre *theatre);

const Layout *theatre_layout(Theatre *theatre, uint32_t reel, Point room, bool upright);
