#include "tutor/lesson/page_client.h"

#include <string.h>

ClientNames page_clients(const Lesson *lesson, const Page *page) {
    while (page != lesson->pages.items && !page_restarts(page)) {
        page--;
    }
    return page->clients.count ? page->clients : lesson->clients;
}

static const char *find_client(ClientNames clients, const char *name) {
    ARRAY_EACH (const uint32_t, position, &clients) {
        if (name && strcmp(CLIENT_FILES[*position].name, name) == 0) {
            return CLIENT_FILES[*position].name;
        }
    }
    return NULL;
}

const char *client_to_show(ClientNames clients, const char *chosen) {
    const ClientFile *file = client_file_find(chosen);
    const char *found = find_client(clients, chosen);
    found = found || !file ? found : find_client(clients, file->library);
    return found || clients.count == 0 ? found : CLIENT_FILES[clients.items[0]].name;
}

static Json consumer_with_client(Arena *arena, const Json *consumer, const ClientProfile *client) {
    const Json kept[] = {json_keyed("concurrency", json_number(1)),
                         json_keyed("work_blocks_heartbeats", json_bool(false))};
    if (consumer->kind != JSON_OBJECT || json_get(consumer, "client")) {
        return *consumer;
    }
    Json changed = json_with(arena, consumer, json_keyed("client", json_string(client->name)));
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        if (json_get(client->consumer_defaults, kept[i].key) && !json_get(consumer, kept[i].key)) {
            changed = json_with(arena, &changed, kept[i]);
        }
    }
    return changed;
}

const Json *scenario_with_client(Arena *arena, const Json *scenario, const char *client) {
    const Json *consumers = json_get(scenario, "consumers");
    if (!client || !json_item(consumers, 0)) {
        return scenario;
    }
    const ClientProfile *profile = client_profile_named(arena, client);
    JsonArray changed = {0};
    JSON_EACH (consumer, consumers) {
        array_push(&changed, consumer_with_client(arena, consumer, profile));
    }
    Json list = *consumers;
    list.children = json_end_list(arena, &changed).children;
    return json_keep(arena, json_with(arena, scenario, list));
}

static Markup markup_of(Arena *arena, Text *text) {
    return text->count ? json_keep(arena, json_string(text_keep(arena, text))) : NULL;
}

ClientNotes page_client_notes(Arena *arena, const Lesson *lesson, const Page *page,
                              const char *chosen) {
    const ClientProfile *own = client_profile_named(arena, chosen);
    const char *shown = client_to_show(page_clients(lesson, page), chosen);
    Text differs = {0};
    Text about = {0};
    if (own && shown && strcmp(shown, own->name) != 0) {
        text_format(&differs, "This page shows %s, and not %s.",
                    client_profile_named(arena, shown)->title, own->title);
    }
    if (own && page->client_fact) {
        text_add(&about, own->facts[page->client_fact]);
    }
    if (own && own->fixes[page->client_fix]) {
        text_format(&about, "%s%s", about.count ? " " : "", own->fixes[page->client_fix]);
    }
    return (ClientNotes){markup_of(arena, &differs), markup_of(arena, &about)};
}
