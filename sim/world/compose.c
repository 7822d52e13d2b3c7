#include "world/compose.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

typedef ARRAY(TableEntry) Headers;

#define LARGEST_HEADER 9e18

static const Content PLAIN = {
    .routing_key = "", .body = "", .priority = PRIORITY_UNSET, .persistent = true};

static void apply(Content *content, const Properties *properties) {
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
    if (properties->persistent != WANT_ANY) {
        content->persistent = properties->persistent == WANT_TRUE;
    }
}

ContentId compose_content(ContentStore *contents, const PublisherSpec *spec, const char *label,
                          const Properties *override) {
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

static void set_header(Headers *headers, TableEntry entry) {
    ARRAY_EACH (TableEntry, header, headers) {
        if (strcmp(header->key, entry.key) == 0) {
            *header = entry;
            return;
        }
    }
    array_push(headers, entry);
}

Publish compose_republish(ContentStore *contents, const Step *step, const Delivery *delivery) {
    const Properties *properties = &step->publish.properties;
    Arena arena = {0};
    const Content *original = content_read(contents, delivery->message.content, &arena);
    Headers headers = {0};
    ARRAY_EACH (const TableEntry, header, &original->headers) {
        array_push(&headers, *header);
    }
    ARRAY_EACH (const TableEntry, header, &properties->headers) {
        set_header(&headers, *header);
    }
    if (step->publish.increment) {
        const int64_t count = delivery_header(contents, delivery, step->publish.increment);
        const Value raised =
            value_raised(table_find(original->headers, step->publish.increment), count);
        set_header(&headers, (TableEntry){step->publish.increment, raised});
    }
    Content content = PLAIN;
    content.routing_key = original->routing_key;
    content.body = original->body;
    apply(&content, properties);
    content.exchange = step->publish.exchange;
    content.headers = (Table){headers.items, headers.count};
    Publish publish = {delivery->message, .mandatory = properties->mandatory == WANT_TRUE};
    publish.message.content = content_intern(contents, &content);
    array_free(&headers);
    arena_free(&arena);
    return publish;
}

int64_t delivery_header(const ContentStore *contents, const Delivery *delivery, const char *name) {
    if (delivery->delivery_count > 0 && strcmp(name, "x-delivery-count") == 0) {
        return delivery->delivery_count;
    }
    if (delivery->acquired_count > 0 && strcmp(name, "x-acquired-count") == 0) {
        return delivery->acquired_count;
    }
    const Content *content = content_get(contents, delivery->message.content);
    const Value *value = table_find(content->headers, name);
    switch (value ? value->kind : VALUE_VOID) {
    case VALUE_INTEGER:
        return value_after_laps(value, content_laps(delivery->message.content));
    case VALUE_DOUBLE:
        return (int64_t)floor(CLAMP(value->real, -LARGEST_HEADER, LARGEST_HEADER));
    case VALUE_STRING:
        return strtoll(value->string, NULL, 10);
    default:
        return 0;
    }
}
