#include "conformance/checks/replay_script.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "conformance/checks/server_thread.h"
#include "wire/frame_json.h"

enum {
    MAX_REPLAYS = 4,
    PLAYS_TO_RECORD = 3,
};

typedef struct {
    BrokerVhost target;
    ContentStore *contents;
    Arena *arena;
    ClientSession *session;
    ARRAY(const char *) names; /* of the channels, each of which has a connection of its own */
} ScriptReplay;

static ChannelId channel_named(ScriptReplay *play, const char *name) {
    for (uint32_t i = 0; i < play->names.count; i++) {
        if (strcmp(play->names.items[i], name) == 0) {
            return (ChannelId){i};
        }
    }
    array_push(&play->names, name);
    return session_open_channel(play->session, session_connect(play->session));
}

static void act(ScriptReplay *play, const WireStep *step) {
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

/* A crash comes only when the queues have had time to write everything down. */
void disrupt_broker(RabbitNode *server, ClientSession *session, Disruption disruption) {
    if (disruption == DISRUPTION_RESTART || disruption == DISRUPTION_CRASH) {
        session_listen(session, disruption == DISRUPTION_CRASH ? 3 * SECOND : 100 * MILLISECOND);
        rabbit_stop(server, disruption == DISRUPTION_RESTART);
        session_listen(session, 0);
        rabbit_resume(server);
        session_note_restart(session);
    } else if (disruption != DISRUPTION_NONE &&
               server->alarm_on != (disruption == DISRUPTION_ALARM_ON)) {
        rabbit_alarm(server, disruption == DISRUPTION_ALARM_ON);
        session_note_alarm(session, disruption == DISRUPTION_ALARM_ON);
    }
}

static Json take_frames(ScriptReplay *play) {
    Arena *arena = play->arena;
    Frames *heard = session_received(play->session);
    Json frames = json_object(arena, NULL, 0);
    ARRAY_EACH (const Frame, frame, heard) {
        assert(play->names.items && frame->channel.index < play->names.count);
        const char *name = play->names.items[frame->channel.index];
        const Json *earlier = json_get(&frames, name);
        const Json item = frame_to_json(arena, frame, play->contents);
        const Json list = earlier ? json_splice(arena, earlier, earlier->children.count, 0, &item)
                                  : json_list(arena, &item, 1);
        frames = json_with(arena, &frames, json_keyed(name, list));
    }
    heard->count = 0;
    return frames;
}

/* The steps of the script, each with its `frames` and `queues`. */
static Json play_once(ScriptReplay play, const Testcase *testcase, bool patient) {
    play.session = session_new((SessionOptions){
        {play.target.server->port, play.target.vhost}, play.contents, true, patient});
    const Json *written = json_get(testcase->json, "steps");
    Json *steps = arena_new(play.arena, written->children.count * sizeof *steps);
    for (uint32_t i = 0; i < written->children.count; i++) {
        disrupt_broker(play.target.server, play.session, testcase->disruptions[i]);
        act(&play, &testcase->script.steps.items[i]);
        const Json queues =
            json_keyed("queues", session_wait_until_quiet(play.session, play.arena));
        steps[i] = json_with(play.arena, &written->children.items[i],
                             json_keyed("frames", take_frames(&play)));
        steps[i] = json_with(play.arena, &steps[i], queues);
    }
    session_free(play.session);
    array_free(&play.names);
    return (Json){.kind = JSON_LIST, .children = {steps, written->children.count}};
}

static ScriptReplay play_begin(BrokerVhost target, Arena *arena) {
    return (ScriptReplay){.target = target, .contents = content_store_new(), .arena = arena};
}

static void play_end(ScriptReplay *play) {
    content_store_free(play->contents);
    arena_free(play->arena);
}

static Json play_through_socket(ScriptReplay play, const Testcase *testcase, bool patient) {
    const Micros tick_us = play.target.server->tick_us;
    ServerThread *thread = server_thread_start(testcase, tick_us);
    play.target = (BrokerVhost){&(RabbitNode){.port = server_thread_port(thread)}, "/"};
    const Json steps = play_once(play, testcase, patient);
    server_thread_stop(thread);
    return steps;
}

/* The model must give the same answers behind a socket. No client can disrupt it there. A play in
 * real time can be late for a timer, so one that differs is tried again. */
static bool socket_agrees(const ScriptReplay *play, const Testcase *testcase, const Json *model,
                          Text *report) {
    for (uint32_t plays = 1; !testcase->disruptive; plays++) {
        const Json served = play_through_socket(*play, testcase, plays > 2);
        const uint32_t step = first_difference(&served, model);
        if (step == NO_INDEX) {
            break;
        }
        if (plays == MAX_REPLAYS) {
            text_add(report, "With acklab's server in the place of RabbitMQ: ");
            difference_describe(testcase, step, &served, model, report);
            return false;
        }
    }
    return true;
}

/* The first play is quick. If it differs from the model, it may have hurried on before the broker
 * was done, or the broker's processes may have raced. So the model is wrong only if patient plays,
 * too, contradict it there and in the same way; and right only if two in a row bear it out. */
static ComparisonResult judge(ScriptReplay *play, const Testcase *testcase, Text *report) {
    const Json model =
        testcase_play(testcase, play->target.server->tick_us, play->contents, play->arena);
    if (!socket_agrees(play, testcase, &model, report)) {
        return COMPARISON_DIFFERENT;
    }
    Json real = play_once(*play, testcase, testcase->disruptive);
    if (first_difference(&real, &model) == NO_INDEX) {
        return COMPARISON_SAME;
    }
    real = testcase->disruptive ? real : play_once(*play, testcase, true);
    const uint32_t step = first_difference(&real, &model);
    const uint32_t replays = step == NO_INDEX || testcase->disruptive ? 1 : MAX_REPLAYS;
    for (uint32_t i = 0; i < replays; i++) {
        const Json again = play_once(*play, testcase, true);
        const uint32_t parting = first_difference(&real, &again);
        if (parting != NO_INDEX && parting <= step) {
            text_format(report, "%s is left out: RabbitMQ plays step %u in more than one way\n",
                        testcase->script.name, parting + 1);
            return COMPARISON_FLAKY;
        }
    }
    if (step != NO_INDEX) {
        difference_describe(testcase, step, &real, &model, report);
    }
    return step == NO_INDEX ? COMPARISON_SAME : COMPARISON_DIFFERENT;
}

ComparisonResult replay_script(BrokerVhost target, const Testcase *testcase, Text *report) {
    ScriptReplay play = play_begin(target, &(Arena){0});
    const ComparisonResult result = judge(&play, testcase, report);
    play_end(&play);
    return result;
}

ComparisonResult record_script(BrokerVhost target, const Testcase *testcase, const char *release,
                               Text *out) {
    ScriptReplay play = play_begin(target, &(Arena){0});
    const Json steps = play_once(play, testcase, true);
    bool steady = true;
    for (uint32_t plays = 1; steady && plays < PLAYS_TO_RECORD; plays++) {
        const Json again = play_once(play, testcase, true);
        steady = json_equal(&steps, &again);
    }
    if (steady) {
        Json json =
            json_with(play.arena, testcase->json, json_keyed("broker", json_string(release)));
        json = json_with(play.arena, &json, json_keyed("steps", steps));
        json_print_line(&json, out);
        text_add(out, "\n");
    }
    play_end(&play);
    return steady ? COMPARISON_SAME : COMPARISON_FLAKY;
}
