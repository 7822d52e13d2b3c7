#include "conformance/rehearsal.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "conformance/session.h"
#include "wire/transcript.h"

enum {
    MOST_PLAYS = 6,
    PLAYS_TO_RECORD = 3,
};

typedef struct {
    Venue venue;
    ContentStore *contents;
    Arena *arena;
    Session *session;
    ARRAY(const char *) names; /* of the channels, each of which has a connection of its own */
} Play;

static ChannelId channel_named(Play *play, const char *name) {
    for (uint32_t i = 0; i < play->names.count; i++) {
        if (strcmp(play->names.items[i], name) == 0) {
            return (ChannelId){i};
        }
    }
    array_push(&play->names, name);
    return session_open_channel(play->session, session_connect(play->session));
}

static void act(Play *play, const WireStep *step) {
    if (step->op == WIRE_WAIT) {
        session_listen(play->session, step->wait_us);
        return;
    }
    const ChannelId channel = channel_named(play, step->ch);
    if (!session_channel_open(play->session, channel)) {
        return;
    }
    if (step->op == WIRE_CONNECTION_DROP) {
        session_drop(play->session, (ConnectionId){channel.index});
    } else {
        const Frame frame = wire_step_frame(step, channel, play->contents);
        session_send(play->session, &frame);
    }
}

static void upset_broker(Play *play, Upset upset) {
    Server *server = play->venue.server;
    if (upset == UPSET_RESTART || upset == UPSET_CRASH) {
        server_stop(server, upset == UPSET_RESTART);
        session_listen(play->session, 0);
        server_resume(server);
        session_note_restart(play->session);
    } else if (upset != UPSET_NONE) {
        server_alarm(server, upset == UPSET_ALARM_ON);
        session_note_alarm(play->session, upset == UPSET_ALARM_ON);
    }
}

static Json take_frames(Play *play) {
    Arena *arena = play->arena;
    Frames *heard = session_heard(play->session);
    Json frames = json_object(arena, NULL, 0);
    ARRAY_EACH (const Frame, frame, heard) {
        const char *name = play->names.items[frame->channel.index];
        const Json *earlier = json_get(&frames, name);
        const Json item = transcript_frame(arena, frame, play->contents);
        const Json list = earlier ? json_splice(arena, earlier, earlier->children.count, 0, &item)
                                  : json_list(arena, &item, 1);
        frames = json_with(arena, &frames, json_keyed(name, list));
    }
    heard->count = 0;
    return frames;
}

/* The steps of the script, each with its `frames` and `queues`. */
static Json play_once(Play play, const Trial *trial, bool patient) {
    play.session = session_new((SessionOptions){
        {play.venue.server->port, play.venue.vhost}, play.contents, true, patient});
    const Json *written = json_get(trial->json, "steps");
    Json *steps = arena_new(play.arena, written->children.count * sizeof *steps);
    for (uint32_t i = 0; i < written->children.count; i++) {
        upset_broker(&play, trial->upsets[i]);
        act(&play, &trial->script.steps.items[i]);
        const Json queues = json_keyed("queues", session_settle(play.session, play.arena));
        steps[i] = json_with(play.arena, &written->children.items[i],
                             json_keyed("frames", take_frames(&play)));
        steps[i] = json_with(play.arena, &steps[i], queues);
    }
    session_free(play.session);
    array_free(&play.names);
    return (Json){.kind = JSON_LIST, .children = {steps, written->children.count}};
}

static Play play_begin(Venue venue, Arena *arena) {
    return (Play){.venue = venue, .contents = content_store_new(), .arena = arena};
}

static void play_end(Play *play) {
    content_store_free(play->contents);
    arena_free(play->arena);
}

/* The first play is quick. If that differs from the model, it may have hurried on before the broker
 * was done, or the broker's processes may have raced; so the model is wrong only if several patient
 * plays all contradict it in the same way. */
static Verdict judge(Play *play, const Trial *trial, Text *report) {
    const Json model = trial_play(trial, play->venue.server->tick_us, play->contents, play->arena);
    const Json quick = play_once(*play, trial, trial->upsetting);
    if (first_difference(&quick, &model) == NO_INDEX) {
        return VERDICT_SAME;
    }
    const Json real = trial->upsetting ? quick : play_once(*play, trial, true);
    const uint32_t step = first_difference(&real, &model);
    bool steady = first_difference(&quick, &model) <= step;
    for (uint32_t plays = 2; steady && plays < (step == NO_INDEX ? 3 : MOST_PLAYS); plays++) {
        const Json again = play_once(*play, trial, true);
        steady = first_difference(&real, &again) >= MAX(step, step + 1);
    }
    if (steady && step != NO_INDEX) {
        difference_describe(trial, step, &real, &model, report);
        return VERDICT_DIFFERENT;
    }
    return steady ? VERDICT_SAME : VERDICT_UNSTEADY;
}

Verdict rehearse(Venue venue, const Trial *trial, Text *report) {
    Play play = play_begin(venue, &(Arena){0});
    const Verdict verdict = judge(&play, trial, report);
    if (verdict == VERDICT_UNSTEADY) {
        text_format(report, "%s is left out: RabbitMQ plays it in more than one way\n",
                    trial->script.name);
    }
    play_end(&play);
    return verdict;
}

Verdict record(Venue venue, const Trial *trial, const char *release, Text *out) {
    Play play = play_begin(venue, &(Arena){0});
    const Json steps = play_once(play, trial, true);
    bool steady = true;
    for (uint32_t plays = 1; steady && plays < PLAYS_TO_RECORD; plays++) {
        const Json again = play_once(play, trial, true);
        steady = json_equal(&steps, &again);
    }
    if (steady) {
        Json json = json_with(play.arena, trial->json, json_keyed("broker", json_string(release)));
        json = json_with(play.arena, &json, json_keyed("steps", steps));
        json_print_line(&json, out);
        text_add(out, "\n");
    }
    play_end(&play);
    return steady ? VERDICT_SAME : VERDICT_UNSTEADY;
}
