#include "window/playback.h"

#include <math.h>

#include "base/memory.h"
#include "window/until.h"

enum {
    QUEST_BUDGET = 30000, /* events a frame */
};

const Speed SPEEDS[SPEED_COUNT] = {
    {"Guided", GUIDED}, {"0.001×", 0.001}, {"0.01×", 0.01}, {"0.25×", 0.25},
    {"1×", 1},          {"4×", 4},         {"60×", 60},     {"600×", 600},
};

static const struct {
    LandmarkKind kind;
    const char *name;
    const char *key;
} JUMPS[] = {
    {LANDMARK_TIMER, "timer", "T"},           {LANDMARK_FAULT, "fault", "F"},
    {LANDMARK_REDELIVERY, "redelivery", "R"}, {LANDMARK_LOSS, "loss", "L"},
    {LANDMARK_DUPLICATE, "duplicate", "D"},
};

/* Returns whether there is anything ahead that the learner may see. */
static bool unlock_future(App *app) {
    study_do(app, (Command){.kind = DO_WATCH});
    const bool locked = study_view(app)->future_hidden && playhead_at_end(&app->theatre.playhead);
    if (locked) {
        overlay_notice(app, "Make your prediction first");
    }
    return !locked;
}

static void begin_quest(App *app, Scan scan, const char *sought) {
    Theatre *theatre = &app->theatre;
    if (!scan.backward && !unlock_future(app)) {
        return;
    }
    playhead_halt(&theatre->playhead);
    scan.moment = world_events(theatre_world(theatre));
    theatre->quest = (Quest){true, scan, sought, theatre->quest.arena};
}

void playback_pursue(App *app) {
    Theatre *theatre = &app->theatre;
    Quest *quest = &theatre->quest;
    if (!quest->active) {
        return;
    }
    const Reel *reel = theatre_reel(theatre);
    const bool done = history_scan_some(reel->history, &quest->scan, &(Budget){QUEST_BUDGET});
    const bool beyond = !quest->scan.backward && quest->scan.moment > reel->end.moment;
    quest->active = !done && !beyond;
    if (quest->scan.found && !beyond) {
        playhead_seek_moment(&theatre->playhead, theatre->selection.reel,
                             (Cue){quest->scan.moment, quest->scan.at_us});
    } else if (!quest->active) {
        overlay_notice(app, "No %s %s", quest->scan.backward ? "earlier" : "later", quest->sought);
    }
}

static void jump(App *app, LandmarkKind kind, bool backward) {
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        if (JUMPS[i].kind == kind) {
            begin_quest(app, (Scan){.landmark = {.kind = kind}, .backward = backward},
                        JUMPS[i].name);
        }
    }
}

static bool followable(Selection selection, Landmark *landmark) {
    const SelectionKind kind = selection.kind;
    *landmark = (Landmark){.kind = kind == SELECT_MESSAGE ? LANDMARK_MESSAGE
                                   : kind == SELECT_QUEUE ? LANDMARK_QUEUE
                                                          : LANDMARK_CLIENT,
                           .index = (uint32_t)selection.index};
    return kind == SELECT_MESSAGE || kind == SELECT_QUEUE || kind == SELECT_CLIENT;
}

static void follow(App *app, bool backward) {
    Scan scan = {.backward = backward};
    if (followable(app->theatre.selection, &scan.landmark)) {
        begin_quest(app, scan, "event of the selection");
    } else {
        overlay_notice(app, "Select a message, a queue or a client to follow");
    }
}

static void run_until(App *app) {
    Theatre *theatre = &app->theatre;
    Text complaint = {0};
    Until until;
    arena_free(&theatre->quest.arena);
    if (!until_read(&theatre->quest.arena, world_scenario(theatre_world(theatre)),
                    overlay_answer(app), &until, &complaint)) {
        overlay_complain(app, text_string(&complaint));
    } else if (overlay_close(app), until.condition.count) {
        begin_quest(app, (Scan){.condition = until.condition}, "moment at which that holds");
    } else if (unlock_future(app)) {
        playhead_seek_time(&theatre->playhead, until.at_us);
    }
    array_free(&complaint);
}

static void ask_until(App *app) {
    const Scenario *scenario = world_scenario(theatre_world(&app->theatre));
    const char *queue = scenario->queues.count ? scenario->queues.items[0].queue : "NAME";
    overlay_prompt(app, "Run until",
                   "A time such as 30s, or a metric compared with =, <, <=, > or >=. "
                   "Join several with \"and\".",
                   ui_format(&app->ui, "queues.%s.unacked >= 1", queue),
                   action_of(VERB_RUN_UNTIL, 0));
}

static void scrub(App *app) {
    Playhead *playhead = &app->theatre.playhead;
    const Chart chart = history_chart(playhead->reels[0].history, NO_ID(QueueId));
    const Micros at_us = llround((double)ui_slider_share(&app->ui) * (double)chart.end_us);
    if (at_us > playhead_now_us(playhead)) {
        study_do(app, (Command){.kind = DO_WATCH});
    }
    playhead_seek_time(playhead, at_us);
}

static void toggle_play(App *app) {
    Playhead *playhead = &app->theatre.playhead;
    if (playhead->motion == MOTION_PLAYING) {
        playhead_pause(playhead);
    } else if (unlock_future(app)) {
        playhead_play(playhead);
    }
}

static void step(App *app, Action action) {
    Playhead *playhead = &app->theatre.playhead;
    if (action.subject > 0 && !unlock_future(app)) {
        return;
    }
    if (action.verb == VERB_STEP_FRAME) {
        playhead_step_frame(playhead, (int)action.subject);
    } else if (action.subject < 0) {
        playhead_step_back(playhead);
    } else {
        playhead_step(playhead);
    }
}

bool playback_act(App *app, Action action) {
    Theatre *theatre = &app->theatre;
    if (action.verb < VERB_PLAY || action.verb > VERB_RUN_UNTIL || !theatre->playhead.reel_count) {
        return false;
    }
    theatre->quest.active = false;
    switch (action.verb) {
    case VERB_PLAY:
        toggle_play(app);
        break;
    case VERB_STEP:
    case VERB_STEP_FRAME:
        step(app, action);
        break;
    case VERB_TO_START:
        playhead_seek_start(&theatre->playhead);
        break;
    case VERB_TO_END:
        unlock_future(app);
        playhead_seek_end(&theatre->playhead);
        break;
    case VERB_SCRUB:
        scrub(app);
        break;
    case VERB_SEEK_EVENT:
        playhead_seek_moment(&theatre->playhead, theatre->selection.reel,
                             (Cue){(EventNumber)action.subject, action.detail});
        break;
    case VERB_SPEED:
        theatre->playhead.speed = SPEEDS[action.subject].speed;
        break;
    case VERB_JUMP:
        jump(app, (LandmarkKind)action.subject, action.detail < 0);
        break;
    case VERB_FOLLOW:
        follow(app, action.subject < 0);
        break;
    case VERB_ASK_UNTIL:
        ask_until(app);
        break;
    default:
        run_until(app);
    }
    return true;
}

void playback_speed_menu(App *app, MenuItems *items) {
    for (int i = 0; i < SPEED_COUNT; i++) {
        const char *hint = SPEEDS[i].speed == GUIDED ? "paced by events"
                           : SPEEDS[i].speed == 1    ? "real time"
                                                     : NULL;
        array_push(items, (MenuItem){SPEEDS[i].label, hint, action_of(VERB_SPEED, i),
                                     app->theatre.playhead.speed == SPEEDS[i].speed});
    }
}

static void add_item(MenuItems *items, const char *label, const char *hint, Action action) {
    array_push(items, (MenuItem){.label = label, .hint = hint, .action = action});
}

void playback_jump_menu(App *app, MenuItems *items) {
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        add_item(items, ui_format(&app->ui, "Next %s", JUMPS[i].name), JUMPS[i].key,
                 action_with(VERB_JUMP, JUMPS[i].kind, 1));
    }
    add_item(items, "Run until…", "U", action_of(VERB_ASK_UNTIL, 0));
    add_item(items, "One frame on", ".", action_of(VERB_STEP_FRAME, 1));
    add_item(items, "Backward", NULL, (Action){0});
    for (size_t i = 0; i < COUNT_OF(JUMPS); i++) {
        add_item(items, ui_format(&app->ui, "Previous %s", JUMPS[i].name),
                 ui_format(&app->ui, "Shift %s", JUMPS[i].key),
                 action_with(VERB_JUMP, JUMPS[i].kind, -1));
    }
    add_item(items, "One frame back", ",", action_of(VERB_STEP_FRAME, -1));
}
