/* Watching a run of real programs while it goes on. The user sees its present, or looks back. */
#pragma once

#include "history/live/live_source.h"
#include "tutor/runs/recording_file.h"
#include "window/session/session.h"

/* Zeroed, nothing is watched. It borrows everything. */
typedef struct {
    const LiveSource *source;
    LessonSession *session;
    RecordedRun recorded; /* without its scenario and its duration, which the source has */
    bool over;
    bool following; /* the playhead stays at the present */

    /* For drawing only as often as is needed. */
    EventNumber events_seen;
    Micros ticked_us;
} LiveWatch;

/* Opens the run in the session, which must be closed before the source's run is freed. */
LiveWatch live_watch_begin(LessonSession *session, const LiveSource *source, RecordedRun recorded);

/* Serves the programs for at most that long. Returns whether the picture is out of date. */
bool live_watch_work(LiveWatch *watch, Micros wait_us);

/* Brings the session up to date. Returns the time by which its playback must move on. */
double live_watch_tick(LiveWatch *watch, double wall_s);

/* Whether it follows the present, and nothing but the clock moves there. */
bool live_watch_is_still(const LiveWatch *watch);

/* The run so far, to be saved. */
RecordedRun live_watch_recording(const LiveWatch *watch);

/* live_actions.c. Returns whether the action was one of its own, or one of the session's. */
bool live_act(LiveWatch *watch, Action action);

/* live_panel.c */
void live_bar_draw(Ui *ui, const LiveWatch *watch, Rect row);
void live_panel_draw(Ui *ui, const LiveWatch *watch, Rect rect);

/* What a client passes to its library. It lasts until the next frame begins. */
const char *live_address_text(Ui *ui, const LiveWatch *watch);
