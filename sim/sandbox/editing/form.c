#include "sandbox/editing/form.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/editing/edit_value.h"
#include "scenario/reader/read.h"

enum {
    LONGEST_DEFAULT = 12 /* a longer one is left to the tip */
};

/* By the key of the object, or of the list that it is in. Any other object is one value, typed as
 * JSON. Keys in `elsewhere` have their own place in the editor. */
typedef struct {
    const char *key;
    const char *common;
    const char *elsewhere;
} FormSpec;

static const FormSpec SHAPES[] = {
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
    {"consumers", "name queue prefetch instances auto_ack handler on_error", ""},
    {"faults", "do at", ""},
    {"pages", "title until text after question", ""},
    {"question", "ask options", ""},
    {"options", "text feedback", "when right"},
    {"ack", "multiple", ""},
    {"nack", "requeue multiple", ""},
    {"reject", "requeue", ""},
    {"effect", "name once", ""},
    {"publish", "exchange routing_key increment", ""},
    {"if", "label redelivered recorded claim", ""},
};

typedef struct {
    Form *form;
    const Json *lesson;
    const JsonPath *more;
    const JsonPath *open_step;
} FormBuilder;

static const FormSpec *shape_of(const JsonPath *place) {
    const JsonType *type = type_with_parts(place->type);
    const char *key = place->key ? place->key : place->parent ? place->parent->key : "";
    for (size_t i = 0; type && type->fields && i < COUNT_OF(SHAPES); i++) {
        if (strcmp(SHAPES[i].key, key) == 0) {
            return &SHAPES[i];
        }
    }
    return NULL;
}

static bool is_among(const char *words, const char *key) {
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ') {
        if (strcspn(word, " ") == strlen(key) && strncmp(word, key, strlen(key)) == 0) {
            return true;
        }
    }
    return false;
}

static bool place_equal(const JsonPath *a, const JsonPath *b) {
    if (!a || !b) {
        return a == b;
    }
    return (a->key ? json_path_has_key(b, a->key) : !b->key && a->index == b->index) &&
           place_equal(a->parent, b->parent);
}

static void add_row(const FormBuilder *builder, FormRowKind kind, const JsonPath *place,
                    uint32_t depth) {
    const bool open = place_equal(place, kind == FORM_STEP ? builder->open_step : builder->more);
    array_push(&builder->form->rows, (FormRow){kind, place, depth, open});
}

static void add_fields(const FormBuilder *builder, const JsonPath *object, uint32_t depth);
static void add_field(const FormBuilder *builder, const JsonPath *place, uint32_t depth);

static void add_step(const FormBuilder *builder, const JsonPath *step, uint32_t depth) {
    Arena *arena = &builder->form->arena;
    const JsonPath *lead =
        json_path_member(arena, step, step_word(json_path_get(builder->lesson, step)));
    add_row(builder, FORM_STEP, step, depth);
    if (array_last(&builder->form->rows)->open && shape_of(lead)) {
        add_fields(builder, lead, depth + 1);
    } else if (array_last(&builder->form->rows)->open && lead->about) {
        add_row(builder, FORM_VALUE, lead, depth + 1);
    }
    if (json_path_has_key(lead, "if")) {
        add_field(builder, json_path_member(arena, step, "then"), depth + 1);
        add_field(builder, json_path_member(arena, step, "else"), depth + 1);
    }
}

static void add_field(const FormBuilder *builder, const JsonPath *place, uint32_t depth) {
    Arena *arena = &builder->form->arena;
    const Json *json = json_path_get(builder->lesson, place);
    if (place->type == &STEPS_TYPE) {
        add_row(builder, FORM_HEADING, place, depth);
        for (uint32_t i = 0; i < json_count(json); i++) {
            add_step(builder, json_path_item(arena, place, i), depth);
        }
        add_row(builder, FORM_ADD_STEP, place, depth);
    } else if (json_path_has_key(place, "options")) {
        for (uint32_t i = 0; i < json_count(json); i++) {
            add_field(builder, json_path_item(arena, place, i), depth);
        }
    } else if (!shape_of(place)) {
        add_row(builder, FORM_VALUE, place, depth);
    } else if (json || !json_path_has_key(place, "question")) {
        add_row(builder, FORM_HEADING, place, depth);
        add_fields(builder, place, depth);
    }
}

const JsonPath *json_path_as_written(Arena *arena, const Json *lesson, const JsonPath *place) {
    if (list_of(place->parent) != LIST_QUEUES || !json_path_has_key(place, "type")) {
        return place;
    }
    const JsonPath *argument = json_path_member(
        arena, json_path_member(arena, place->parent, "arguments"), "x-queue-type");
    return json_path_get(lesson, argument) ? argument : place;
}

static bool is_group(const JsonPath *place) {
    return place->type == &STEPS_TYPE || shape_of(place) || json_path_has_key(place, "options");
}

static void add_common(const FormBuilder *builder, const JsonPath *object, uint32_t depth,
                       bool groups) {
    const char *words = shape_of(object)->common;
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ') {
        Arena *arena = &builder->form->arena;
        const char *key = arena_format(arena, "%.*s", (int)strcspn(word, " "), word);
        const JsonPath *place =
            json_path_as_written(arena, builder->lesson, json_path_member(arena, object, key));
        if (is_group(place) == groups) {
            add_field(builder, place, depth);
        }
    }
}

/* Returns whether any of them is unset. */
static bool add_uncommon(const FormBuilder *builder, const JsonPath *object, const JsonType *type,
                         uint32_t depth) {
    const FormSpec *shape = shape_of(object);
    bool unset = false;
    for (const JsonField *field = type->fields; field->key || field->type; field++) {
        if (!field->key) {
            unset |= add_uncommon(builder, object, field->type, depth);
        } else if (!is_among(shape->common, field->key) &&
                   !is_among(shape->elsewhere, field->key) &&
                   strcmp(field->key, "x-queue-type") != 0) {
            const JsonPath *place = json_path_member(&builder->form->arena, object, field->key);
            const bool set = json_path_get(builder->lesson, place) != NULL;
            unset |= !set;
            if (set || place_equal(object, builder->more)) {
                add_field(builder, place, depth);
            }
        }
    }
    return unset;
}

/* Keys that are not modelled show too, so that they can be removed. */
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

const char *default_label(Arena *arena, const JsonPath *place) {
    const char *said = place->about ? strstr(place->about, "Default: ") : NULL;
    if (!said) {
        return place->type == &BOOL_TYPE ? "false" : "none";
    }
    said += strlen("Default: ");
    size_t length = strcspn(said, ",;");
    length -= said[length - 1] == '.';
    return length > LONGEST_DEFAULT ? "default" : arena_format(arena, "%.*s", (int)length, said);
}
