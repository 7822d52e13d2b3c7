/* How the runs of the open page are being watched: the playhead, the selection, and everything
 * that is computed for drawing. The stage, the panels and the inspector read only this. */
#pragma once

#include "tutor/player/player.h"
#include "window/playback/event_log.h"
#include "window/playback/handler_code.h"
#include "window/playback/inspected_event.h"
#include "window/playback/run_summary.h"
#include "window/playback/stage_scene.h"
#include "window/playback/timeline.h"

typedef enum {
    VIEW_STAGE,
    VIEW_PLOT,
    VIEW_ON_CALL,
} MainView;

/* The tabs of the panel below the stage. */
typedef enum {
    PANEL_TAB_NONE,
    PANEL_TAB_CODE,
    PANEL_TAB_EVENTS,
    PANEL_TAB_SEQUENCE,
    PANEL_TAB_CHART,
    PANEL_TAB_TIME,
    PANEL_TAB_LOGS,
    PANEL_TAB_FAULTS,
    PANEL_TAB_COUNT,
} PanelTab;

typedef enum {
    TAB_PANEL_USUAL,
    TAB_PANEL_LARGE, /* in place of the stage */
    TAB_PANEL_CLOSED,
} TabPanelSize;

/* On a phone, the page's text and the runs share the height. */
typedef enum {
    TEXT_PANEL_SMALL = -1,
    TEXT_PANEL_USUAL,
    TEXT_PANEL_LARGE,
} TextPanelSize;

typedef enum {
    PLAYBACK_LESSON,
    PLAYBACK_PREVIEW, /* of the scenario that the editor has open */
    PLAYBACK_TRYOUT,  /* of the editor's lesson, as a learner would see it */
    PLAYBACK_LIVE,    /* of real programs, while they run */
} PlaybackPurpose;

typedef struct {
    const char *label;
    double speed;
} SpeedChoice;

enum {
    SPEED_COUNT = 8
};

extern const SpeedChoice SPEEDS[SPEED_COUNT];

/* A search through the run for the moment to jump to. */
typedef struct {
    bool active;
    EventScan scan;
    const char *goal_name; /* such as "redelivery" */
    Arena arena;           /* holds the scan's condition */
} JumpSearch;

/* Zeroed, it is empty and ready for use. It owns everything but the player's view and the
 * histories. */
typedef struct {
    PlaybackPurpose purpose;
    const PlayerView *player_view; /* NULL while no lesson is open */
    uint32_t generation;           /* of the player's runs */
    bool verdict_hidden;           /* an attempt has been judged, and its replay has not ended */
    Playhead playhead;
    JumpSearch jump;
    const Story *story; /* the one that the playhead follows; NULL while the player shows none */
    bool wants_key;     /* it goes to the key moment as soon as the story is known */

    /* What the user has chosen to see. */
    Selection selection;
    StageTarget pointed; /* by the words of the page that the pointer or the focus is on */
    uint32_t pointed_run;
    MainView main_view;
    bool plot_seen;      /* the page's plot has appeared, so it does not take over the view again */
    PanelTab chosen_tab; /* PANEL_TAB_NONE until the user chooses one on this page */
    TabPanelSize tab_size;
    TextPanelSize text_size;
    int zoom_steps;
    uint32_t steps_seen;   /* of the story: the most that the playhead has reached */
    const Course *bundled; /* borrowed: the lessons that a diagnosis names; NULL until needed */

    /* What takes long to compute. Each tick does a part of it. */
    bool charts_filled;
    bool catching_up; /* the summary, the inspected event or the rates are not up to date */
    RunSummary summary;
    InspectedEvent inspected;
    Timeline timelines[MAX_TRACKS];

    /* What is computed just before a frame is drawn. */
    float needed_height; /* of a stage; see layout_needed_height */

    StageScene scenes[MAX_TRACKS];
    EventLog event_log;
    HandlerCode code;
    ARRAY(QueueRates) rates; /* one for each queue; empty if they are not wanted or not ready */
} Playback;

/* Follows the player after a command. */
void playback_sync(Playback *playback, const PlayerView *view);

/* Frees everything, and keeps only the purpose and the speed. */
void playback_clear(Playback *playback);

void playback_tick(Playback *playback, double wall_s);
void playback_update_rates(Playback *playback);
bool playback_seeking(const Playback *playback);

/* Whether ticks have work to do, even if no time passes. */
bool playback_working(const Playback *playback);

/* Whether it is working or playing. */
bool playback_busy(const Playback *playback);

/* Whether the page has that tab; and the one that is open, or PANEL_TAB_NONE if it has none. */
bool playback_offers_tab(const Playback *playback, PanelTab tab);
PanelTab playback_tab(const Playback *playback);

/* What a chart may show of that run. It ends at the present while the learner is still watching
 * for an answer. */
Track playback_visible_range(const Playback *playback, uint32_t run_index);

/* The run that the selection is in. It is the one that the panels show. */
const Track *playback_range(const Playback *playback);
const World *playback_world(const Playback *playback);
const Scenario *playback_scenario(const Playback *playback);

/* Pauses, and returns the position in that run. */
PlayPosition playback_stop(Playback *playback);

/* The callout that is on the stage now; NULL if there is none. */
const Callout *playback_callout(const Playback *playback);

/* Pauses at the story's key moment, or at the end if playback does not hold one. */
void playback_show_key(Playback *playback);

/* Whether playback has come to rest at the key moment or at the end. */
bool playback_watched(const Playback *playback);

/* Why a run cannot go on from the present; NULL if all can. */
const char *playback_limit(const Playback *playback);
