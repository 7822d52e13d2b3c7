#include "conformance/recital.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "wire/transcript.h"

enum {
    MOST_PLAYS = 3
};

/* How much later than the model a real broker may answer. */
static const Micros GRACE_US = 5 * SECOND;

typedef struct {
    Venue venue;
    const Conversation *conversation;
    Session *session;
    Arena arena;
    ARRAY(ChannelId) channels; /* the session's, by the model's; none until it is opened */
    ARRAY(ConnectionId) sockets;
    Micros began_us; /* on the real clock, when the model's was at 0 */
} Recital;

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

static Frame hasten(Recital *recital, Frame frame) {
    const Conversation *conversation = recital->conversation;
    const int64_t speedup = MAX(conversation->speedup, 1);
    if (frame.method == METHOD_BASIC_PUBLISH) {
        ContentId *id = &frame.publish.message.content;
        Content content = *content_get(conversation->contents, *id);
        if (content.expiration && speedup > 1) {
            content.expiration = arena_format(&recital->arena, "%lld",
                                              strtoll(content.expiration, NULL, 10) / speedup);
            *id = content_intern(conversation->contents, &content);
        }
    } else if (frame.method == METHOD_BASIC_CONSUME || frame.method == METHOD_QUEUE_DECLARE) {
        Request *request = arena_copy(&recital->arena, frame.request, sizeof *request);
        ARRAY_EACH (const TableEntry, entry, &frame.request->arguments) {
            if (is_time_key(entry->key) && entry->value.kind == VALUE_INTEGER) {
                const Value shorter = value_integer(entry->value.integer / speedup);
                request->arguments =
                    table_with(&recital->arena, request->arguments, entry->key, &shorter);
            }
        }
        frame.request = request;
    }
    return frame;
}

/* The earlier channels of its connection are opened first, so that it gets the same number. */
static ChannelId real_channel(Recital *recital, ChannelId channel) {
    const ConnectionId *connections = recital->conversation->connections.items;
    ConnectionId socket = NO_ID(ConnectionId);
    for (uint32_t i = 0; i <= channel.index; i++) {
        if (i == recital->channels.count) {
            array_push(&recital->channels, NO_ID(ChannelId));
            array_push(&recital->sockets, NO_ID(ConnectionId));
        }
        if (!id_equal(connections[i], connections[channel.index])) {
            continue;
        }
        if (!id_valid(recital->channels.items[i])) {
            recital->sockets.items[i] =
                id_valid(socket) ? socket : session_connect(recital->session);
            recital->channels.items[i] =
                session_open_channel(recital->session, recital->sockets.items[i]);
        }
        socket = recital->sockets.items[i];
    }
    return recital->channels.items[channel.index];
}

static void declare_each(Recital *recital, ChannelId channel, Method method,
                         const Request *requests, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const bool joins_exchanges = method == METHOD_QUEUE_BIND && requests[i].destination;
        session_send(recital->session, &(Frame){joins_exchanges ? METHOD_EXCHANGE_BIND : method,
                                                channel, .request = &requests[i]});
    }
}

/* Declaring what the definitions have made fails unless they made it right; and on the first play
 * the bindings are only theirs. */
static void declare_topology(Recital *recital, const Scenario *topology, bool imported) {
    Session *session = recital->session;
    const ConnectionId connection = session_connect(session);
    const ChannelId channel = session_open_channel(session, connection);
    ARRAY_EACH (const Request, queue, &topology->queues) {
        Request look = *queue;
        look.passive = true;
        declare_each(recital, channel, METHOD_QUEUE_DECLARE,
                     arena_copy(&recital->arena, &look, sizeof look), imported);
    }
    declare_each(recital, channel, METHOD_EXCHANGE_DECLARE, topology->exchanges.items,
                 topology->exchanges.count);
    declare_each(recital, channel, METHOD_QUEUE_DECLARE, topology->queues.items,
                 topology->queues.count);
    declare_each(recital, channel, METHOD_QUEUE_BIND, topology->bindings.items,
                 imported ? 0 : topology->bindings.count);
    session_drop(session, connection);
}

static uint32_t count_answers(const Recital *recital) {
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, session_heard(recital->session)) {
        count += !is_confirm(frame);
    }
    return count;
}

/* Waits for that moment of the model's, and for what the model had said by then. */
static bool keep_pace(Recital *recital, Micros at_us, uint32_t answered) {
    if (recital->conversation->speedup > 0) {
        const Micros due_us = recital->began_us + at_us / recital->conversation->speedup;
        session_listen(recital->session, MAX(0, due_us - clock_now_us()));
    }
    const Micros limit_us = clock_now_us() + GRACE_US;
    while (count_answers(recital) < answered && clock_now_us() < limit_us) {
        session_listen(recital->session, MILLISECOND);
    }
    return count_answers(recital) >= answered;
}

static void take_cue(Recital *recital, const Cue *cue) {
    static const Upset UPSETS[] = {[CUE_RESTART] = UPSET_RESTART,
                                   [CUE_CRASH] = UPSET_CRASH,
                                   [CUE_ALARM_ON] = UPSET_ALARM_ON,
                                   [CUE_ALARM_OFF] = UPSET_ALARM_OFF};
    if (cue->kind > CUE_DROP) {
        const Micros before_us = clock_now_us();
        upset_broker(recital->venue.server, recital->session, UPSETS[cue->kind]);
        recital->began_us += clock_now_us() - before_us;
        return;
    }
    Frame frame = cue->kind == CUE_SEND ? hasten(recital, cue->frame) : cue->frame;
    frame.channel = real_channel(recital, cue->frame.channel);
    if (cue->kind == CUE_DROP) {
        session_drop(recital->session, recital->sockets.items[cue->frame.channel.index]);
    } else {
        session_send(recital->session, &frame);
    }
    session_await_log(recital->session);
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
static Json stream(Recital *recital, const Frames *frames, ChannelId channel, bool confirms,
                   uint32_t limit) {
    Arena *arena = &recital->arena;
    Json *items = arena_new(arena, frames->count * sizeof *items);
    uint32_t count = 0;
    ARRAY_EACH (const Frame, frame, frames) {
        if (!id_equal(frame->channel, channel) || is_confirm(frame) != confirms || count == limit) {
            continue;
        }
        Json json = transcript_frame(arena, frame, recital->conversation->contents);
        if (frame->method == METHOD_BASIC_DELIVER || frame->method == METHOD_BASIC_GET_OK) {
            json =
                json_with(arena, &json,
                          json_keyed("message_id", json_number(frame->delivery.message.id.index)));
        }
        items[count++] = recital->conversation->speedup > 1 ? timeless(arena, &json) : json;
    }
    return (Json){.kind = JSON_LIST, .children = {items, count}};
}

/* A real broker may be further on with its confirms, since its disk is quicker than a lesson's; and
 * with anything if the conversation ends where a timer is about to fire. */
static bool describe_channel(Recital *recital, ChannelId channel, bool confirms, Text *report) {
    const Conversation *conversation = recital->conversation;
    const Json model = stream(recital, &conversation->answers, channel, confirms, UINT32_MAX);
    const bool open_ended = confirms || conversation->leftovers.count == 0;
    const ChannelId opened = channel.index < recital->channels.count
                                 ? recital->channels.items[channel.index]
                                 : NO_ID(ChannelId);
    const Json real = stream(recital, session_heard(recital->session), opened, confirms,
                             open_ended ? model.children.count : UINT32_MAX);
    return frames_describe(arena_format(&recital->arena, "channel %u", channel.index), &real,
                           &model, report);
}

static bool describe_differences(Recital *recital, Text *report) {
    const Conversation *conversation = recital->conversation;
    const Json queues = session_settle(recital->session, &recital->arena);
    const Json set_up = stream(recital, session_heard(recital->session), (ChannelId){0}, false, 1);
    bool differs = frames_describe("the channel that declares", &set_up, NULL, report);
    for (ChannelId id = {0}; !differs && id.index < conversation->connections.count; id.index++) {
        differs = describe_channel(recital, id, false, report) ||
                  describe_channel(recital, id, true, report);
    }
    ARRAY_EACH (const Leftover, leftover, &conversation->leftovers) {
        const Json *ready = json_get(json_get(&queues, leftover->name), "ready");
        if (!differs && (!ready || ready->number != leftover->ready)) {
            text_format(report, "  %s ends with %.0f ready on RabbitMQ, and %u in the model\n",
                        leftover->name, ready ? ready->number : 0, leftover->ready);
            differs = true;
        }
    }
    return differs;
}

static bool play_differs(Venue venue, const Conversation *conversation, const Scenario *topology,
                         bool first, Text *report) {
    Recital recital = {
        venue, conversation,
        .session = session_new((SessionOptions){
            {venue.server->port, venue.vhost}, conversation->contents, false, true})};
    declare_topology(&recital, topology, first);
    recital.began_us = clock_now_us();
    bool in_step = true;
    ARRAY_EACH (const Cue, cue, &conversation->cues) {
        in_step = in_step && keep_pace(&recital, cue->at_us, cue->answered);
        if (in_step) {
            take_cue(&recital, cue);
        }
    }
    if (in_step) {
        keep_pace(&recital, conversation->end_us + 200 * MILLISECOND * conversation->speedup,
                  conversation->answered);
    }
    const bool differs = describe_differences(&recital, report);
    upset_broker(venue.server, recital.session, UPSET_ALARM_OFF);
    session_free(recital.session);
    array_free(&recital.channels);
    array_free(&recital.sockets);
    arena_free(&recital.arena);
    return differs;
}

Agreement recite(Venue venue, const Conversation *conversation, const Scenario *topology,
                 Text *report) {
    Text first = {0};
    Text again = {0};
    Agreement agreement = play_differs(venue, conversation, topology, true, &first)
                              ? AGREEMENT_DIFFERENT
                              : AGREEMENT_SAME;
    for (uint32_t plays = 1; agreement == AGREEMENT_DIFFERENT && plays < MOST_PLAYS; plays++) {
        text_clear(&again);
        play_differs(venue, conversation, topology, false, &again);
        agreement =
            strcmp(text_string(&first), text_string(&again)) == 0 ? agreement : AGREEMENT_UNSTEADY;
    }
    text_format(report, "%s: %s; %u frames sent and %u answered", conversation->name,
                agreement == AGREEMENT_SAME ? "the same"
                : agreement == AGREEMENT_DIFFERENT
                    ? "differs"
                    : "left out, since RabbitMQ plays it in more than one way",
                conversation->cues.count, conversation->answers.count);
    if (conversation->speedup > 1) {
        text_format(report, "; %u times as fast", conversation->speedup);
    }
    if (conversation->cut_for) {
        text_format(report, "; up to %s, as %s", time_describe(conversation->end_us).text,
                    conversation->cut_for);
    }
    text_format(report, "\n%s", text_string(&first));
    array_free(&first);
    array_free(&again);
    return agreement;
}
