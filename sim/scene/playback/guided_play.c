/* Playing from one stop of the guide to the next. */
#include <math.h>

#include "base/min_max.h"
#include "scene/playback/playhead_state.h"

#define ROUTINE_SHARE 0.5 /* of its natural time, the most that a routine event takes */
#define WAIT_SHARE 0.55   /* of the approach to a stop; the rest shows what its event changes */
#define JUMP_DWELL_S 1.5  /* with reduced motion, at each stop */

enum {
    /* A leg with more events than this is played by the clock, and not event by event. */
    MAX_PACED_EVENTS = 1500,
};

static uint64_t events_so_far(const Playhead *playhead) {
    uint64_t events = 0;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        events += track_moment(&playhead->tracks[i]);
    }
    return events;
}

/* Negative if the playhead is before the stop, and positive if it has passed it. */
static int compare_with(const Playhead *playhead, const GuideStop *stop) {
    const uint64_t events = events_so_far(playhead);
    const Micros now_us = playhead_now_us(playhead);
    if (events != guide_stop_events(stop)) {
        return events < guide_stop_events(stop) ? -1 : 1;
    }
    return (now_us > stop->at_us) - (now_us < stop->at_us);
}

/* Several stops can be at one place, and the playhead is then at the one that it came to. */
uint32_t playhead_steps_reached(const Playhead *playhead) {
    const Guide *guide = &playhead->guide;
    const uint32_t arrived = playhead->guided.stops_reached;
    if (arrived && (playhead->motion == PLAY_STATE_SEEKING ||
                    compare_with(playhead, &guide->stops[arrived - 1]) == 0)) {
        return arrived;
    }
    uint32_t reached = 0;
    while (reached < guide->count && compare_with(playhead, &guide->stops[reached]) >= 0) {
        reached++;
    }
    return reached;
}

uint32_t playhead_current_step(const Playhead *playhead) {
    const uint32_t reached = playhead_steps_reached(playhead);
    return reached ? reached - 1 : NO_INDEX;
}

bool playhead_at_key(const Playhead *playhead) {
    const Guide *guide = &playhead->guide;
    return guide->count && !playhead_seeking(playhead) &&
           playhead_current_step(playhead) == guide->key &&
           compare_with(playhead, &guide->stops[guide->key]) == 0;
}

bool playhead_holds_key(const Playhead *playhead) {
    return playhead->motion == PLAY_STATE_PAUSED && !playhead->guided.will_hold &&
           playhead_at_key(playhead);
}

void playhead_set_guide(Playhead *playhead, const Guide *guide) {
    playhead->guide = *guide;
    playhead->guided = (GuidedPlay){.will_hold = guide->holds};
}

void playhead_seek_step(Playhead *playhead, uint32_t step) {
    if (step >= playhead->guide.count) {
        return;
    }
    const GuideStop *stop = &playhead->guide.stops[step];
    playhead_aim_at_time(playhead, stop->at_us);
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        playhead->goal[i].moment = stop->moments[i];
    }
    playhead_begin_seek(playhead);
    playhead->guided.stops_reached = step + 1;
}

void playhead_seek_key(Playhead *playhead) {
    if (playhead->guide.count) {
        playhead_seek_step(playhead, playhead->guide.key);
    } else {
        playhead_seek_end(playhead);
    }
}

/* Goes on playing after a seek that the guide has made, with a pause of `dwell_s` first. */
static void play_on(Playhead *playhead, bool will_hold, double dwell_s) {
    playhead->plays_on_arrival = true;
    playhead->motion = playhead_seeking(playhead) ? PLAY_STATE_SEEKING : PLAY_STATE_PLAYING;
    playhead->guided.will_hold = will_hold;
    playhead->guided.dwell_s = dwell_s;
}

static double dwell_at(const Playhead *playhead, uint32_t stop) {
    return playhead->reduced_motion ? JUMP_DWELL_S
                                    : guide_leg_times(&playhead->guide, stop).dwell_s;
}

void playhead_watch_again(Playhead *playhead) {
    const Guide *guide = &playhead->guide;
    const bool begins_earlier =
        guide->count && guide_stop_events(&guide->stops[0]) <= guide->start_events;
    if (begins_earlier) {
        playhead_seek_step(playhead, 0);
    } else {
        playhead_seek_start(playhead);
    }
    play_on(playhead, guide->holds, begins_earlier ? dwell_at(playhead, 0) : 0);
}

static void begin_leg(Playhead *playhead) {
    const Guide *guide = &playhead->guide;
    const uint32_t stop = playhead_steps_reached(playhead);
    const bool is_rest = stop == guide->count;
    const uint64_t last = is_rest ? guide->end_events : guide_stop_events(&guide->stops[stop]);
    const uint64_t events = last - MIN(last, events_so_far(playhead));
    const Micros from_us = playhead_now_us(playhead);
    playhead->guided.leg = (GuidedLeg){
        .begun = true,
        .stop = stop,
        .times = guide_leg_times(guide, stop),
        .events = MAX(events, 1),
        .from_us = from_us,
        .to_us = MAX(from_us, is_rest ? playhead_end_us(playhead) : guide->stops[stop].at_us),
        .by_clock = events > MAX_PACED_EVENTS,
    };
}

/* NULL on the way from the last stop to the end. */
static const GuideStop *stop_ahead(const Playhead *playhead) {
    const uint32_t stop = playhead->guided.leg.stop;
    return stop < playhead->guide.count ? &playhead->guide.stops[stop] : NULL;
}

static bool is_final_hold(const Playhead *playhead, uint32_t stop) {
    return playhead->guided.will_hold && stop == playhead->guide.key &&
           stop + 1 == playhead->guide.count;
}

static void arrive(Playhead *playhead) {
    GuidedPlay *guided = &playhead->guided;
    const uint32_t stop = guided->leg.stop;
    guided->stops_reached = stop + 1;
    guided->leg.begun = false;
    guided->dwell_s = dwell_at(playhead, stop);
    playhead->pace = (Pace){0};
    if (is_final_hold(playhead, stop)) {
        guided->will_hold = false;
        playhead_pause(playhead);
    }
}

static void jump_to_stop(Playhead *playhead) {
    const uint32_t stop = playhead->guided.leg.stop;
    const bool will_hold = playhead->guided.will_hold;
    const bool pauses = is_final_hold(playhead, stop);
    if (!stop_ahead(playhead)) {
        (will_hold ? playhead_seek_key : playhead_seek_end)(playhead);
        return;
    }
    playhead_seek_step(playhead, stop);
    if (!pauses) {
        play_on(playhead, will_hold, JUMP_DWELL_S);
    }
}

/* The stop's own event is left to be played by itself. */
static void play_by_clock(Playhead *playhead, double wall_s) {
    GuidedLeg *leg = &playhead->guided.leg;
    const GuideStop *stop = stop_ahead(playhead);
    leg->elapsed_s += wall_s;
    const double share = MIN(leg->elapsed_s / leg->times.routine_s, 1);
    const Micros at_us = leg->from_us + llround(share * (double)(leg->to_us - leg->from_us));
    bool caught_up = true;
    bool finished = true;
    for (uint32_t i = 0; i < playhead->track_count; i++) {
        const Track *track = &playhead->tracks[i];
        EventNumber goal = stop ? stop->moments[i] : track->end.moment;
        goal -= stop && stop->track == i && goal > track_moment(track);
        caught_up &= history_seek_by_some(track->history, goal, MIN(at_us, track->end.at_us),
                                          &(Budget){SEEK_BUDGET});
        finished &= track_moment(track) >= goal;
    }
    leg->by_clock = !finished && !(caught_up && share == 1);
    playhead->change = 0;
    playhead->pace = (Pace){.repeating = true};
    playhead_set_clock(playhead, caught_up && !finished ? at_us : 0);
}

/* Half of a leg's routine time goes to its events in equal parts, and half to its waits by their
 * length. `part_us` is how much of the present wait belongs to the leg. */
static Pace routine_pace(const Playhead *playhead, RecordSlice event, Micros part_us) {
    const GuidedLeg *leg = &playhead->guided.leg;
    const Micros length_us = leg->to_us - leg->from_us;
    const double by_count = 1 / (double)leg->events;
    const double share =
        length_us ? (by_count + (double)part_us / (double)length_us) / 2 : by_count;
    Pace pace = playhead_natural_pace(playhead, event);
    const double natural_s = pace.wall_s + pace.change_s;
    const double scale =
        natural_s > 0 ? MIN(ROUTINE_SHARE, leg->times.routine_s * share / natural_s) : 0;
    pace.wall_s *= scale;
    pace.change_s *= scale;
    return pace;
}

/* A stop at a time lies inside a wait, so it has no event to show. */
static double play_to_time(Playhead *playhead, double wall_s, Micros part_us) {
    const GuidedLeg *leg = &playhead->guided.leg;
    const double part_s = routine_pace(playhead, (RecordSlice){0}, part_us).wall_s +
                          leg->times.approach_s * WAIT_SHARE;
    const double length_us = (double)playhead_wait_length_us(playhead);
    playhead->pace = (Pace){0};
    playhead->fraction += wall_s / part_s * (double)part_us / MAX(length_us, 1);
    if (part_us == 0 || playhead->fraction >= 1 || playhead_now_us(playhead) >= leg->to_us) {
        playhead_set_clock(playhead, leg->to_us);
        arrive(playhead);
    }
    return -1;
}

static bool is_event_of_stop(const Playhead *playhead, const GuideStop *stop) {
    const Micros due_us = playhead_wait_from_us(playhead) + playhead_wait_length_us(playhead);
    return stop && events_so_far(playhead) + 1 == guide_stop_events(stop) && due_us == stop->at_us;
}

static double play_event(Playhead *playhead, double wall_s) {
    const GuidedLeg *leg = &playhead->guided.leg;
    const GuideStop *stop = stop_ahead(playhead);
    const Micros from_us = playhead_wait_from_us(playhead);
    const Micros to_us = MIN(from_us + playhead_wait_length_us(playhead), leg->to_us);
    const Micros part_us = MAX(to_us - MAX(from_us, leg->from_us), 0);
    if (stop && events_so_far(playhead) == guide_stop_events(stop)) {
        return play_to_time(playhead, wall_s, part_us);
    }
    const RecordSlice event = playhead_next_event(playhead);
    Pace *pace = &playhead->pace;
    *pace = routine_pace(playhead, event, part_us);
    if (is_event_of_stop(playhead, stop)) {
        const double wait_share = part_us ? WAIT_SHARE : 0;
        pace->wall_s += leg->times.approach_s * wait_share;
        pace->change_s += leg->times.approach_s * (1 - wait_share);
        pace->repeating = false;
    }
    return playhead_play_wait(playhead, wall_s, event);
}

/* The frame in which a stop is reached does not count toward the pause there. */
void guided_play(Playhead *playhead, double wall_s) {
    GuidedPlay *guided = &playhead->guided;
    if (guided->dwell_s > 0) {
        guided->dwell_s -= wall_s;
        if (guided->dwell_s <= 0 && guided->will_hold &&
            playhead_steps_reached(playhead) == playhead->guide.count) {
            playhead_seek_key(playhead);
        }
        return;
    }
    if (!guided->leg.begun) {
        begin_leg(playhead);
    }
    if (playhead->reduced_motion) {
        jump_to_stop(playhead);
        return;
    }
    if (guided->leg.by_clock) {
        play_by_clock(playhead, wall_s);
        return;
    }
    const GuideStop *stop = stop_ahead(playhead);
    for (int i = 0; guided->leg.begun; i++) {
        if (stop && (compare_with(playhead, stop) >= 0 || playhead_at_end(playhead))) {
            arrive(playhead);
        } else if (i == PACED_BUDGET || wall_s < 0 || playhead_at_end(playhead)) {
            return;
        } else {
            wall_s = play_event(playhead, wall_s);
        }
    }
}

bool guided_play_has_more(const Playhead *playhead) {
    const GuidedPlay *guided = &playhead->guided;
    return playhead->motion == PLAY_STATE_PLAYING && playhead->speed == GUIDED_SPEED &&
           (guided->dwell_s > 0 ||
            (guided->stops_reached && playhead_steps_reached(playhead) < playhead->guide.count));
}

void guided_play_check_hold(Playhead *playhead) {
    GuidedPlay *guided = &playhead->guided;
    if (playhead->motion != PLAY_STATE_PLAYING || !playhead->guide.holds) {
        return;
    }
    guided->will_hold |= playhead_steps_reached(playhead) <= playhead->guide.key;
    if (guided->will_hold && playhead_at_end(playhead) && !guided_play_has_more(playhead)) {
        playhead_seek_key(playhead);
    }
}
