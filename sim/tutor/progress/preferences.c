#include "tutor/progress/preferences.h"

#include <ctype.h>
#include <stdio.h>

#include "base/memory.h"
#include "platform/file.h"
#include "json/field_tables.h"

static const Preferences DEFAULTS = {.language = "python", .zoom_percent = 100};

/* A language's id is in lower case, but people type "Go". */
static void read_language(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    const char *name = json->text + strspn(json->text, " ");
    snprintf(out, sizeof DEFAULTS.language, "%.*s", (int)strcspn(name, " "), name);
    for (char *letter = out; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
}

static const JsonType LANGUAGE_TYPE = {TYPE_STRING, .noun = "a language", .read = read_language};

static const JsonField PREFERENCES_FIELDS[] = {
    {"language", VALUE_AT(Preferences, language, &LANGUAGE_TYPE), "Of the client code."},
    {"light_theme", BOOL_AT(Preferences, light_theme), "For projectors."},
    {"reduced_motion", BOOL_AT(Preferences, reduced_motion), "Nothing travels."},
    {"zoom_percent", COUNT_AT(Preferences, zoom_percent, 75, 200), "The size of everything."},
    {0},
};

static const JsonType PREFERENCES_TYPE = {OBJECT_OF(Preferences, "the preferences"),
                                          .fields = PREFERENCES_FIELDS, .open = true};

/* NULL if there is no file, or after reporting an error. */
static const Json *load(const JsonReader *reader, const char *folder) {
    const char *path = path_join(reader->arena, folder, "preferences.json");
    return path_kind(path) == PATH_MISSING ? NULL : json_load(reader, path);
}

Preferences preferences_load(const char *folder, Problems *problems) {
    Preferences preferences = DEFAULTS;
    Arena arena = {0};
    Problems found = {0};
    const JsonReader reader = {&arena, &found, NULL};
    const Json *json = folder ? load(&reader, folder) : NULL;
    if (json) {
        json_read(&reader, json, &PREFERENCES_TYPE, &preferences);
    }
    problems_take_errors(problems, &found, " (acklab goes on with its defaults)");
    problems_free(&found);
    arena_free(&arena);
    return preferences;
}

/* Keys that a later release has added stay in the file. Returns false if it has these values. */
static bool spell(const JsonReader *reader, const Preferences *preferences, const char *folder,
                  Text *out) {
    const Json members[] = {
        json_keyed("language", json_string(preferences->language)),
        json_keyed("light_theme", json_bool(preferences->light_theme)),
        json_keyed("reduced_motion", json_bool(preferences->reduced_motion)),
        json_keyed("zoom_percent", json_number(preferences->zoom_percent)),
    };
    const Json *saved = load(reader, folder);
    Json json = saved && saved->kind == JSON_OBJECT ? *saved : (Json){.kind = JSON_OBJECT};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json = json_with(reader->arena, &json, members[i]);
    }
    json_print_file(&json, out);
    return !saved || !json_equal(saved, &json);
}

bool preferences_save(const Preferences *preferences, const char *folder, Problems *problems) {
    static const char *const NOT_SAVED = "Preferences are not being saved: cannot write";
    if (!folder) {
        return true;
    }
    Arena arena = {0};
    Problems found = {0};
    Text text = {0};
    const bool changed = spell(&(JsonReader){&arena, &found, NULL}, preferences, folder, &text);
    const char *path = path_join(&arena, folder, "preferences.json");
    if (found.errors) {
        problem_add(problems, "%s %s: line %u: %s. Mend it or delete it.", NOT_SAVED, path,
                    found.list.items->line, problems_first(&found));
    } else if (changed && !(folder_create(folder, &found) &&
                            file_replace(path, text.items, text.count, &found))) {
        problem_add(problems, "%s %s: %s.", NOT_SAVED, path, problems_first(&found));
    }
    const bool saved = found.errors == 0;
    array_free(&text);
    problems_free(&found);
    arena_free(&arena);
    return saved;
}
