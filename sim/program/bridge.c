#include "program/bridge.h"

#include "json/json.h"

Input bridge_input(LiveRun *run, ClientId client, const ServerEvent *event) {
    Input input = {.kind = event->kind == SERVER_CONNECTED ? INPUT_CONNECT : INPUT_HANG_UP,
                   .client = client.index,
                   .socket = event->socket.index,
                   .message = NO_ID(MessageId)};
    if (event->kind != SERVER_FRAME) {
        return input;
    }
    input.kind = INPUT_FRAME;
    input.channel_number = event->channel_number;
    input.frame = event->frame;
    if (event->frame.method == METHOD_BASIC_PUBLISH) {
        input.content = content_get(live_run_contents(run), event->frame.publish.message.content);
        input.message = live_run_published_message(
            run, client, content_property(input.content, PROPERTY_MESSAGE_ID));
    }
    return input;
}

/* The id is escaped in a JSON body, where it can only be inside a string. */
static const char *body_with_id(Arena *arena, const MessageBody *body, const char *id) {
    static const char PLACEHOLDER[] = "{id}";
    Text quoted = {0};
    const Json string = json_string(id);
    json_print_line(&string, &quoted);
    const char *written =
        body->is_json ? arena_format(arena, "%.*s", (int)quoted.count - 2, quoted.items + 1) : id;
    array_free(&quoted);
    Text text = {0};
    const char *rest = body->text;
    for (const char *at = NULL; (at = strstr(rest, PLACEHOLDER)); rest = at + strlen(PLACEHOLDER)) {
        text_format(&text, "%.*s%s", (int)(at - rest), rest, written);
    }
    text_add(&text, rest);
    return text_keep(arena, &text);
}

static ContentId as_a_program_sees_it(LiveRun *run, Message message) {
    const Scenario *scenario = live_run_scenario(run);
    Content content = *content_get(live_run_contents(run), message.content);
    if (content.properties) {
        return message.content; /* a real program has published it */
    }
    Arena arena = {0};
    Text name = {0};
    scenario_message_name(scenario, message.id, &name);
    const char *id = text_keep(&arena, &name);
    const MessageBody *body = scenario_message_body(scenario, message.id);
    ContentProperties properties = {.text[PROPERTY_MESSAGE_ID] = bytes_of(id)};
    content.properties = &properties;
    if (body) {
        content.body = body_with_id(&arena, body, id);
        properties.text[PROPERTY_CONTENT_TYPE] =
            bytes_of(body->is_json ? "application/json" : "text/plain");
        properties.text[PROPERTY_CONTENT_ENCODING] = bytes_of("utf-8");
    }
    const ContentId complete = content_intern(live_run_contents(run), &content);
    arena_free(&arena);
    return complete;
}

void bridge_output(LiveRun *run, Server *server, const Output *output) {
    const SocketId socket = {output->socket};
    Frame frame = output->frame;
    if (output->kind == OUTPUT_RESET) {
        server_reset(server, socket);
        return;
    }
    if (frame_delivers(&frame)) {
        frame.delivery.message.content = as_a_program_sees_it(run, frame.delivery.message);
    }
    server_send(server, socket, output->channel_number, &frame);
}
