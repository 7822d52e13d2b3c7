#include "sandbox/editing/client_fields.h"

#include <string.h>

#include "sandbox/editing/list_items.h"
#include "scenario/clients/client_profile.h"
#include "scenario/size_limits.h"

/* Returns NULL unless `entry` is a consumer with a client. */
static const ClientProfile *client_of(Arena *arena, const Json *lesson, const JsonPath *entry) {
    const Json *json =
        entry && list_of(entry) == LIST_CONSUMERS ? json_path_get(lesson, entry) : NULL;
    const ClientFile *file = client_file_find(json_get_text(json, "client"));
    return file ? client_profile_read(QUIET_READER(arena), json_literal(arena, file->json),
                                      json_get(json, "settings"), NULL)
                : NULL;
}

static const char *value_text(Arena *arena, const Json *value) {
    Text text = {0};
    if (value->text) {
        return value->text;
    }
    json_print_line(value, &text);
    return text_keep(arena, &text);
}

ClientPaths client_setting_paths(Arena *arena, const Json *lesson, const JsonPath *path) {
    const ClientProfile *client =
        json_path_has_key(path, "client") ? client_of(arena, lesson, path->parent) : NULL;
    ARRAY(JsonPath) paths = {0};
    for (uint32_t i = 0; client && i < client->offered.count; i++) {
        const ClientSetting *setting = &client->offered.items[i];
        const char *about = arena_format(arena, "%s Default: %s.", setting->about,
                                         value_text(arena, setting->initial));
        array_push(&paths,
                   (JsonPath){json_path_member(arena, path->parent, "settings"), setting->name,
                              .type = setting->initial->kind == JSON_BOOL ? &BOOL_TYPE : &ANY_TYPE,
                              .about = about});
    }
    ClientPaths kept;
    slice_keep(arena, &kept, &paths);
    return kept;
}

const Json *client_setting_choices(Arena *arena, const Json *lesson, const JsonPath *path) {
    const ClientProfile *client = json_path_has_key(path->parent, "settings")
                                      ? client_of(arena, lesson, path->parent->parent)
                                      : NULL;
    for (uint32_t i = 0; client && i < client->offered.count; i++) {
        const ClientSetting *setting = &client->offered.items[i];
        if (json_path_has_key(path, setting->name)) {
            return setting->values ? setting->values : json_literal(arena, "[0, 1, 2, 3]");
        }
    }
    return NULL;
}

static const char *client_default(Arena *arena, const ClientProfile *client, const char *key) {
    const Json *value = json_get(client->consumer_defaults, key);
    if (strcmp(key, "prefetch") == 0 && client->prefetch_per_handler > 0) {
        return arena_format(arena, "%u each", client->prefetch_per_handler);
    }
    if (strcmp(key, "concurrency") == 0 &&
        (client->runs_whole_prefetch || (value && value->number == MAX_CONCURRENCY))) {
        return "the prefetch";
    }
    return value ? value_text(arena, value) : NULL;
}

const JsonPath *path_with_client_default(Arena *arena, const Json *lesson, const JsonPath *path) {
    const ClientProfile *client = path->about ? client_of(arena, lesson, path->parent) : NULL;
    const char *value = client ? client_default(arena, client, path->key) : NULL;
    if (!value) {
        return path;
    }
    const char *usual = strstr(path->about, " Default: ");
    JsonPath changed = *path;
    changed.about = arena_format(arena, "%.*s Default: %s, because the client is %s.",
                                 (int)(usual ? (size_t)(usual - path->about) : strlen(path->about)),
                                 path->about, value, client->name);
    return arena_copy(arena, &changed, sizeof changed);
}
