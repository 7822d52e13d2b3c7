#include "scene/playhead.h"

#include <math.h>

#include "base/number.h"
#include "explain/sentence.h"

#define GLIDE_S 0.3
#define STEP_S 0.35
#define FRAME_S (1.0 / 60)

/* In a goal: whichever moment is the last at that time. */
#define BY_THE_CLOCK UINT64_MAX

/* In a bookmark: all the events at that time. */
#define ALL_EVENTS UINT64_MAX

/* The work of one frame, in events. */
enum {
    PACED_BUDGET = 4000,
    SEEK_BUDGET = 40000,
};

#define EACH_REEL(reel, playhead)                                                                  \
    for (const Reel *(reel) = (playhead)->reels;                                                   \
         (reel) < (playhead)->reels + (playhead)->reel_count; (reel)++)

static EventNumber moment_of(const Reel *reel) {
    return world_events(history_world(reel->history));
}

static Micros next_us(const Reel *reel) {
    const Micros due_us = history_next_us(reel->history);
    return moment_of(reel) < reel->end.moment && due_us <= reel->end.at_us ? due_us : NEVER;
}

const Reel *playhead_next_reel(const Playhead *playhead) {
    const Reel *next = NULL;
    EACH_REEL (reel, playhead) {
        next = next_us(reel) < (next ? next_us(next) : NEVER) ? reel : next;
    }
    return next;
}

static Micros last_us(const Reel *reel) {
    return world_now_us(history_world(reel->history));
}

const Reel *playhead_last_reel(const Playhead *playhead) {
    const Reel *last = NULL;
    EACH_REEL (reel, playhead) {
        last = moment_of(reel) > 0 && (!last || last_us(reel) >= last_us(last)) ? reel : last;
    }
    return last;
}

static Micros end_us(const Playhead *playhead) {
    Micros latest_us = 0;
    EACH_REEL (reel, playhead) {
        const bool stopped = history_limit_by(reel->history, moment_of(reel));
        latest_us = MAX(latest_us, stopped ? last_us(reel) : reel->end.at_us);
    }
    return latest_us;
}

static Micros wait_from_us(const Playhead *playhead) {
    const Reel *last = playhead_last_reel(playhead);
    return last ? last_us(last) : 0;
}

static Micros wait_length_us(const Playhead *playhead) {
    const Reel *next = playhead_next_reel(playhead);
    const Micros length_us = (next ? next_us(next) : end_us(playhead)) - wait_from_us(playhead);
    return MAX(length_us, 0);
}

Micros playhead_now_us(const Playhead *playhead) {
    return wait_from_us(playhead) + llround(playhead->fraction * (double)wait_length_us(playhead));
}

static void set_clock(Playhead *playhead, Micros now_us) {
    const Micros length_us = wait_length_us(playhead);
    const double share =
        length_us ? (double)(now_us - wait_from_us(playhead)) / (double)length_us : 0;
    playhead->fraction = CLAMP(share, 0, 1);
}

bool playhead_at_end(const Playhead *playhead) {
    return !playhead_next_reel(playhead) && playhead_now_us(playhead) >= end_us(playhead);
}

void playhead_load(Playhead *playhead, const Reel *reels, uint32_t count, Micros now_us) {
    Playhead loaded = {.reel_count = count, .speed = playhead->speed};
    for (uint32_t i = 0; i < count; i++) {
        loaded.reels[i] = reels[i];
    }
    *playhead = loaded;
    set_clock(playhead, now_us);
}

void playhead_recut(Playhead *playhead, const Reel *reels) {
    const Micros now_us = playhead_now_us(playhead);
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        playhead->reels[i] = reels[i];
    }
    set_clock(playhead, now_us);
}

float playhead_glide(const Playhead *playhead) {
    const double wall_s = playhead->pace.wall_s;
    if (playhead->motion == MOTION_PAUSED || playhead_seeking(playhead) || wall_s <= 0) {
        return 0;
    }
    const double glide = 1 - (1 - playhead->fraction) * wall_s / MIN(GLIDE_S, wall_s);
    return (float)CLAMP(glide, 0, 1);
}

void playhead_pause(Playhead *playhead) {
    playhead->motion = MOTION_PAUSED;
    playhead->pace = (Pace){0};
    playhead->backing = (Backing){0};
}

static bool reach_goal(const Reel *reel, Cue goal) {
    if (goal.moment == BY_THE_CLOCK && goal.at_us < reel->end.at_us) {
        return history_seek_time_some(reel->history, goal.at_us, &(Budget){SEEK_BUDGET});
    }
    return history_seek_by_some(reel->history, MIN(goal.moment, reel->end.moment), goal.at_us,
                                &(Budget){SEEK_BUDGET});
}

/* A bookmark's moment is known once the run is at the last event before its time. */
static bool resolve_bookmark(Playhead *playhead) {
    Cue *goal = playhead->goal;
    if (playhead->events_to_count == ALL_EVENTS) {
        return true;
    }
    if (!reach_goal(playhead->reels,
                    goal->at_us ? (Cue){BY_THE_CLOCK, goal->at_us - 1} : (Cue){0})) {
        return false;
    }
    goal->moment = moment_of(playhead->reels) + playhead->events_to_count;
    playhead->events_to_count = ALL_EVENTS;
    return true;
}

static bool seek_some(Playhead *playhead) {
    bool arrived = true;
    Micros at_us = 0;
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        const bool known = i > 0 || resolve_bookmark(playhead);
        arrived = known && reach_goal(&playhead->reels[i], playhead->goal[i]) && arrived;
        at_us = MAX(at_us, playhead->goal[i].at_us);
    }
    set_clock(playhead, arrived ? at_us : 0);
    return arrived;
}

static void begin_seek(Playhead *playhead) {
    playhead_pause(playhead);
    playhead->pacer = (Pacer){0};
    playhead->plays_on_arrival = playhead->recalled = false;
    playhead->motion = seek_some(playhead) ? MOTION_PAUSED : MOTION_SEEKING;
}

static void aim_at_time(Playhead *playhead, Micros at_us) {
    playhead->events_to_count = ALL_EVENTS;
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        playhead->goal[i] = (Cue){BY_THE_CLOCK, at_us};
    }
}

void playhead_seek_time(Playhead *playhead, Micros at_us) {
    aim_at_time(playhead, at_us);
    begin_seek(playhead);
}

void playhead_seek_start(Playhead *playhead) {
    aim_at_time(playhead, 0);
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        playhead->goal[i] = playhead->reels[i].start;
    }
    begin_seek(playhead);
}

void playhead_seek_end(Playhead *playhead) {
    playhead_seek_time(playhead, end_us(playhead));
}

void playhead_seek_moment(Playhead *playhead, uint32_t reel, Cue cue) {
    aim_at_time(playhead, cue.at_us);
    playhead->goal[reel] = cue;
    begin_seek(playhead);
}

/* The last moment before that time, which is the present's. Seldom does it take a replay. */
static EventNumber moment_before(const Reel *reel, Micros at_us) {
    for (EventNumber event = moment_of(reel); event > history_recalled_after(reel->history);
         event--) {
        if (history_gist(reel->history, event).items->at_us < at_us) {
            return event;
        }
    }
    return history_moment_at(reel->history, at_us - 1);
}

Bookmark playhead_bookmark(const Playhead *playhead) {
    const Reel *reel = playhead->reels;
    if (playhead->motion == MOTION_SEEKING) {
        return (Bookmark){playhead->goal[0].at_us, playhead->events_to_count};
    }
    const Micros at_us = playhead_now_us(playhead);
    if (!playhead->reel_count || (moment_of(reel) > 0 && history_next_us(reel->history) > at_us)) {
        return (Bookmark){at_us, ALL_EVENTS};
    }
    const EventNumber before = at_us ? moment_before(reel, at_us) : 0;
    return (Bookmark){at_us, moment_of(reel) - MIN(before, moment_of(reel))};
}

void playhead_seek_bookmark(Playhead *playhead, Bookmark bookmark) {
    aim_at_time(playhead, bookmark.at_us);
    playhead->events_to_count = bookmark.events_run;
    begin_seek(playhead);
}

void playhead_play(Playhead *playhead) {
    if (playhead->motion != MOTION_SEEKING) {
        playhead_halt(playhead);
        if (playhead_at_end(playhead)) {
            playhead_seek_start(playhead);
        }
    }
    playhead->plays_on_arrival = true;
    playhead->motion = playhead->motion == MOTION_SEEKING ? MOTION_SEEKING : MOTION_PLAYING;
}

static bool visible(RecordSlice event) {
    return event.count && event_visible(event.items, event.count);
}

static Pace pace_toward(const Playhead *playhead, const Reel *next, RecordSlice event) {
    const Micros wait_us = wait_length_us(playhead);
    if (playhead->motion == MOTION_STEPPING) {
        return (Pace){.wall_s = visible(event) || wait_us ? STEP_S : 0};
    }
    const Reel *reel = next ? next : playhead->reels;
    return pacer_pace(&playhead->pacer, history_world(reel->history), wait_us, event);
}

/* Plays up to the next event, and returns the wall time that is left over. */
static double play_wait(Playhead *playhead, double wall_s) {
    const Reel *next = playhead_next_reel(playhead);
    const RecordSlice event =
        next ? history_gist(next->history, moment_of(next) + 1) : (RecordSlice){0};
    playhead->pace = pace_toward(playhead, next, event);
    const double needed_s = (1 - playhead->fraction) * playhead->pace.wall_s;
    if (wall_s < needed_s) {
        playhead->fraction += wall_s / playhead->pace.wall_s;
        return -1;
    }
    playhead->fraction = next ? 0 : 1;
    if (next) {
        const bool stepped = playhead->motion == MOTION_STEPPING && visible(event);
        pacer_note(&playhead->pacer, event);
        history_seek(next->history, moment_of(next) + 1);
        playhead->motion = stepped ? MOTION_PAUSED : playhead->motion;
    }
    return wall_s - needed_s;
}

static void play_at_speed(Playhead *playhead, double wall_s) {
    const double by_us = wall_s * playhead->speed * (double)SECOND;
    aim_at_time(playhead, playhead_now_us(playhead) + MAX(llround(by_us), 1));
    seek_some(playhead);
    playhead->pace =
        (Pace){.wall_s = (double)wait_length_us(playhead) / (double)SECOND / playhead->speed};
}

static bool recall_some(Playhead *playhead) {
    Budget budget = {SEEK_BUDGET};
    playhead->recalled = true;
    EACH_REEL (reel, playhead) {
        playhead->recalled &= history_recall_some(reel->history, &budget);
    }
    return playhead->recalled;
}

/* The share of the present wait that one frame covers. A wait that takes no time has one frame. */
static double frame_share(const Playhead *playhead) {
    const Reel *next = playhead_next_reel(playhead);
    const Reel *reel = next ? next : playhead->reels;
    const RecordSlice event =
        next ? history_gist(next->history, moment_of(next) + 1) : (RecordSlice){0};
    const Micros wait_us = wait_length_us(playhead);
    const Pace pace = pacer_pace(&(Pacer){0}, history_world(reel->history), wait_us, event);
    return wait_us ? 1 / ceil(pace.wall_s / FRAME_S) : 1;
}

/* Of the reels' goals, the one whose event came last; NULL if all are at the start, or if an event
 * is not at hand. */
static EventNumber *last_goal(Playhead *playhead, RecordSlice *event) {
    EventNumber *last = NULL;
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        EventNumber *goal = &playhead->backing.goals[i];
        History *history = playhead->reels[i].history;
        if (*goal > 0 && *goal <= history_recalled_after(history)) {
            return NULL;
        }
        const RecordSlice own = history_gist(history, *goal);
        if (own.count && (!last || own.items->at_us >= event->items->at_us)) {
            last = goal;
            *event = own;
        }
    }
    return last;
}

/* Finds where the steps end from the records, so that one replay serves them all. */
static void aim_back(Playhead *playhead) {
    Backing *backing = &playhead->backing;
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        backing->goals[i] = moment_of(&playhead->reels[i]);
    }
    RecordSlice event = {0};
    bool moved = !backing->by_frame && playhead_now_us(playhead) > wait_from_us(playhead);
    for (EventNumber *goal = last_goal(playhead, &event); goal; moved = true) {
        if (moved && (backing->by_frame || visible(event)) && --backing->steps == 0) {
            break;
        }
        (*goal)--;
        goal = last_goal(playhead, &event);
    }
    backing->steps = 0;
    backing->aimed = true;
}

/* No reel moves until all can, so that they stay on one clock if the step is given up. */
static void back_some(Playhead *playhead) {
    Backing *backing = &playhead->backing;
    if (!backing->aimed && recall_some(playhead)) {
        aim_back(playhead);
    }
    bool ready = backing->aimed;
    for (uint32_t i = 0; ready && i < playhead->reel_count; i++) {
        const Reel *reel = &playhead->reels[i];
        ready = backing->goals[i] == moment_of(reel) ||
                history_prepare_some(reel->history, backing->goals[i], &(Budget){SEEK_BUDGET});
    }
    if (!ready) {
        return;
    }
    for (uint32_t i = 0; i < playhead->reel_count; i++) {
        history_seek(playhead->reels[i].history, backing->goals[i]);
    }
    playhead->fraction = backing->by_frame ? MAX(1 - frame_share(playhead), 0) : 0;
    backing->aimed = playhead->recalled = false;
    if (!backing->steps) {
        playhead_pause(playhead);
    }
}

static void play_paced(Playhead *playhead, double wall_s) {
    for (int i = 0; i < PACED_BUDGET && wall_s >= 0 && playhead->motion != MOTION_PAUSED &&
                    !playhead_at_end(playhead);
         i++) {
        wall_s = play_wait(playhead, wall_s);
    }
}

void playhead_advance(Playhead *playhead, double wall_s) {
    if (playhead->motion == MOTION_SEEKING) {
        if (seek_some(playhead)) {
            playhead->motion = playhead->plays_on_arrival ? MOTION_PLAYING : MOTION_PAUSED;
        }
    } else if (playhead->motion == MOTION_BACKING) {
        back_some(playhead);
    } else if (playhead->motion == MOTION_PLAYING && playhead->speed != GUIDED) {
        if (wall_s > 0) {
            play_at_speed(playhead, wall_s);
        }
    } else if (playhead->motion != MOTION_PAUSED && recall_some(playhead)) {
        play_paced(playhead, wall_s);
    }
    if (playhead_seeking(playhead)) {
        return;
    }
    if (playhead->motion == MOTION_PAUSED || playhead_at_end(playhead)) {
        playhead_pause(playhead);
    }
    recall_some(playhead);
}

void playhead_settle(Playhead *playhead) {
    while (playhead->motion == MOTION_STEPPING || playhead_seeking(playhead)) {
        playhead_advance(playhead, 60);
    }
}

void playhead_halt(Playhead *playhead) {
    if (playhead->motion == MOTION_STEPPING) {
        playhead_settle(playhead);
    }
    playhead_pause(playhead);
}

void playhead_step(Playhead *playhead) {
    playhead_halt(playhead);
    playhead->motion = playhead_at_end(playhead) ? MOTION_PAUSED : MOTION_STEPPING;
}

static void begin_backing(Playhead *playhead, bool by_frame) {
    if (playhead->motion != MOTION_BACKING || playhead->backing.by_frame) {
        playhead_halt(playhead);
    }
    playhead->motion = MOTION_BACKING;
    playhead->backing.by_frame = by_frame;
    playhead->backing.steps++;
    back_some(playhead);
}

void playhead_step_back(Playhead *playhead) {
    begin_backing(playhead, false);
}

void playhead_step_frame(Playhead *playhead, int direction) {
    const double slack = 1e-9;
    playhead_halt(playhead);
    if (direction < 0 && playhead->fraction < slack && playhead_last_reel(playhead)) {
        begin_backing(playhead, true);
        return;
    }
    const double fraction = playhead->fraction + direction * frame_share(playhead);
    const Reel *next = playhead_next_reel(playhead);
    playhead->fraction = CLAMP(fraction, 0, 1);
    if (fraction > 1 - slack && next) {
        history_seek(next->history, moment_of(next) + 1);
        playhead->fraction = 0;
    }
}
