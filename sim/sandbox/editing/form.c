#include "sandbox/editing/form.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/editing/client_fields.h"
#include "sandbox/editing/edit_value.h"
#include "scenario/reader/read.h"

enum {
    LONGEST_DEFAULT = 12 /* a longer default is shown only in the tooltip */
};

/* Describes the form of the object with this key, or of the entries of the list with this key. An
 * object without a spec is typed as JSON. The editor shows the `elsewhere` keys in other places. */
typedef struct {
    const char *key;
    const char *common;
    const char *elsewhere;
} FormSpec;

static const FormSpec FORM_SPECS[] = {
    {"", "title summary", "format scenario pages follow_ups drill"},
    {"scenario", "duration latency seed broker",
     "exchanges queues bindings policies publishers consumers effects faults"},
    {"broker", "version consumer_timeout", ""},
    {"publishers", "name exchange routing_key count every confirms", ""},
    {"exchanges", "name type", "vhost"},
    {"bindings", "source destination routing_key", "vhost"},
    {"queues", "name type arguments", "vhost"},
    {"arguments", "x-dead-letter-exchange x-dead-letter-routing-key x-message-ttl x-max-length",
     ""},
    {"policies", "name pattern apply-to definition", "vhost"},
    {"definition", "dead-letter-exchange message-ttl max-length", ""},
    {"consumers", "name queue client prefetch instances auto_ack handler on_error", "settings"},
    {"faults", "do at", ""},
    {"pages", "title until text after question", ""},
    {"question", "ask options", ""},
    {"options", "text feedback", "when right"},
    {"ack", "multiple", ""},
    {"nack", "requeue multiple", ""},
    {"reject", "requeue", ""},
    {"effect", "name once", ""},
    {"publish", "exchange routing_key increment confirm", ""},
    {"retry", "attempts wait factor", "steps"},
    {"if", "label redelivered recorded claim", ""},
};

typedef struct {
    Form *form;
    const Json *lesson;
    const JsonPath *more;
    const JsonPath *open_step;
} FormBuilder;

static const FormSpec *spec_of(const JsonPath *path) {
    const JsonType *type = type_with_parts(path->type);
    const char *key = path->key ? path->key : path->parent ? path->parent->key : "";
    for (size_t i = 0; type && type->fields && i < COUNT_OF(FORM_SPECS); i++) {
        if (strcmp(FORM_SPECS[i].key, key) == 0) {
            return &FORM_SPECS[i];
        }
    }
    return NULL;
}

static bool path_equal(const JsonPath *a, const JsonPath *b) {
    if (!a || !b) {
        return a == b;
    }
    return (a->key ? json_path_has_key(b, a->key) : !b->key && a->index == b->index) &&
           path_equal(a->parent, b->parent);
}

static void add_row(const FormBuilder *builder, FormRowKind kind, const JsonPath *path,
                    uint32_t depth) {
    const bool open = path_equal(path, kind == FORM_STEP ? builder->open_step : builder->more);
    array_push(&builder->form->rows, (FormRow){kind, path, depth, open});
}

static void add_fields(const FormBuilder *builder, const JsonPath *object, uint32_t depth);
static void add_field(const FormBuilder *builder, const JsonPath *path, uint32_t depth);

static void add_step(const FormBuilder *builder, const JsonPath *step, uint32_t depth) {
    Arena *arena = &builder->form->arena;
    const JsonPath *kind_path =
        json_path_member(arena, step, step_word(json_path_get(builder->lesson, step)));
    add_row(builder, FORM_STEP, step, depth);
    if (array_last(&builder->form->rows)->open && spec_of(kind_path)) {
        add_fields(builder, kind_path, depth + 1);
    } else if (array_last(&builder->form->rows)->open && kind_path->about) {
        add_row(builder, FORM_VALUE, kind_path, depth + 1);
    }
    if (json_path_has_key(kind_path, "if")) {
        add_field(builder, json_path_member(arena, step, "then"), depth + 1);
        add_field(builder, json_path_member(arena, step, "else"), depth + 1);
    } else if (json_path_has_key(kind_path, "retry")) {
        add_field(builder, json_path_member(arena, kind_path, "steps"), depth + 1);
    }
}

static void add_field(const FormBuilder *builder, const JsonPath *path, uint32_t depth) {
    Arena *arena = &builder->form->arena;
    const Json *json = json_path_get(builder->lesson, path);
    if (path->type == &STEPS_TYPE) {
        add_row(builder, FORM_HEADING, path, depth);
        for (uint32_t i = 0; i < json_count(json); i++) {
            add_step(builder, json_path_item(arena, path, i), depth);
        }
        add_row(builder, FORM_ADD_STEP, path, depth);
    } else if (json_path_has_key(path, "options")) {
        for (uint32_t i = 0; i < json_count(json); i++) {
            add_field(builder, json_path_item(arena, path, i), depth);
        }
    } else if (!spec_of(path)) {
        add_row(builder, FORM_VALUE, path_with_client_default(arena, builder->lesson, path), depth);
        const ClientPaths settings = client_setting_paths(arena, builder->lesson, path);
        ARRAY_EACH (const JsonPath, setting, &settings) {
            add_row(builder, FORM_VALUE, setting, depth);
        }
    } else if (json || !json_path_has_key(path, "question")) {
        add_row(builder, FORM_HEADING, path, depth);
        add_fields(builder, path, depth);
    }
}

const JsonPath *json_path_as_written(Arena *arena, const Json *lesson, const JsonPath *path) {
    if (list_of(path->parent) != LIST_QUEUES || !json_path_has_key(path, "type")) {
        return path;
    }
    const JsonPath *argument =
        json_path_member(arena, json_path_member(arena, path->parent, "arguments"), "x-queue-type");
    return json_path_get(lesson, argument) ? argument : path;
}

static bool is_group(const JsonPath *path) {
    return path->type == &STEPS_TYPE || spec_of(path) || json_path_has_key(path, "options");
}

static void add_common(const FormBuilder *builder, const JsonPath *object, uint32_t depth,
                       bool groups) {
    const char *words = spec_of(object)->common;
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ') {
        Arena *arena = &builder->form->arena;
        const char *key = arena_format(arena, "%.*s", (int)strcspn(word, " "), word);
        const JsonPath *path =
            json_path_as_written(arena, builder->lesson, json_path_member(arena, object, key));
        if (is_group(path) == groups) {
            add_field(builder, path, depth);
        }
    }
}

/* Returns whether any of the uncommon fields is not set. */
static bool add_uncommon(const FormBuilder *builder, const JsonPath *object, const JsonType *type,
                         uint32_t depth) {
    const FormSpec *spec = spec_of(object);
    bool unset = false;
    for (const JsonField *field = type->fields; field->key || field->type; field++) {
        if (!field->key) {
            unset |= add_uncommon(builder, object, field->type, depth);
        } else if (!word_list_find(spec->common, field->key) &&
                   !word_list_find(spec->elsewhere, field->key) &&
                   strcmp(field->key, "x-queue-type") != 0) {
            const JsonPath *path = json_path_member(&builder->form->arena, object, field->key);
            const bool set = json_path_get(builder->lesson, path) != NULL;
            unset |= !set;
            if (set || path_equal(object, builder->more)) {
                add_field(builder, path, depth);
            }
        }
    }
    return unset;
}

/* Keys that are not modelled are shown too, so that the author can remove them. */
static void add_fields(const FormBuilder *builder, const JsonPath *object, uint32_t depth) {
    const JsonType *type = type_with_parts(object->type);
    const Json *json = json_path_get(builder->lesson, object);
    add_common(builder, object, depth, false);
    const bool has_more = add_uncommon(builder, object, type, depth);
    for (uint32_t i = 0; i < json_count(json); i++) {
        const Json *member = &json->children.items[i];
        if (!type_field(type, member->key) && !json_is_comment_key(member)) {
            add_field(builder, json_path_member(&builder->form->arena, object, member->key), depth);
        }
    }
    if (has_more) {
        add_row(builder, FORM_MORE, object, depth);
    }
    add_common(builder, object, depth, true);
}

void form_free(Form *form) {
    array_free(&form->rows);
    arena_free(&form->arena);
}

void form_build(Form *form, const Json *lesson, const JsonPath *object, const JsonPath *more,
                const JsonPath *open_step) {
    form_free(form);
    const FormBuilder builder = {form, lesson, more, open_step};
    add_fields(&builder, json_path_copy(&form->arena, object), 0);
}

const char *default_label(Arena *arena, const JsonPath *path) {
    const char *text = path->about ? strstr(path->about, "Default: ") : NULL;
    if (!text) {
        return path->type == &BOOL_TYPE ? "false" : "none";
    }
    text += strlen("Default: ");
    size_t length = strcspn(text, ",;");
    length -= text[length - 1] == '.';
    return length > LONGEST_DEFAULT ? "default" : arena_format(arena, "%.*s", (int)length, text);
}
