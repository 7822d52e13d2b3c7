/* Applies settings, which are paths into a scenario's JSON. A name may contain dots, so the code
 * uses the field tables and the names in the file to split a path. */
#include <string.h>

#include "scenario/reader/draft.h"

const JsonType SETTINGS_TYPE = {.kind = TYPE_MAP, .noun = "settings", .item = &ANY_TYPE};

typedef struct {
    const JsonReader *reader;
    const Json *setting;
} SettingEdit;

/* The result of following the first part of a path. */
typedef struct {
    const Json *child; /* NULL if it is not there yet */
    const JsonType *type;
    const char *key;  /* in an object; in a list, a new entry's name, or NULL */
    const char *rest; /* of the path; NULL at its end */
} PathStep;

static PathStep split(Arena *arena, const char *path, size_t length) {
    return (PathStep){.key = arena_format(arena, "%.*s", (int)length, path),
                      .rest = path[length] ? path + length + 1 : NULL};
}

static bool begins_with_field(Arena *arena, const JsonType *type, const char *path) {
    return type_field(type, split(arena, path, strcspn(path, ".")).key) != NULL;
}

static bool step_into_object(const SettingEdit *edit, const Json *json, const JsonType *type,
                             const char *path, PathStep *step) {
    const bool is_table =
        type->kind == TYPE_MAP ? !type_with_parts(type->item) : type->read == table_read;
    *step = split(edit->reader->arena, path, is_table ? strlen(path) : strcspn(path, "."));
    step->child = json_get(json, step->key);
    const JsonField *field = type->kind == TYPE_OBJECT ? type_field(type, step->key) : NULL;
    step->type = field ? field->type : type->kind == TYPE_MAP ? type->item : &ANY_TYPE;
    if (!field && type->kind == TYPE_OBJECT && !is_table) {
        const Suggestion suggestion = type_suggest_key(type, step->key);
        problem_at_key(edit->reader->problems, SEVERITY_ERROR, edit->setting, "%s has no \"%s\"%s",
                       type->noun, step->key, suggestion_hint(&suggestion).text);
        return false;
    }
    return true;
}

/* Returns the entry with the longest name that begins the path. With `strictly`, the name must end
 * the path, or a field must follow it. */
static const Json *entry_named(Arena *arena, const Json *list, const JsonType *type,
                               const char *path, bool strictly) {
    const Json *best = NULL;
    size_t best_length = 0;
    ARRAY_EACH (const Json, entry, &list->children) {
        const char *name = json_get_text(entry, "name");
        const size_t length = name ? strlen(name) : 0;
        if (length > best_length && strncmp(path, name, length) == 0 && strchr(".", path[length]) &&
            (!path[length] || !strictly || begins_with_field(arena, type, path + length + 1))) {
            best = entry;
            best_length = length;
        }
    }
    return best;
}

static void report_no_entry(const SettingEdit *edit, const Json *list, const JsonType *type,
                            const char *path, bool named) {
    Arena *arena = edit->reader->arena;
    Problems *problems = edit->reader->problems;
    if (!named) {
        problem_at_key(problems, SEVERITY_ERROR, edit->setting,
                       "this list has %u entr%s, numbered from 1, and none is \"%s\"",
                       list->children.count, list->children.count == 1 ? "y" : "ies",
                       split(arena, path, strcspn(path, ".")).key);
        return;
    }
    size_t length = strcspn(path, ".");
    while (path[length] && !begins_with_field(arena, type, path + length + 1)) {
        length += 1 + strcspn(path + length + 1, ".");
    }
    Suggestion suggestion = {.typed = split(arena, path, length).key};
    ARRAY_EACH (const Json, entry, &list->children) {
        if (json_get_text(entry, "name")) {
            suggestion_offer(&suggestion, json_get_text(entry, "name"));
        }
    }
    problem_at_key(problems, SEVERITY_ERROR, edit->setting, "\"%s\" is not the name of %s%s",
                   suggestion.typed, type->noun, suggestion_hint(&suggestion).text);
}

static bool ends_with_field(const JsonType *type, const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && type_field(type, dot + 1);
}

/* Returns whether the path names a new entry, and not a field of an entry that is missing. */
static bool names_new_entry(const SettingEdit *edit, const JsonType *type, const char *path) {
    return edit->setting && edit->setting->kind == JSON_OBJECT &&
           (!ends_with_field(type, path) || json_get(edit->setting, "name"));
}

static bool step_into_list(const SettingEdit *edit, const Json *list, const JsonType *type,
                           const char *path, PathStep *step) {
    Arena *arena = edit->reader->arena;
    const bool named = type->kind == TYPE_OBJECT && type_field(type, "name");
    const bool adds = named && names_new_entry(edit, type, path);
    const Json *entry = named ? entry_named(arena, list, type, path, true) : NULL;
    const size_t digits = strspn(path, "0123456789");
    const unsigned long number = strchr(".", path[digits]) ? strtoul(path, NULL, 10) : 0;
    const bool by_number =
        number >= 1 && number <= list->children.count + (named || path[digits] ? 0 : 1);
    if (!entry && named && !by_number && !adds && !ends_with_field(type, path)) {
        entry = entry_named(arena, list, type, path, false);
    }
    if (entry) {
        *step = split(arena, path, strlen(json_get_text(entry, "name")));
        step->child = entry;
    } else if (by_number) {
        *step = split(arena, path, digits);
        step->child = json_item(list, (uint32_t)number - 1);
        step->key = json_get_text(step->child, "name");
    } else if (adds) {
        *step = (PathStep){.key = path};
    } else {
        report_no_entry(edit, list, type, path, named);
        return false;
    }
    step->type = type;
    return true;
}

/* Gives a new value the position of the setting, so that errors point at the setting. */
static Json at_setting(const SettingEdit *edit, Json json) {
    if (edit->setting) {
        json.source = edit->setting->source;
        json.offset = json.key_offset = edit->setting->key_offset;
    }
    return json;
}

/* Sets `parent` to `json`, or to an empty list or object if `json` is not of the right kind. */
static bool follow_path(const SettingEdit *edit, const Json *json, const JsonType *type,
                        const char *path, Json *parent, PathStep *step) {
    type = type_with_parts(type);
    if (!type) {
        problem_at_key(edit->reader->problems, SEVERITY_ERROR, edit->setting,
                       "this path continues after a value that has no parts; remove \".%s\"", path);
        return false;
    }
    const JsonKind kind = type->kind == TYPE_LIST ? JSON_LIST : JSON_OBJECT;
    *parent = json && json->kind == kind ? *json : at_setting(edit, (Json){.kind = kind});
    return kind == JSON_LIST ? step_into_list(edit, parent, type->item, path, step)
                             : step_into_object(edit, parent, type, path, step);
}

static Json new_value(const SettingEdit *edit, const Json *parent, const PathStep *step) {
    Json value = *edit->setting;
    const JsonTypeKind kind = step->type->kind;
    if (value.text && (kind == TYPE_STRING || kind == TYPE_CHOICE)) {
        value.kind = JSON_STRING; /* 4.3 on the command line is "4.3" in a file */
    }
    if (parent->kind == JSON_LIST && step->key && value.kind == JSON_OBJECT &&
        !json_get(&value, "name")) {
        const Json name = at_setting(edit, json_keyed("name", json_string(step->key)));
        value = json_splice(edit->reader->arena, &value, 0, 0, &name);
    }
    return value;
}

static bool set_within(const SettingEdit *edit, const Json *json, const JsonType *type,
                       const char *path, Json *out) {
    PathStep step = {0};
    Json parent = {0};
    if (!follow_path(edit, json, type, path, &parent, &step)) {
        return false;
    }
    const bool removes = edit->setting->kind == JSON_NULL;
    Json child = {0};
    if (!step.rest) {
        child = new_value(edit, &parent, &step);
    } else if (!set_within(edit, step.child, step.type, step.rest, &child)) {
        return false;
    }
    child = json_keyed(step.key, child);
    const bool inserts = !removes || (step.rest && step.child);
    const uint32_t index =
        step.child ? (uint32_t)(step.child - parent.children.items) : parent.children.count;
    *out = json_splice(edit->reader->arena, &parent, index, step.child ? 1 : 0,
                       inserts ? &child : NULL);
    return true;
}

const Json *scenario_get(const Json *scenario, const char *path) {
    Arena arena = {0};
    const SettingEdit edit = {QUIET_READER(&arena), NULL};
    PathStep step = {.child = scenario, .type = &SCENARIO_TYPE, .rest = path};
    Json parent = {0};
    while (step.child && step.rest) {
        if (!follow_path(&edit, step.child, step.type, step.rest, &parent, &step)) {
            step.child = NULL;
        }
    }
    arena_free(&arena);
    return step.child;
}

static void collect_effects(const Json *json, NameIndex *effects) {
    const bool is_effect = json->key && strcmp(json->key, "effect") == 0;
    const char *name = json->text ? json->text : json_get_text(json, "name");
    if (is_effect && name && *name) {
        name_index_add(effects, (NameEntry){.kind = NAME_KIND_EFFECT, .name = name});
    }
    ARRAY_EACH (const Json, child, &json->children) {
        if (!child->key || strcmp(child->key, "arguments") != 0) {
            collect_effects(child, effects);
        }
    }
}

const Json *scenario_keep_effects(Arena *arena, const Json *scenario, const Json *steps) {
    NameIndex effects = {0};
    collect_effects(steps, &effects);
    const Json *listed = json_get(scenario, "effects");
    Json list = listed ? *listed : json_keyed("effects", (Json){.kind = JSON_LIST});
    if (effects.list.count > 0 && effects.list.count <= MAX_EFFECTS && list.kind == JSON_LIST) {
        NameIndex present = {0};
        collect_effects(scenario, &present);
        ARRAY_EACH (const Json, item, &list.children) {
            name_index_add(&present, (NameEntry){.kind = NAME_KIND_EFFECT,
                                                 .name = item->text ? item->text : ""});
        }
        const uint32_t before = list.children.count;
        ARRAY_EACH (const NameEntry, effect, &effects.list) {
            const Json name = json_string(effect->name);
            if (name_index_add(&present, *effect)) {
                list = json_splice(arena, &list, list.children.count, 0, &name);
            }
        }
        scenario = list.children.count > before ? json_keep(arena, json_with(arena, scenario, list))
                                                : scenario;
        name_index_free(&present);
    }
    name_index_free(&effects);
    return scenario;
}

const Json *scenario_set(const JsonReader *reader, const Json *scenario, const Json *setting) {
    const SettingEdit edit = {reader, setting};
    Json changed = {0};
    if (!scenario || !json_is_of_kind(reader, scenario, &SCENARIO_TYPE) ||
        !set_within(&edit, scenario, &SCENARIO_TYPE, setting->key, &changed)) {
        return NULL;
    }
    const bool in_consumers = starts_with(setting->key, "consumers");
    const Json *removed = in_consumers ? scenario_get(scenario, setting->key) : NULL;
    scenario = json_keep(reader->arena, changed);
    return removed ? scenario_keep_effects(reader->arena, scenario, removed) : scenario;
}

const Json *scenario_set_all(const JsonReader *reader, const Json *scenario, const Json *settings) {
    if (!scenario || !settings) {
        return scenario;
    }
    if (!json_is_of_kind(reader, settings, &SETTINGS_TYPE) ||
        !json_within_limit(reader, settings, MAX_SETTINGS_AT_ONCE)) {
        return NULL;
    }
    bool ok = true;
    ARRAY_EACH (const Json, setting, &settings->children) {
        const Json *changed =
            json_is_comment_key(setting) ? scenario : scenario_set(reader, scenario, setting);
        ok = ok && changed;
        scenario = changed ? changed : scenario;
    }
    return ok ? scenario : NULL;
}
