#include "json/field_tables.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

const JsonType ANY_TYPE = {.kind = TYPE_ANY, .size_bytes = sizeof(const Json *)};
const JsonType BOOL_TYPE = {.kind = TYPE_BOOL, .size_bytes = sizeof(bool)};
const JsonType STRING_TYPE = {.kind = TYPE_STRING, .size_bytes = sizeof(const char *)};
const JsonType TIME_TYPE = {.kind = TYPE_TIME, .size_bytes = sizeof(Micros)};
const JsonType POSITIVE_TIME_TYPE = {.kind = TYPE_TIME, .size_bytes = sizeof(Micros), .min = 1};

bool json_is_comment_key(const Json *member) {
    return strcmp(member->key, "comment") == 0 || strcmp(member->key, "$schema") == 0;
}

const char *type_choice(const JsonType *type, uint32_t at) {
    return type->names ? type->names[at] : type->name_at(at);
}

/* Adds the field's offset to `*offset`, including the offsets of the structs around it. */
static const JsonField *find_field(const JsonType *type, const char *key, size_t *offset) {
    for (const JsonField *field = type->fields; field->type; field++) {
        const JsonField *found = field->key ? field : find_field(field->type, key, offset);
        if (found && strcmp(found->key, key) == 0) {
            *offset += field->offset;
            return found;
        }
    }
    return NULL;
}

const JsonField *type_field(const JsonType *type, const char *key) {
    size_t offset = 0;
    return find_field(type, key, &offset);
}

static bool is_of_kind(const Json *json, const JsonType *type) {
    switch (type->kind) {
    case TYPE_BOOL:
        return json->kind == JSON_BOOL;
    case TYPE_COUNT:
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return json->kind == JSON_NUMBER;
    case TYPE_STRING:
    case TYPE_CHOICE:
        return json->text != NULL;
    case TYPE_TIME: /* a number is reported later, as a time without a unit */
        return json->text || json->kind == JSON_NUMBER;
    case TYPE_OBJECT:
    case TYPE_MAP:
        return json->kind == JSON_OBJECT;
    case TYPE_LIST:
        return json->kind == JSON_LIST;
    case TYPE_ANY:
    case TYPE_ONE_OF:
        break;
    }
    return true;
}

bool json_is_of_kind(const JsonReader *reader, const Json *json, const JsonType *type) {
    const bool fits = is_of_kind(json, type);
    if (!fits) {
        report_mismatch(reader, json, type);
    }
    return fits;
}

static void read_number(const JsonReader *reader, const Json *json, const JsonType *type,
                        void *out) {
    const double number = json->number;
    if (number < type->min || number > type->max ||
        (type->kind != TYPE_NUMBER && number != trunc(number))) {
        report_mismatch(reader, json, type);
    } else if (type->kind == TYPE_COUNT) {
        *(uint32_t *)out = (uint32_t)number;
    } else if (type->kind == TYPE_INTEGER) {
        *(int64_t *)out = (int64_t)number;
    } else {
        *(double *)out = number;
    }
}

static void read_string(const JsonReader *reader, const Json *json, const JsonType *type,
                        void *out) {
    const size_t length = strlen(json->text);
    const char *noun = type->noun ? type->noun : "this";
    if (length == 0 && type->min > 0) {
        problem_error(reader->problems, json, "%s cannot be empty", noun);
    } else if (type->max > 0 && (double)length > type->max) {
        problem_error(reader->problems, json, "%s has %zu bytes; the limit is %.0f", noun, length,
                      type->max);
    } else {
        *(const char **)out = json->text;
    }
}

static void read_time(const JsonReader *reader, const Json *json, const JsonType *type,
                      Micros *out) {
    Micros time_us = 0;
    const TimeProblem problem = json->text ? time_parse(json->text, &time_us) : TIME_NO_UNIT;
    if (problem != TIME_OK) {
        report_bad_time(reader, json, problem);
    } else if ((double)time_us < type->min) {
        report_mismatch(reader, json, type);
    } else {
        *out = time_us;
    }
}

static void read_choice(const JsonReader *reader, const Json *json, const JsonType *type,
                        uint32_t *out) {
    for (uint32_t at = 0; type_choice(type, at); at++) {
        if (strcmp(type_choice(type, at), json->text) == 0) {
            *out = at;
            return;
        }
    }
    Suggestion suggestion = {.typed = json->text};
    const bool listed = problems_have_room(reader->problems, SEVERITY_ERROR);
    for (uint32_t at = 0; listed && type_choice(type, at); at++) {
        suggestion_offer(&suggestion, type_choice(type, at));
    }
    /* A similar number, such as another version, is not a typing mistake, so do not suggest it. */
    suggestion.best = strtod(json->text, NULL) > 0 ? NULL : suggestion.best;
    problem_error(reader->problems, json, "\"%s\" is not %s%s", json->text,
                  type->noun ? type->noun : "a choice here", suggestion_hint(&suggestion).text);
}

static void offer_keys(const JsonType *type, Suggestion *suggestion) {
    for (const JsonField *field = type->fields; field->type; field++) {
        if (field->key) {
            suggestion_offer(suggestion, field->key);
        } else {
            offer_keys(field->type, suggestion);
        }
    }
}

Suggestion type_suggest_key(const JsonType *type, const char *typed) {
    Suggestion suggestion = {.typed = typed};
    offer_keys(type, &suggestion);
    return suggestion;
}

static const char *noun_of(const JsonType *type) {
    return type->noun ? type->noun : "this object";
}

static void report_unknown_key(const JsonReader *reader, const Json *member, const JsonType *type) {
    const bool listed =
        problems_have_room(reader->problems, type->open ? SEVERITY_WARNING : SEVERITY_ERROR);
    const Suggestion suggestion = listed ? type_suggest_key(type, member->key) : (Suggestion){0};
    if (type->open) {
        problem_at_key(reader->problems, SEVERITY_WARNING, member,
                       "\"%s\" is not modelled on %s, and is ignored%s", member->key, noun_of(type),
                       suggestion.best ? suggestion_hint(&suggestion).text : "");
    } else {
        problem_at_key(reader->problems, SEVERITY_ERROR, member, "unknown key \"%s\" in %s%s",
                       member->key, noun_of(type), suggestion_hint(&suggestion).text);
    }
}

bool json_is_misspelled(const JsonReader *reader, const Json *object, const JsonType *type,
                        const char *key) {
    if (!problems_have_room(reader->problems, SEVERITY_ERROR)) {
        return false;
    }
    ARRAY_EACH (const Json, member, &object->children) {
        const bool unknown =
            !type->open && !type_field(type, member->key) && !json_is_comment_key(member);
        const char *meant = unknown ? type_suggest_key(type, member->key).best : NULL;
        if (meant && strcmp(meant, key) == 0) {
            return true;
        }
    }
    return false;
}

static void report_missing_keys(const JsonReader *reader, const Json *json, const JsonType *type,
                                const JsonField *fields) {
    for (const JsonField *field = fields; field->type; field++) {
        if (!field->key) {
            report_missing_keys(reader, json, type, field->type->fields);
        } else if (field->required && !json_get(json, field->key) &&
                   !json_is_misspelled(reader, json, type, field->key)) {
            problem_error(reader->problems, json, "%s needs \"%s\". %s", noun_of(type), field->key,
                          field->about);
        }
    }
}

void json_read_fields(const JsonReader *reader, const Json *json, const JsonType *type, void *out) {
    ARRAY_EACH (const Json, member, &json->children) {
        size_t offset = 0;
        const JsonField *field = find_field(type, member->key, &offset);
        if (field) {
            json_read(reader, member, field->later ? &ANY_TYPE : field->type, (char *)out + offset);
        } else if (!json_is_comment_key(member)) {
            report_unknown_key(reader, member, type);
        }
    }
    report_missing_keys(reader, json, type, type->fields);
}

const char *word_list_find(const char *list, const char *word) {
    for (; *list; list += strspn(list, " |!")) {
        const size_t length = strcspn(list, " |!");
        if (length == strlen(word) && starts_with(list, word)) {
            return list + length;
        }
        list += length;
    }
    return NULL;
}

void json_check_keys(const JsonReader *reader, const Json *json, const JsonType *type,
                     const char *allowed, const char *what) {
    for (const JsonField *field = type->fields; field->type; field++) {
        if (!field->key) {
            json_check_keys(reader, json, field->type, allowed, what);
            continue;
        }
        const Json *member = json_get(json, field->key);
        const char *end = word_list_find(allowed, field->key);
        if (member && !end) {
            problem_at_key(reader->problems, SEVERITY_ERROR, member,
                           "%s takes no \"%s\"; remove it", what, field->key);
        } else if (!member && end && *end == '!') {
            problem_error(reader->problems, json, "%s needs \"%s\". %s", what, field->key,
                          field->about);
        }
    }
}

bool json_within_limit(const JsonReader *reader, const Json *json, uint32_t most_items) {
    if (json->children.count > most_items) {
        problem_error(reader->problems, json, "this has %s entries; the limit is %s",
                      count_describe(json->children.count).text, count_describe(most_items).text);
    }
    return json->children.count <= most_items;
}

static void read_flags(const JsonReader *reader, const Json *json, const JsonType *type,
                       void *out) {
    ARRAY_EACH (const Json, name, &json->children) {
        uint32_t flag = 0;
        if (json_read(reader, name, type->item, &flag)) {
            ((bool *)out)[flag] = true;
        }
    }
}

static void read_items(const JsonReader *reader, const Json *json, const JsonType *type,
                       void *out) {
    if (type->most_items && !json_within_limit(reader, json, type->most_items)) {
        return;
    }
    const size_t item_bytes = type->item->size_bytes;
    char *items = arena_new(reader->arena, json->children.count * item_bytes);
    SLICE(void) slice = {items, 0};
    ARRAY_EACH (const Json, child, &json->children) {
        if (type->kind == TYPE_LIST || !json_is_comment_key(child)) {
            json_read(reader, child, type->item, items + slice.count++ * item_bytes);
        }
    }
    memcpy(out, &slice, sizeof slice);
}

static void read_one_of(const JsonReader *reader, const Json *json, const JsonType *type,
                        void *out) {
    for (const JsonType *const *option = type->options; *option; option++) {
        if (is_of_kind(json, *option)) {
            json_read(reader, json, *option, out);
            return;
        }
    }
    report_mismatch(reader, json, type);
}

static void read_by_kind(const JsonReader *reader, const Json *json, const JsonType *type,
                         void *out) {
    switch (type->kind) {
    case TYPE_ANY:
        *(const Json **)out = json;
        break;
    case TYPE_BOOL:
        *(bool *)out = json->boolean;
        break;
    case TYPE_COUNT:
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        read_number(reader, json, type, out);
        break;
    case TYPE_STRING:
        read_string(reader, json, type, out);
        break;
    case TYPE_TIME:
        read_time(reader, json, type, out);
        break;
    case TYPE_CHOICE:
        read_choice(reader, json, type, out);
        break;
    case TYPE_OBJECT:
        json_read_fields(reader, json, type, out);
        break;
    case TYPE_LIST:
    case TYPE_MAP:
        (type->as_flags ? read_flags : read_items)(reader, json, type, out);
        break;
    case TYPE_ONE_OF:
        read_one_of(reader, json, type, out);
        break;
    }
}

bool json_read(const JsonReader *reader, const Json *json, const JsonType *type, void *out) {
    const uint32_t errors = reader->problems->errors;
    if (type->defaults) {
        memcpy(out, type->defaults, type->size_bytes);
    }
    if (!json_is_of_kind(reader, json, type)) {
        return false;
    }
    if (type->read) {
        type->read(reader, json, out);
    } else {
        read_by_kind(reader, json, type, out);
    }
    if (type->origin_offset) {
        *(const Json **)((char *)out + type->origin_offset) = json;
    }
    if (type->finish) {
        type->finish(reader, json, out);
    }
    return reader->problems->errors == errors;
}

const JsonType *type_with_parts(const JsonType *type) {
    for (const JsonType *const *option = type->options; option && *option; option++) {
        if (type_with_parts(*option)) {
            return *option;
        }
    }
    return type->kind == TYPE_OBJECT || type->kind == TYPE_MAP || type->kind == TYPE_LIST ? type
                                                                                          : NULL;
}

uint64_t json_hash(const Json *json) {
    if (!json) {
        return 0;
    }
    if (json->kind == JSON_STRING) {
        return hash_string(0, json->text);
    }
    uint64_t hash =
        hash_mix(hash_bytes(json->kind, &json->number, sizeof json->number), json->boolean);
    ARRAY_EACH (const Json, child, &json->children) {
        if (json->kind == JSON_LIST) {
            hash = hash_mix(hash, json_hash(child));
        } else if (!json_is_comment_key(child)) {
            hash += hash_string(json_hash(child), child->key);
        }
    }
    return hash;
}
