#include <inttypes.h>

#include "base/memory.h"
#include "scenario/reader/draft.h"
#include "scenario/recording/recording.h"

enum {
    MAX_BODY_BYTES = 128 << 20
};

static const JsonType INPUT_KIND_TYPE = {
    CHOICE_OF(InputKind, "an action of a program"),
    .names = (const char *const[]){"connect", "send", "hang_up", "effect", "ledger", "exit", "idle",
                                   "fault", NULL}};

static const char *method_name_at(uint32_t at) {
    return at < METHOD_COUNT ? method_name(at) : NULL;
}

static const JsonType METHOD_TYPE = {CHOICE_OF(Method, "a method"), .name_at = method_name_at};

#define REQUEST(key, AT)                                                                           \
    { #key, AT(RecordedInput, request.key), "An argument of the method." }
#define PROPERTY(key, index)                                                                       \
    { key, STRING_AT(RecordedInput, texts[index]), "A property of the message." }

/* The writer uses this table too. It leaves out the values that are the default. */
static const JsonField INPUT_FIELDS[] = {
    {"after", UNSIGNED_AT(RecordedInput, input.after_event), "The number of the event before it.",
     .required = true},
    {"at", TIME_AT(RecordedInput, input.at_us), "When it happens. Default: 0s."},
    {"do", VALUE_AT(RecordedInput, input.kind, &INPUT_KIND_TYPE), "What the program does.",
     .required = true},
    {"client", DEFERRED_AT(RecordedInput, client, &NAME_TYPE),
     "Who does it, if there are several."},
    {"socket", COUNT_AT(RecordedInput, input.socket, 0, UINT32_MAX), "Which of its connections."},
    {"channel", COUNT_AT(RecordedInput, channel, 0, UINT16_MAX), "Its number for the channel."},
    {"method", VALUE_AT(RecordedInput, method, &METHOD_TYPE), "The AMQP method that it sends."},
    {"effect", NAME_AT(RecordedInput, effect), "The effect that it applies."},
    {"message", COUNT_AT(RecordedInput, message, 0, MAX_MESSAGES), "The number of the message."},
    {"key", COUNT_AT(RecordedInput, input.key, 0, MAX_MESSAGES), "Equal keys have equal numbers."},
    {"status", COUNT_AT(RecordedInput, status, 0, 255), "The status with which it exits."},
    {"fault", DEFERRED_AT(RecordedInput, fault, &FAULT_TYPE), "A fault that the user applied."},
    REQUEST(queue, SHORT_TEXT_AT),
    REQUEST(exchange, SHORT_TEXT_AT),
    REQUEST(destination, SHORT_TEXT_AT),
    REQUEST(type, SHORT_TEXT_AT),
    REQUEST(routing_key, SHORT_TEXT_AT),
    REQUEST(consumer_tag, SHORT_TEXT_AT),
    REQUEST(arguments, TABLE_AT),
    {"prefetch_count", COUNT_AT(RecordedInput, request.prefetch_count, 0, MAX_PREFETCH),
     "An argument of the method."},
    {"prefetch_size", COUNT_AT(RecordedInput, request.prefetch_size, 0, UINT32_MAX),
     "An argument of the method."},
    REQUEST(global, BOOL_AT),
    REQUEST(durable, BOOL_AT),
    REQUEST(passive, BOOL_AT),
    REQUEST(exclusive, BOOL_AT),
    REQUEST(auto_delete, BOOL_AT),
    REQUEST(internal, BOOL_AT),
    REQUEST(no_ack, BOOL_AT),
    REQUEST(requeue, BOOL_AT),
    REQUEST(no_wait, BOOL_AT),
    REQUEST(if_unused, BOOL_AT),
    REQUEST(if_empty, BOOL_AT),
    REQUEST(active, BOOL_AT),
    {"delivery_tag", UNSIGNED_AT(RecordedInput, settlement.delivery_tag), "What it settles."},
    {"multiple", BOOL_AT(RecordedInput, settlement.multiple), "It settles the earlier tags too."},
    {"reply_code", COUNT_AT(RecordedInput, reply_code, 0, UINT16_MAX), "Why it closes."},
    {"reply_text", STRING_AT(RecordedInput, reply_text), "Why it closes."},
    {"mandatory", BOOL_AT(RecordedInput, mandatory), "An argument of basic.publish."},
    {"body", STRING_AT(RecordedInput, content.body), "The body, if it is a short text."},
    {"body_bytes", COUNT_AT(RecordedInput, content.body_bytes, 0, MAX_BODY_BYTES),
     "The size of any other body."},
    {"expiration", STRING_AT(RecordedInput, content.expiration), "A property of the message."},
    {"headers", TABLE_AT(RecordedInput, content.headers), "A property of the message."},
    {"priority", VALUE_AT(RecordedInput, content.priority, &PRIORITY_TYPE),
     "A property of the message."},
    {"persistent", BOOL_AT(RecordedInput, content.persistent), "A property of the message."},
    PROPERTY("content_type", PROPERTY_CONTENT_TYPE),
    PROPERTY("content_encoding", PROPERTY_CONTENT_ENCODING),
    PROPERTY("correlation_id", PROPERTY_CORRELATION_ID),
    PROPERTY("reply_to", PROPERTY_REPLY_TO),
    PROPERTY("message_id", PROPERTY_MESSAGE_ID),
    PROPERTY("message_type", PROPERTY_TYPE),
    PROPERTY("user_id", PROPERTY_USER_ID),
    PROPERTY("app_id", PROPERTY_APP_ID),
    {"extra_keys", LIST_AT(RecordedInput, extra_keys, &SHORT_TEXT_TYPE),
     "The routing keys in the CC and BCC headers."},
    {0},
};

const JsonType RECORDED_INPUT_TYPE = {
    OBJECT_OF(RecordedInput, "an input"),
    .defaults = &(const RecordedInput){.input.kind = INPUT_KIND_COUNT,
                                       .input.after_event = UINT64_MAX,
                                       .message = NO_INDEX,
                                       .method = METHOD_COUNT,
                                       .request = {"", "", "", "", "", "", .global = false},
                                       .reply_text = "",
                                       .content = {.body = "", .priority = PRIORITY_UNSET}},
    .fields = INPUT_FIELDS};

typedef struct {
    uint32_t message;
    const char *id;
} RecordedName;

static const JsonField NAME_FIELDS[] = {
    {"message", COUNT_AT(RecordedName, message, 0, MAX_MESSAGES), "The number of the message.",
     .required = true},
    {"id", SHORT_TEXT_AT(RecordedName, id), "Its message_id.", .required = true},
    {0},
};

static const JsonType RECORDED_NAME_TYPE = {OBJECT_OF(RecordedName, "an id"),
                                            .fields = NAME_FIELDS};

typedef struct {
    const Json *client;
    bool unannounced;
    uint64_t events;
    const char *checksum;
    SLICE(RecordedName) ids;
    SLICE(RecordedInput) inputs;
} RecordingDraft;

static const JsonField RECORDING_FIELDS[] = {
    {"client", DEFERRED_AT(RecordingDraft, client, &NAME_TYPE),
     "The client whose place the program took.", .required = true},
    {"unannounced", BOOL_AT(RecordingDraft, unannounced), "If true, acklab did not start it."},
    {"events", UNSIGNED_AT(RecordingDraft, events), "How many events the run had.",
     .required = true},
    {"checksum", STRING_AT(RecordingDraft, checksum), "It changes with the rest of the scenario.",
     .required = true},
    {"ids", LIST_UP_TO(RecordingDraft, ids, &RECORDED_NAME_TYPE, MAX_RECORDED_INPUTS),
     "The ids that the program gave its own messages."},
    {"inputs", LIST_UP_TO(RecordingDraft, inputs, &RECORDED_INPUT_TYPE, MAX_RECORDED_INPUTS),
     "All that the program did, in order."},
    {0},
};

const JsonType RECORDING_TYPE = {OBJECT_OF(RecordingDraft, "a recording"),
                                 .fields = RECORDING_FIELDS};

const char *recording_checksum(Arena *arena, const Json *scenario) {
    static const char *const FREE_KEYS[] = {"recording", "duration", "words"};
    Json fixed = *scenario;
    for (size_t i = 0; i < COUNT_OF(FREE_KEYS); i++) {
        fixed = json_without(arena, &fixed, FREE_KEYS[i]);
    }
    return arena_format(arena, "%08" PRIx32, (uint32_t)json_hash(&fixed));
}

typedef struct {
    const JsonReader *reader;
    const Scenario *scenario;
    InputLog log;
    uint64_t most_messages;
    size_t body_bytes; /* of all bodies that are given only by their size */
} RecordingReader;

static const Content *make_content(RecordingReader *recording, const RecordedInput *recorded,
                                   const Json *json) {
    Arena *arena = recording->reader->arena;
    ContentProperties properties = {
        .extra_keys = {recorded->extra_keys.items, recorded->extra_keys.count}};
    for (size_t i = 0; i < TEXT_PROPERTY_COUNT; i++) {
        properties.text[i] = recorded->texts[i] ? bytes_of(recorded->texts[i]) : (Bytes){0};
    }
    Content content = recorded->content;
    content.exchange = recorded->request.exchange;
    content.routing_key = recorded->request.routing_key;
    content.properties = arena_copy(arena, &properties, sizeof properties);
    recording->body_bytes += content.body_bytes;
    if (recording->body_bytes > MAX_BODY_BYTES) {
        problem_error(recording->reader->problems, json,
                      "the bodies of the recording have more than %d MB, the limit",
                      MAX_BODY_BYTES >> 20);
    } else if (content.body_bytes > 0) {
        content.body = arena_new(arena, content.body_bytes + 1);
    }
    return arena_copy(arena, &content, sizeof content);
}

static void make_frame(RecordingReader *recording, const RecordedInput *recorded, const Json *json,
                       Input *out) {
    const Method method = recorded->method;
    out->frame.method = method;
    if (method >= METHOD_BASIC_DELIVER &&
        (method < METHOD_CHANNEL_OPEN || method > METHOD_CHANNEL_ERROR)) {
        problem_error(recording->reader->problems, json_member_or_self(json, "method"),
                      "this input needs a \"method\" that a client can send");
    } else if (frame_has_request(method)) {
        MethodArguments request = recorded->request;
        request.channel_number = method == METHOD_CHANNEL_OPEN ? out->channel_number : 0;
        out->frame.request = arena_copy(recording->reader->arena, &request, sizeof request);
    } else if (method == METHOD_BASIC_PUBLISH) {
        out->frame.publish.mandatory = recorded->mandatory;
        out->content = make_content(recording, recorded, json);
    } else if (method == METHOD_BASIC_ACK || method == METHOD_BASIC_NACK ||
               method == METHOD_BASIC_REJECT) {
        out->frame.settlement = recorded->settlement;
        out->frame.settlement.requeue = recorded->request.requeue;
    } else if (method == METHOD_BASIC_CANCEL || method == METHOD_BASIC_CANCEL_OK) {
        out->frame.consumer_tag = recorded->request.consumer_tag;
        out->frame.cancel_no_wait = recorded->request.no_wait;
    } else {
        out->frame.reply = (CloseReply){.reply_text = recorded->reply_text,
                                        .reply_code = (uint16_t)recorded->reply_code};
    }
}

static uint32_t read_client(const RecordingReader *recording, const Json *json) {
    const Scenario *scenario = recording->scenario;
    const ClientTarget all = recording->log.clients;
    ClientTarget one = all;
    if (json && target_read(recording->reader, scenario, json, &one) &&
        (one.kind != all.kind || one.first - all.first >= all.count)) {
        problem_error(recording->reader->problems, json, "the recording is not of this client");
    }
    return one.first + (one.kind == CLIENT_CONSUMER ? scenario->publishers.count : 0);
}

static void add_input(RecordingReader *recording, const RecordedInput *recorded, const Json *json) {
    const JsonReader *reader = recording->reader;
    const uint32_t errors = reader->problems->errors;
    Input input = recorded->input;
    input.client = read_client(recording, recorded->client);
    input.channel_number = (uint16_t)recorded->channel;
    input.status = (int)recorded->status;
    input.message = (MessageId){recorded->message};
    const bool has_effect = input.kind == INPUT_EFFECT_CALL || input.kind == INPUT_LEDGER_LINE;
    if (input.kind == INPUT_FRAME) {
        make_frame(recording, recorded, json, &input);
    } else if ((has_effect && !recorded->effect) ||
               (input.kind == INPUT_FAULT && !recorded->fault)) {
        problem_error(reader->problems, json, "this input needs \"%s\"",
                      has_effect ? "effect" : "fault");
    } else if (has_effect) {
        const NameEntry *effect = name_index_require(reader, recording->scenario->names,
                                                     NAME_KIND_EFFECT, recorded->effect, json);
        input.effect = (EffectId){effect ? effect->first : 0};
    } else if (input.kind == INPUT_FAULT) {
        Fault *fault = arena_new(reader->arena, sizeof *fault);
        fault_read(reader, recording->scenario, recorded->fault, fault);
        input.fault = fault;
    }
    if ((has_effect || input.content) && recorded->message >= recording->most_messages) {
        problem_error(reader->problems, json_member_or_self(json, "message"),
                      "this input needs a \"message\" that the run can have");
    }
    if (reader->problems->errors == errors) {
        input_log_add(&recording->log, recording->scenario, input);
    }
}

const InputLog *recording_read(const JsonReader *reader, const Scenario *scenario,
                               const Json *json) {
    const Json *written = json_get(json, "recording");
    RecordingDraft draft = {0};
    RecordingReader recording = {reader, scenario, .log = {.arena = reader->arena, .ended = true}};
    if (!written || !json_read(reader, written, &RECORDING_TYPE, &draft) ||
        !target_read(reader, scenario, draft.client, &recording.log.clients)) {
        return NULL;
    }
    if (recording.log.clients.count == 0 ||
        strcmp(draft.checksum, recording_checksum(reader->arena, json)) != 0) {
        problem_error(reader->problems, json_get(written, "checksum"),
                      "the scenario has changed since this recording was made, and the program "
                      "might now do something else; record it again, or remove \"recording\"");
        return NULL;
    }
    const uint32_t errors = reader->problems->errors;
    recording.log.unannounced = draft.unannounced;
    recording.log.known_events = draft.events;
    recording.most_messages =
        scenario->message_count + (uint64_t)(draft.inputs.count + scenario->most_extra_messages) *
                                      (scenario->publishers.count + scenario->instances.count);
    for (uint32_t i = 0; i < draft.inputs.count; i++) {
        add_input(&recording, &draft.inputs.items[i], json_item(json_get(written, "inputs"), i));
    }
    ARRAY_EACH (const RecordedName, name, &draft.ids) {
        input_log_name_message(&recording.log, (MessageId){name->message}, name->id);
    }
    const InputLog *log = input_log_keep(&recording.log);
    return reader->problems->errors == errors ? log : NULL;
}
