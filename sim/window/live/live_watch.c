#include "window/live/live_watch.h"

#include "base/min_max.h"

/* A message begins to move shortly before its event, so the stage stays this far behind. */
#define DELAY_US (350 * MILLISECOND)

#define MOTION_US SECOND /* after an event, something may still move for this long */
#define CLOCK_REDRAW_US (200 * MILLISECOND)

/* Nobody knows yet how many clients and queues there will be. */
#define STAGE_HEIGHT 530.0F

LiveWatch live_watch_begin(LessonSession *session, const LiveSource *source, RecordedRun recorded) {
    session->playback.purpose = PLAYBACK_LIVE;
    session_begin(session, player_for_live_run(recorded.title, live_run_scenario(source->run)),
                  NULL);
    session->live = source;
    session->playback.needed_height = STAGE_HEIGHT;
    return (LiveWatch){source, session, recorded, .following = true};
}

bool live_watch_work(LiveWatch *watch, Micros wait_us) {
    const LiveRun *run = watch->source->run;
    watch->over = !watch->source->work(watch->source->context, wait_us);
    return watch->over || watch->events_seen != world_events(live_run_world(run)) ||
           live_run_now_us(run) - watch->ticked_us >= CLOCK_REDRAW_US;
}

double live_watch_tick(LiveWatch *watch, double wall_s) {
    LessonSession *session = watch->session;
    Playhead *playhead = &session->playback.playhead;
    watch->ticked_us = live_run_now_us(watch->source->run);
    watch->events_seen = world_events(live_run_world(watch->source->run));
    player_follow_live_run(session->player, watch->ticked_us, !watch->over);
    playback_sync(&session->playback, player_view(session->player));
    const Micros behind_us = watch->ticked_us - playhead_now_us(playhead);
    watch->following |= playhead->motion == PLAY_STATE_PLAYING && playhead->speed >= 1 &&
                        (double)behind_us <= (double)DELAY_US * playhead->speed;
    if (!watch->following) {
        return wall_s;
    }
    playhead->speed = 1;
    if (watch->over) {
        watch->following = false;
        playhead_seek_end(playhead);
        return 0;
    }
    playhead->motion = PLAY_STATE_PLAYING;
    return (double)MAX(behind_us - DELAY_US, 0) / (double)SECOND;
}

bool live_watch_is_still(const LiveWatch *watch) {
    const World *world = live_run_world(watch->source->run);
    return watch->following &&
           live_run_now_us(watch->source->run) > world_now_us(world) + MOTION_US;
}

RecordedRun live_watch_recording(const LiveWatch *watch) {
    RecordedRun recorded = watch->recorded;
    recorded.scenario = live_run_scenario(watch->source->run);
    recorded.duration_us = MAX(live_run_now_us(watch->source->run), MILLISECOND);
    return recorded;
}
