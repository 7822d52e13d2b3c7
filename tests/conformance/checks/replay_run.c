#include "conformance/checks/replay_run.h"

#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "wire/frame_json.h"

enum {
    MAX_PLAYS = 3
};

/* How much later than the model a real broker may answer. */
static const Micros GRACE_US = 5 * SECOND;

typedef struct {
    BrokerVhost target;
    const CapturedRun *captured;
    ClientSession *session;
    Arena arena;
    ARRAY(ChannelId) channels; /* the session's, by the model's; none until it is opened */
    ARRAY(ConnectionId) sockets;
    Micros began_us; /* on the real clock, when the model's was at 0 */
} RunReplay;

bool is_time_key(const char *key) {
    static const char *const KEYS[] = {"message-ttl", "expires", "consumer-timeout",
                                       "delayed-retry-min", "delayed-retry-max"};
    key += strncmp(key, "x-", 2) == 0 ? 2 : 0;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        found |= strcmp(key, KEYS[i]) == 0;
    }
    return found;
}

static Frame hasten(RunReplay *replay, Frame frame) {
    const CapturedRun *captured = replay->captured;
    const int64_t speedup = MAX(captured->speedup, 1);
    if (frame.method == METHOD_BASIC_PUBLISH) {
        ContentId *id = &frame.publish.message.content;
        Content content = *content_get(captured->contents, *id);
        if (content.expiration && speedup > 1) {
            content.expiration = arena_format(&replay->arena, "%lld",
                                              strtoll(content.expiration, NULL, 10) / speedup);
            *id = content_intern(captured->contents, &content);
        }
    } else if (frame.method == METHOD_BASIC_CONSUME || frame.method == METHOD_QUEUE_DECLARE) {
        MethodArguments *request = arena_copy(&replay->arena, frame.request, sizeof *request);
        ARRAY_EACH (const TableEntry, entry, &frame.request->arguments) {
            if (is_time_key(entry->key) && entry->value.kind == VALUE_INTEGER) {
                const Value shorter = value_integer(entry->value.integer / speedup);
                request->arguments =
                    table_with(&replay->arena, request->arguments, entry->key, &shorter);
            }
        }
        frame.request = request;
    }
    return frame;
}

/* The earlier channels of its connection are opened first, so that it gets the same number. */
static ChannelId real_channel(RunReplay *replay, ChannelId channel) {
    const ConnectionId *connections = replay->captured->connections.items;
    ConnectionId socket = NO_ID(ConnectionId);
    for (uint32_t i = 0; i <= channel.index; i++) {
        if (i == replay->channels.count) {
            array_push(&replay->channels, NO_ID(ChannelId));
            array_push(&replay->sockets, NO_ID(ConnectionId));
        }
        if (!id_equal(connections[i], connections[channel.index])) {
            continue;
        }
        if (!id_valid(replay->channels.items[i])) {
            replay->sockets.items[i] = id_valid(socket) ? socket : session_connect(replay->session);
            replay->channels.items[i] =
                session_open_channel(replay->session, replay->sockets.items[i]);
        }
        socket = replay->sockets.items[i];
    }
    return replay->channels.items[channel.index];
}

static void declare_each(RunReplay *replay, ChannelId channel, Method method,
                         const MethodArguments *requests, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const bool joins_exchanges = method == METHOD_QUEUE_BIND && requests[i].destination;
        session_send(replay->session, &(Frame){joins_exchanges ? METHOD_EXCHANGE_BIND : method,
                                               channel, .request = &requests[i]});
    }
}

/* Declaring what the definitions have made fails unless they made it right; and on the first play
 * the bindings are only theirs. */
static void declare_topology(RunReplay *replay, const Scenario *topology, bool imported) {
    ClientSession *session = replay->session;
    const ConnectionId connection = session_connect(session);
    const ChannelId channel = session_open_channel(session, connection);
    ARRAY_EACH (const MethodArguments, queue, &topology->queues) {
        MethodArguments look = *queue;
        look.passive = true;
        declare_each(replay, channel, METHOD_QUEUE_DECLARE,
                     arena_copy(&replay->arena, &look, sizeof look), imported);
    }
    declare_each(replay, channel, METHOD_EXCHANGE_DECLARE, topology->exchanges.items,
                 topology->exchanges.count);
    declare_each(replay, channel, METHOD_QUEUE_DECLARE, topology->queues.items,
                 topology->queues.count);
    declare_each(replay, channel, METHOD_QUEUE_BIND, topology->bindings.items,
                 imported ? 0 : topology->bindings.count);
    session_drop(session, connection);
}

static uint32_t count_answers(const RunReplay *replay) {
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, session_received(replay->session)) {
        count += !is_confirm(frame);
    }
    return count;
}

/* Waits for that moment of the model's, and for what the model had said by then. */
static bool keep_pace(RunReplay *replay, Micros at_us, uint32_t answered) {
    if (replay->captured->speedup > 0) {
        const Micros due_us = replay->began_us + at_us / replay->captured->speedup;
        session_listen(replay->session, MAX(0, due_us - clock_now_us()));
    }
    const Micros limit_us = clock_now_us() + GRACE_US;
    while (count_answers(replay) < answered && clock_now_us() < limit_us) {
        session_listen(replay->session, MILLISECOND);
    }
    return count_answers(replay) >= answered;
}

static void take_cue(RunReplay *replay, const ClientAction *action) {
    static const Disruption DISRUPTIONS[] = {[CLIENT_ACTION_RESTART] = DISRUPTION_RESTART,
                                             [CLIENT_ACTION_CRASH] = DISRUPTION_CRASH,
                                             [CLIENT_ACTION_ALARM_ON] = DISRUPTION_ALARM_ON,
                                             [CLIENT_ACTION_ALARM_OFF] = DISRUPTION_ALARM_OFF};
    if (action->kind > CLIENT_ACTION_DROP) {
        const Micros before_us = clock_now_us();
        disrupt_broker(replay->target.server, replay->session, DISRUPTIONS[action->kind]);
        replay->began_us += clock_now_us() - before_us;
        return;
    }
    Frame frame =
        action->kind == CLIENT_ACTION_SEND ? hasten(replay, action->frame) : action->frame;
    frame.channel = real_channel(replay, action->frame.channel);
    if (action->kind == CLIENT_ACTION_DROP) {
        session_drop(replay->session, replay->sockets.items[action->frame.channel.index]);
    } else {
        session_send(replay->session, &frame);
    }
    session_await_log(replay->session);
}

/* Without what the speedup has changed. */
static Json timeless(Arena *arena, const Json *json) {
    const char *timeout = json->kind == JSON_STRING ? strstr(json->text, " Timeout value") : NULL;
    if (timeout) {
        return json_keyed(json->key, json_string(arena_format(
                                         arena, "%.*s", (int)(timeout - json->text), json->text)));
    }
    Json *children = arena_new(arena, json->children.count * sizeof *children);
    Json result = *json;
    result.children.items = children;
    result.children.count = 0;
    ARRAY_EACH (const Json, child, &json->children) {
        if (!child->key || !strstr(child->key, "expiration")) {
            children[result.children.count++] = timeless(arena, child);
        }
    }
    return result;
}

/* One channel's confirms, or else its other frames; `limit` of them at most. */
static Json stream(RunReplay *replay, const Frames *frames, ChannelId channel, bool confirms,
                   uint32_t limit) {
    Arena *arena = &replay->arena;
    Json *items = arena_new(arena, frames->count * sizeof *items);
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, frames) {
        if (!id_equal(frame->channel, channel) || is_confirm(frame) != confirms || count == limit) {
            continue;
        }
        Json json = frame_to_json(arena, frame, replay->captured->contents);
        if (frame->method == METHOD_BASIC_DELIVER || frame->method == METHOD_BASIC_GET_OK) {
            json =
                json_with(arena, &json,
                          json_keyed("message_id", json_number(frame->delivery.message.id.index)));
        }
        items[count++] = replay->captured->speedup > 1 ? timeless(arena, &json) : json;
    }
    return (Json){.kind = JSON_LIST, .children = {items, count}};
}

/* A real broker may be further on with its confirms, since its disk is quicker than a lesson's; and
 * with anything if the captured run ends where a timer is about to fire. */
static bool describe_channel(RunReplay *replay, ChannelId channel, bool confirms, Text *report) {
    const CapturedRun *captured = replay->captured;
    const Json model = stream(replay, &captured->answers, channel, confirms, UINT32_MAX);
    const bool open_ended = confirms || captured->final_queues.count == 0;
    const ChannelId opened = channel.index < replay->channels.count
                                 ? replay->channels.items[channel.index]
                                 : NO_ID(ChannelId);
    const Json real = stream(replay, session_received(replay->session), opened, confirms,
                             open_ended ? model.children.count : UINT32_MAX);
    return frames_describe(arena_format(&replay->arena, "channel %u", channel.index), &real, &model,
                           report);
}

static bool describe_differences(RunReplay *replay, Text *report) {
    const CapturedRun *captured = replay->captured;
    const Json queues = session_wait_until_quiet(replay->session, &replay->arena);
    const Json set_up = stream(replay, session_received(replay->session), (ChannelId){0}, false, 1);
    bool differs = frames_describe("the channel that declares", &set_up, NULL, report);
    for (ChannelId id = {0}; !differs && id.index < captured->connections.count; id.index++) {
        differs = describe_channel(replay, id, false, report) ||
                  describe_channel(replay, id, true, report);
    }
    ARRAY_EACH (const FinalQueue, leftover, &captured->final_queues) {
        const Json *ready = json_get(json_get(&queues, leftover->name), "ready");
        if (!differs && (!ready || ready->number != leftover->ready)) {
            text_format(report, "  %s ends with %.0f ready on RabbitMQ, and %u in the model\n",
                        leftover->name, ready ? ready->number : 0, leftover->ready);
            differs = true;
        }
    }
    return differs;
}

static bool play_differs(BrokerVhost target, const CapturedRun *captured, const Scenario *topology,
                         bool first, Text *report) {
    RunReplay replay = {target, captured,
                        .session = session_new((SessionOptions){
                            {target.server->port, target.vhost}, captured->contents, false, true})};
    declare_topology(&replay, topology, first);
    replay.began_us = clock_now_us();
    bool in_step = true;
    ARRAY_EACH (const ClientAction, action, &captured->actions) {
        in_step = in_step && keep_pace(&replay, action->at_us, action->answered);
        if (in_step) {
            take_cue(&replay, action);
        }
    }
    if (in_step) {
        keep_pace(&replay, captured->end_us + 200 * MILLISECOND * captured->speedup,
                  captured->answered);
    }
    const bool differs = describe_differences(&replay, report);
    disrupt_broker(target.server, replay.session, DISRUPTION_ALARM_OFF);
    session_free(replay.session);
    array_free(&replay.channels);
    array_free(&replay.sockets);
    arena_free(&replay.arena);
    return differs;
}

ComparisonResult replay_run(BrokerVhost target, const CapturedRun *captured,
                            const Scenario *topology, Text *report) {
    Text first = {0};
    Text again = {0};
    ComparisonResult result = play_differs(target, captured, topology, true, &first)
                                  ? COMPARISON_DIFFERENT
                                  : COMPARISON_SAME;
    for (uint32_t plays = 1; result == COMPARISON_DIFFERENT && plays < MAX_PLAYS; plays++) {
        text_clear(&again);
        play_differs(target, captured, topology, false, &again);
        result = strcmp(text_string(&first), text_string(&again)) == 0 ? result : COMPARISON_FLAKY;
    }
    text_format(report, "%s: %s; %u frames sent and %u answered", captured->name,
                result == COMPARISON_SAME ? "the same"
                : result == COMPARISON_DIFFERENT
                    ? "differs"
                    : "left out, since RabbitMQ plays it in more than one way",
                captured->actions.count, captured->answers.count);
    if (captured->speedup > 1) {
        text_format(report, "; %u times as fast", captured->speedup);
    }
    if (captured->cut_for) {
        text_format(report, "; up to %s, as %s", time_describe(captured->end_us).text,
                    captured->cut_for);
    }
    text_format(report, "\n%s", text_string(&first));
    array_free(&first);
    array_free(&again);
    return result;
}
