#include <math.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "scenario/reader/read.h"
#include "scenario/recording/recording.h"

/* A program can send bytes and numbers that JSON cannot hold. */
static const char *portable_text(Arena *arena, const char *text) {
    if (!text || is_utf8(text)) {
        return text;
    }
    char *copy = arena_string(arena, text);
    for (char *byte = copy; *byte; byte++) {
        if ((unsigned char)*byte > 127) {
            *byte = '?';
        }
    }
    return copy;
}

static Json portable(Arena *arena, Json json) {
    json.key = portable_text(arena, json.key);
    json.text = portable_text(arena, json.text);
    json.number = fmin(fmax(json.number, -MAX_EXACT_INTEGER), MAX_EXACT_INTEGER);
    Json *children = arena_new(arena, json.children.count * sizeof *children);
    for (uint32_t i = 0; i < json.children.count; i++) {
        children[i] = portable(arena, json.children.items[i]);
    }
    json.children.items = children;
    return json;
}

static void take_content(RecordedInput *out, const Content *content) {
    const Bytes body = content_body(content);
    const bool is_short_text = body.count <= MAX_RECORDED_BODY_BYTES &&
                               strlen(body.items) == body.count && is_utf8(body.items);
    out->content = *content;
    out->content.body = is_short_text ? body.items : "";
    out->content.body_bytes = is_short_text ? 0 : body.count;
    out->request.exchange = content->exchange;
    out->request.routing_key = content->routing_key;
    for (TextProperty property = 0; property < TEXT_PROPERTY_COUNT; property++) {
        out->texts[property] = content_property(content, property);
    }
    if (content->properties) {
        out->extra_keys.items = content->properties->extra_keys.items;
        out->extra_keys.count = content->properties->extra_keys.count;
    }
}

static void take_frame(RecordedInput *out, const Input *input) {
    const Frame *frame = &input->frame;
    const Method method = out->method = frame->method;
    if (frame_has_request(method)) {
        out->request = *frame->request;
    } else if (method == METHOD_BASIC_PUBLISH) {
        out->mandatory = frame->publish.mandatory;
        out->message = input->message.index;
        take_content(out, input->content);
    } else if (input->step) {
        out->settlement = frame->settlement;
        out->request.requeue = frame->settlement.requeue;
    } else if (method == METHOD_BASIC_CANCEL || method == METHOD_BASIC_CANCEL_OK) {
        out->request.consumer_tag = frame->consumer_tag;
        out->request.no_wait = frame->cancel_no_wait;
    } else if (method != METHOD_CHANNEL_CLOSE_OK && method != METHOD_CONNECTION_CLOSE_OK) {
        out->reply_code = frame->reply.reply_code;
        out->reply_text = frame->reply.reply_text;
    }
}

static RecordedInput recorded_input(Arena *arena, const Scenario *scenario, const Input *input) {
    RecordedInput out = *(const RecordedInput *)RECORDED_INPUT_TYPE.defaults;
    out.input = *input;
    out.channel = input->channel_number;
    out.status = (uint32_t)input->status;
    if (input->kind == INPUT_FAULT) {
        const Json fault = fault_json(arena, scenario, input->fault);
        out.fault = json_keep(
            arena, json_with(arena, &fault, json_keyed("at", json_time(arena, input->at_us))));
    } else if (scenario->inputs->clients.count > 1) {
        const uint32_t instance = input->client - scenario->publishers.count;
        const ClientTarget one = {scenario->instances.items[instance].name, CLIENT_CONSUMER,
                                  instance, 1};
        out.client = json_keep(arena, target_json(arena, scenario, one));
    }
    if (input->kind == INPUT_FRAME) {
        take_frame(&out, input);
    } else if (input->step) {
        out.effect = input->step->effect.name;
        out.message = input->message.index;
    }
    return out;
}

static Json texts_json(Arena *arena, const RecordedInput *input) {
    JsonArray items = {0};
    ARRAY_EACH (const char *const, key, &input->extra_keys) {
        array_push(&items, json_string(*key));
    }
    return json_end_list(arena, &items);
}

/* Returns the field's value, or null if it has none. */
static Json field_json(Arena *arena, const JsonField *field, const RecordedInput *input) {
    const void *value = (const char *)input + field->offset;
    const JsonType *type = field->type;
    if (field->later) {
        return *(const Json *const *)value ? **(const Json *const *)value : JSON_NOTHING;
    }
    if (type == &PRIORITY_TYPE) {
        return json_number(*(const int16_t *)value);
    }
    switch (type->kind) {
    case TYPE_BOOL:
        return json_bool(*(const bool *)value);
    case TYPE_COUNT:
        return json_number(*(const uint32_t *)value);
    case TYPE_INTEGER:
        return json_number((double)*(const uint64_t *)value);
    case TYPE_TIME:
        return json_time(arena, *(const Micros *)value);
    case TYPE_MAP:
        return table_json(arena, *(const Table *)value);
    case TYPE_LIST:
        return texts_json(arena, input);
    default: {
        const char *text = type->kind == TYPE_CHOICE ? type_choice(type, *(const uint32_t *)value)
                                                     : *(const char *const *)value;
        return text ? json_string(text) : JSON_NOTHING;
    }
    }
}

static Json input_json(Arena *arena, const RecordedInput *input) {
    JsonArray members = {0};
    for (const JsonField *field = RECORDED_INPUT_TYPE.fields; field->key; field++) {
        const Json value = field_json(arena, field, input);
        const Json usual = field_json(arena, field, RECORDED_INPUT_TYPE.defaults);
        if (value.kind != JSON_NULL && !json_equal(&value, &usual)) {
            json_add(&members, field->key, value);
        }
    }
    return json_end_object(arena, &members);
}

/* A page sets the version that it shows, and that must not change the checksum. */
static const Json *with_version(Arena *arena, const Json *json, Version version) {
    const Json *own = json_get(json, "broker");
    Json broker = own ? *own : (Json){.kind = JSON_OBJECT};
    json_set(arena, &broker, "version", json_string(version_name(version)));
    return json_keep(arena, json_with(arena, json, json_keyed("broker", broker)));
}

Json recording_add(Arena *arena, const Scenario *scenario, const Json *json) {
    json = with_version(arena, json, scenario->broker.version);
    const InputLog *log = scenario->inputs;
    const uint32_t count = MIN(log->inputs.count, MAX_RECORDED_INPUTS);
    const uint64_t events =
        count < log->inputs.count ? log->inputs.items[count].after_event : log->known_events;
    JsonArray members = {0};
    json_add(&members, "client", target_json(arena, scenario, log->clients));
    if (log->unannounced) {
        json_add(&members, "unannounced", json_bool(true));
    }
    json_add(&members, "events", json_number((double)events));
    json_add(&members, "checksum", json_string(recording_checksum(arena, json)));
    JsonArray items = {0};
    for (uint32_t i = 0; i < MIN(log->names.count, MAX_RECORDED_INPUTS); i++) {
        const MessageName *name = &log->names.items[i];
        array_push(&items, json_object_of(arena, json_keyed("message", json_number(name->id.index)),
                                          json_keyed("id", json_string(name->name))));
    }
    if (items.count > 0) {
        json_add(&members, "ids", json_end_list(arena, &items));
    }
    for (uint32_t i = 0; i < count; i++) {
        const RecordedInput input = recorded_input(arena, scenario, &log->inputs.items[i]);
        array_push(&items, input_json(arena, &input));
    }
    json_add(&members, "inputs", json_end_list(arena, &items));
    return json_with(arena, json,
                     json_keyed("recording", portable(arena, json_end_object(arena, &members))));
}
