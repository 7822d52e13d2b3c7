/* What the user does to a run that is still going on. */
#include "platform/clipboard.h"
#include "scenario/recording/recording.h"
#include "window/common/style.h"
#include "window/live/live_watch.h"
#include "window/session/actions.h"

static void go_to_present(LiveWatch *watch) {
    Playback *playback = &watch->session->playback;
    playback->jump.active = false;
    playhead_pause(&playback->playhead);
    watch->following = true;
}

static void skip_ahead(LiveWatch *watch) {
    const LiveRun *run = watch->source->run;
    const Micros from_us = live_run_now_us(run);
    Overlay *overlay = watch->session->overlay;
    if (watch->over || live_run_next_us(run) == NEVER) {
        overlay_notice(overlay, "No timer is running, so there is nothing to skip.");
        return;
    }
    live_source_skip_ahead(watch->source);
    overlay_notice(overlay, "You skipped %s.",
                   rounded_time_text(overlay->ui, live_run_now_us(run) - from_us));
    go_to_present(watch);
}

static void save_recording(const LiveWatch *watch) {
    Overlay *overlay = watch->session->overlay;
    const char *path = overlay_path_to_save(overlay);
    const RecordedRun recorded = live_watch_recording(watch);
    Problems problems = {0};
    const bool chosen =
        path && recording_can_be_saved(path, &problems) && overlay_may_replace(overlay, path);
    if (chosen && recording_save(path, &recorded, &problems)) {
        overlay_close(overlay);
        if (recorded.scenario->inputs->inputs.count > MAX_RECORDED_INPUTS) {
            overlay_notice(overlay, "The recording is in %s. It has only the first %s frames.",
                           path, count_text(overlay->ui, MAX_RECORDED_INPUTS));
        } else {
            overlay_notice(overlay, "The recording is in %s.", path);
        }
    } else if (problems.errors) {
        overlay_show_error(overlay, sentence_text(overlay->ui, problems_first(&problems)));
    }
    problems_free(&problems);
}

/* A real program cannot go back in time, so a fault always happens at the present. */
static bool act_on_session(LiveWatch *watch, Action action) {
    LessonSession *session = watch->session;
    if (inject_fault_act(session, NULL, action)) {
        go_to_present(watch);
        return true;
    }
    if (!time_act(session, action)) {
        return view_act(session, action);
    }
    watch->following &= action.verb == ACTION_ASK_UNTIL;
    return true;
}

bool live_act(LiveWatch *watch, Action action) {
    Overlay *overlay = watch->session->overlay;
    if (action.verb == ACTION_GO_ON) {
        action.verb = watch->following ? ACTION_SKIP_AHEAD : ACTION_TO_END;
    }
    switch (action.verb) {
    case ACTION_TO_END:
        go_to_present(watch);
        break;
    case ACTION_SKIP_AHEAD:
        skip_ahead(watch);
        break;
    case ACTION_END_LIVE_RUN:
        if (!watch->over) {
            watch->source->end(watch->source->context);
        }
        break;
    case ACTION_COPY_ADDRESS:
        clipboard_write(live_address_text(overlay->ui, watch));
        overlay_notice(overlay, "The address is copied.");
        break;
    case ACTION_ASK_RECORDING_PATH:
        overlay_prompt_path(
            overlay, FILE_TO_SAVE, "Save a recording",
            "acklab can open it later, with no program. It holds the headers of the "
            "messages, and their bodies if they are short.",
            "recording.json", action_of(ACTION_SAVE_RECORDING, 0));
        break;
    case ACTION_SAVE_RECORDING:
        save_recording(watch);
        break;
    default:
        return act_on_session(watch, action);
    }
    return true;
}
