/* The actions that move through time: play, step, jump, and run until a condition holds. */
#include <math.h>

#include "base/memory.h"
#include "window/common/style.h"
#include "window/playback/story_steps.h"
#include "window/session/session.h"
#include "window/session/stop_condition.h"

enum {
    JUMP_BUDGET_EVENTS = 30000, /* in one tick */
};

static const struct {
    EventFilterKind kind;
    const char *name;
    const char *key;
} JUMPS[] = {
    {FILTER_TIMER, "timer", "T"},           {FILTER_FAULT, "fault", "F"},
    {FILTER_REDELIVERY, "redelivery", "R"}, {FILTER_LOSS, "loss", "L"},
    {FILTER_DUPLICATE, "duplicate", "D"},
};

/* Returns whether there is anything ahead that the learner may see. */
static bool allow_forward(LessonSession *session) {
    session_do(session, (PlayerCommand){.kind = COMMAND_WATCH});
    const bool locked = session->playback.player_view->future_hidden &&
                        playhead_at_end(&session->playback.playhead);
    if (locked) {
        const PlayerView *view = session->playback.player_view;
        if (view->action.label && view->can_continue) {
            overlay_notice(session->overlay, "Press “%s” first.", view->action.label);
        } else if (view->can_continue) {
            overlay_notice(session->overlay, "Press “%s” to see the answer.", view->button);
        } else {
            overlay_notice(session->overlay, "Make your prediction first.");
        }
    }
    return !locked;
}

static void begin_jump(LessonSession *session, EventScan scan, const char *goal_name) {
    Playback *playback = &session->playback;
    if (!scan.backward && !allow_forward(session)) {
        return;
    }
    playhead_stop(&playback->playhead);
    scan.moment = world_events(playback_world(playback));
    playback->jump = (JumpSearch){true, scan, goal_name, playback->jump.arena};
}

static void search_jump_some(LessonSession *session) {
    Playback *playback = &session->playback;
    JumpSearch *jump = &playback->jump;
    if (!jump->active) {
        return;
    }
    const Track *range = playback_range(playback);
    const bool done = history_scan_some(range->history, &jump->scan, &(Budget){JUMP_BUDGET_EVENTS});
    const bool beyond = !jump->scan.backward && jump->scan.moment > range->end.moment;
    jump->active = !done && !beyond;
    if (jump->scan.found && !beyond) {
        playhead_seek_moment(&playback->playhead, playback->selection.run_index,
                             (PlayPosition){jump->scan.moment, jump->scan.at_us});
    } else if (!jump->active) {
        overlay_notice(session->overlay,
                       jump->scan.backward ? "There is no earlier %s." : "There is no later %s.",
                       jump->goal_name);
    }
}

void session_advance(LessonSession *session, double wall_s) {
    search_jump_some(session);
    playback_tick(&session->playback, wall_s);
}

void session_finish_seek(LessonSession *session) {
    Playback *playback = &session->playback;
    do {
        playhead_finish_move(&playback->playhead);
        session_advance(session, 0);
    } while (playback_busy(playback) && playback->playhead.motion != PLAY_STATE_PLAYING);
}

static void jump_to_landmark(LessonSession *session, EventFilterKind kind, bool backward) {
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        if (JUMPS[i].kind == kind) {
            begin_jump(session, (EventScan){.filter = {.kind = kind}, .backward = backward},
                       JUMPS[i].name);
        }
    }
}

static bool selection_landmark(Selection selection, EventFilter *filter) {
    const SelectionKind kind = selection.kind;
    *filter = (EventFilter){.kind = kind == SELECT_MESSAGE ? FILTER_MESSAGE
                                    : kind == SELECT_QUEUE ? FILTER_QUEUE
                                                           : FILTER_CLIENT,
                            .index = (uint32_t)selection.index};
    return kind == SELECT_MESSAGE || kind == SELECT_QUEUE || kind == SELECT_CLIENT;
}

static void follow_selection(LessonSession *session, bool backward) {
    EventScan scan = {.backward = backward};
    if (selection_landmark(session->playback.selection, &scan.filter)) {
        begin_jump(session, scan, "event for what you selected");
    } else {
        overlay_notice(session->overlay, "Select a message, a queue or a client first.");
    }
}

static void run_until(LessonSession *session) {
    Playback *playback = &session->playback;
    Problems problems = {0};
    StopCondition until;
    arena_free(&playback->jump.arena);
    if (!stop_condition_read(&playback->jump.arena, playback_scenario(playback),
                             overlay_answer(session->overlay), &until, &problems)) {
        overlay_show_error(session->overlay, problems_first(&problems));
    } else if (overlay_close(session->overlay), until.condition.count) {
        begin_jump(session, (EventScan){.condition = until.condition},
                   "moment at which that is true");
    } else if (allow_forward(session)) {
        playhead_seek_time(&playback->playhead, until.at_us);
    }
    problems_free(&problems);
}

static void ask_until(LessonSession *session) {
    const Scenario *scenario = playback_scenario(&session->playback);
    const char *queue = scenario->queues.count ? scenario->queues.items[0].queue : "NAME";
    overlay_prompt(session->overlay, "Run until",
                   "Type a time such as 30s, or compare a metric with =, <, <=, > or >=. "
                   "You can join several comparisons with \"and\".",
                   ui_format(session->ui, "queues.%s.unacked >= 1", queue),
                   action_of(ACTION_RUN_UNTIL, 0));
}

static void drag_time(LessonSession *session, Action action) {
    Playhead *playhead = &session->playback.playhead;
    const float share = ui_slider_fraction(session->ui);
    const TrackScale scale = track_scale(&session->playback);
    const Micros at_us = action.verb == ACTION_DRAG_TRACK
                             ? track_time_at(&scale, share)
                             : llround((double)share * (double)action.detail);
    if (at_us > playhead_now_us(playhead)) {
        session_do(session, (PlayerCommand){.kind = COMMAND_WATCH});
    }
    playhead_seek_time(playhead, at_us);
}

/* From between two steps, the previous step is the one that was reached last. */
static void go_to_next_step(LessonSession *session, int direction) {
    Playhead *playhead = &session->playback.playhead;
    if (direction > 0 && !allow_forward(session)) {
        return;
    }
    const Story *story = session->playback.story;
    const uint32_t reached = playhead_steps_reached(playhead);
    if (story && direction > 0 && reached < story->count) {
        playhead_seek_step(playhead, reached);
    } else if (story && direction < 0 && reached > 0) {
        const bool past = playhead_now_us(playhead) > story->steps[reached - 1].position.at_us;
        playhead_seek_step(playhead, reached - (past || reached == 1 ? 1 : 2));
    }
}

static void toggle_play(LessonSession *session) {
    Playhead *playhead = &session->playback.playhead;
    if (playhead->motion == PLAY_STATE_PLAYING) {
        playhead_pause(playhead);
    } else if (allow_forward(session)) {
        playhead_play(playhead);
    }
}

static void step_playhead(LessonSession *session, Action action) {
    Playhead *playhead = &session->playback.playhead;
    if (action.subject > 0 && !allow_forward(session)) {
        return;
    }
    if (action.verb == ACTION_STEP_FRAME) {
        playhead_step_frame(playhead, (int)action.subject);
    } else if (action.subject < 0) {
        playhead_step_back(playhead);
    } else {
        playhead_step(playhead);
    }
}

bool time_act(LessonSession *session, Action action) {
    Playback *playback = &session->playback;
    if (action.verb < ACTION_PLAY || action.verb > ACTION_RUN_UNTIL ||
        !playback->playhead.track_count || playback->player_view->finished) {
        return false;
    }
    playback->jump.active = false;
    switch (action.verb) {
    case ACTION_PLAY:
        toggle_play(session);
        break;
    case ACTION_STEP:
    case ACTION_STEP_FRAME:
        step_playhead(session, action);
        break;
    case ACTION_TO_START:
        playhead_seek_start(&playback->playhead);
        break;
    case ACTION_TO_END:
        allow_forward(session);
        playhead_seek_end(&playback->playhead);
        break;
    case ACTION_WATCH_AGAIN:
        if (allow_forward(session)) {
            playhead_watch_again(&playback->playhead);
        }
        break;
    case ACTION_SEEK_STEP:
        if (action.subject < story_steps_shown(playback)) {
            playhead_seek_step(&playback->playhead, (uint32_t)action.subject);
        }
        break;
    case ACTION_NEXT_STEP:
        go_to_next_step(session, (int)action.subject);
        break;
    case ACTION_DRAG_TRACK:
    case ACTION_DRAG_TIME:
        drag_time(session, action);
        break;
    case ACTION_SEEK_EVENT:
        playhead_seek_moment(&playback->playhead, playback->selection.run_index,
                             (PlayPosition){(EventNumber)action.subject, action.detail});
        break;
    case ACTION_SET_SPEED:
        playback->playhead.speed = SPEEDS[action.subject].speed;
        break;
    case ACTION_JUMP:
        jump_to_landmark(session, (EventFilterKind)action.subject, action.detail < 0);
        break;
    case ACTION_FOLLOW_SELECTION:
        follow_selection(session, action.subject < 0);
        break;
    case ACTION_ASK_UNTIL:
        ask_until(session);
        break;
    default:
        run_until(session);
    }
    return true;
}

void speed_menu(const Playback *playback, MenuItems *items) {
    for (int i = 0; i < SPEED_COUNT; i++) {
        const char *hint = SPEEDS[i].speed == GUIDED_SPEED ? "slow where it matters"
                           : SPEEDS[i].speed == 1          ? "real time"
                                                           : NULL;
        array_push(items, (MenuItem){SPEEDS[i].label, hint, action_of(ACTION_SET_SPEED, i),
                                     playback->playhead.speed == SPEEDS[i].speed});
    }
    menu_add(items, "Jump to…", NULL, action_of(ACTION_OPEN_MENU, MENU_JUMP));
}

void jump_menu(Ui *ui, MenuItems *items) {
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        menu_add(items, ui_format(ui, "Next %s", JUMPS[i].name), JUMPS[i].key,
                 action_with(ACTION_JUMP, JUMPS[i].kind, 1));
    }
    menu_add(items, "Run until…", "U", action_of(ACTION_ASK_UNTIL, 0));
    menu_add(items, "Forward by one frame", ".", action_of(ACTION_STEP_FRAME, 1));
    menu_add(items, "The end", "End", action_of(ACTION_TO_END, 0));
    menu_add(items, "Backward", NULL, (Action){0});
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        menu_add(items, ui_format(ui, "Previous %s", JUMPS[i].name),
                 ui_format(ui, "Shift %s", JUMPS[i].key),
                 action_with(ACTION_JUMP, JUMPS[i].kind, -1));
    }
    menu_add(items, "Back by one frame", ",", action_of(ACTION_STEP_FRAME, -1));
    menu_add(items, "The start", "Home", action_of(ACTION_TO_START, 0));
}
