#include "world/clients/message_content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/min_max.h"

#define LARGEST_HEADER 9e18

static const Content PLAIN = {
    .routing_key = "", .body = "", .priority = PRIORITY_UNSET, .persistent = true};

static void apply(Content *content, const MessageProperties *properties) {
    if (properties->routing_key) {
        content->routing_key = properties->routing_key;
    }
    if (properties->label) {
        content->body = properties->label;
    }
    if (properties->expiration) {
        content->expiration = properties->expiration;
    }
    if (properties->headers.count > 0) {
        content->headers = properties->headers;
    }
    if (properties->priority != PRIORITY_UNSET) {
        content->priority = properties->priority;
    }
    if (properties->persistent != OPTIONAL_UNSET) {
        content->persistent = properties->persistent == OPTIONAL_TRUE;
    }
}

ContentId compose_content(ContentStore *contents, const PublisherSpec *spec, const char *label,
                          const MessageProperties *override) {
    Content content = PLAIN;
    content.exchange = spec->exchange;
    apply(&content, &spec->properties);
    if (label) {
        content.body = label;
    }
    if (override) {
        apply(&content, override);
    }
    return content_intern(contents, &content);
}

/* `headers` has room for one more. */
static void set_header(TableEntry *headers, uint32_t *count, TableEntry entry) {
    uint32_t position = 0;
    while (position < *count && strcmp(headers[position].key, entry.key) != 0) {
        position++;
    }
    headers[position] = entry;
    *count = MAX(*count, position + 1);
}

Content compose_forward(Arena *arena, const Content *original, const Step *step, int64_t counter) {
    const MessageProperties *properties = &step->publish.properties;
    Content content = PLAIN;
    content.routing_key = original->routing_key;
    content.body = original->body;
    apply(&content, properties);
    content.exchange = step->publish.exchange;
    TableEntry *headers = arena_new(
        arena, (original->headers.count + properties->headers.count + 1) * sizeof *headers);
    uint32_t count = 0;
    ARRAY_EACH (const TableEntry, header, &original->headers) {
        headers[count++] = *header;
    }
    ARRAY_EACH (const TableEntry, header, &properties->headers) {
        set_header(headers, &count, *header);
    }
    if (step->publish.increment) {
        set_header(headers, &count, (TableEntry){step->publish.increment, value_integer(counter)});
    }
    content.headers = (Table){headers, count};
    return content;
}

Publish compose_republish(ContentStore *contents, const Step *step, const Delivery *delivery) {
    const char *increment = step->publish.increment;
    Arena arena = {0};
    const Content content =
        compose_forward(&arena, content_get(contents, delivery->message.content), step,
                        increment ? delivery_header(contents, delivery, increment) + 1 : 0);
    Publish publish = {delivery->message,
                       .mandatory = step->publish.properties.mandatory == OPTIONAL_TRUE};
    publish.message.content = content_intern(contents, &content);
    arena_free(&arena);
    return publish;
}

int64_t header_number(Table headers, const char *name) {
    const Value *value = table_find(headers, name);
    switch (value ? value->kind : VALUE_VOID) {
    case VALUE_INTEGER:
        return value->integer;
    case VALUE_DOUBLE:
        return (int64_t)floor(CLAMP(value->real, -LARGEST_HEADER, LARGEST_HEADER));
    case VALUE_STRING:
        return (int64_t)CLAMP(strtoll(value->string, NULL, 10), -(int64_t)LARGEST_HEADER,
                              (int64_t)LARGEST_HEADER);
    default:
        return 0;
    }
}

bool is_delivery_header(const char *name) {
    return strcmp(name, "x-delivery-count") == 0 || strcmp(name, "x-acquired-count") == 0;
}

int64_t delivery_header(const ContentStore *contents, const Delivery *delivery, const char *name) {
    if (delivery->delivery_count > 0 && strcmp(name, "x-delivery-count") == 0) {
        return delivery->delivery_count;
    }
    if (delivery->acquired_count > 0 && strcmp(name, "x-acquired-count") == 0) {
        return delivery->acquired_count;
    }
    return header_number(content_get(contents, delivery->message.content)->headers, name);
}
