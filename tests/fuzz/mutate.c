/* Changing bytes at random seldom leaves valid JSON, so most changes are made to the tree instead:
 * a value becomes an awkward one, or goes, or gets a part of the same or of another input. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "tutor/lesson/lesson.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size_bytes, size_t most_bytes);

static const double NUMBERS[] = {0,
                                 1,
                                 2,
                                 3,
                                 5,
                                 -1,
                                 0.5,
                                 20,
                                 255,
                                 256,
                                 1000,
                                 65535,
                                 4294967295.0,
                                 4294967296.0,
                                 MAX_EXACT_INTEGER,
                                 -MAX_EXACT_INTEGER,
                                 1e300};
static const char *const TEXTS[] = {"",         "0s",  "1us", "1ms",  "1s",        "2m",
                                    "3650d",    "end", "#",   "*",    ".",         "{",
                                    "{events}", "**",  "`",   "\x1b", "amq.topic", "é"};

typedef struct {
    Arena arena;
    Rng rng;
    ARRAY(const Json *) donors; /* every value of the input that lends its parts */
} Mutator;

static const Json *parse(Mutator *mutator, const uint8_t *data, size_t size_bytes) {
    Problems problems = {0};
    char *text = memcpy(arena_new(&mutator->arena, size_bytes + 1), data, size_bytes);
    const Json *json = json_parse(&(JsonReader){&mutator->arena, &problems, NULL}, "", text);
    problems_free(&problems);
    return json;
}

static void collect(Mutator *mutator, const Json *json) {
    array_push(&mutator->donors, json);
    ARRAY_EACH (const Json, child, &json->children) {
        collect(mutator, child);
    }
}

/* A value that the field's type might take. */
static Json invent(Mutator *mutator, const JsonType *type, int depth);

static Json invent_member(Mutator *mutator, const JsonType *type, int depth) {
    uint32_t count = 1;
    while (type->fields[count].type) {
        count++;
    }
    const JsonField *field = &type->fields[rng_below(&mutator->rng, count)];
    return field->key ? json_keyed(field->key, invent(mutator, field->type, depth + 1))
                      : invent_member(mutator, field->type, depth);
}

static uint32_t count_choices(const JsonType *type) {
    uint32_t count = 1;
    while (type->kind == TYPE_ONE_OF ? type->options[count] != NULL
                                     : type_choice(type, count) != NULL) {
        count++;
    }
    return count;
}

static Json invent(Mutator *mutator, const JsonType *type, int depth) {
    Rng *rng = &mutator->rng;
    Json json = {.kind = type->kind == TYPE_LIST ? JSON_LIST : JSON_OBJECT};
    switch (type->kind) {
    case TYPE_BOOL:
        return json_bool(rng_below(rng, 2));
    case TYPE_COUNT:
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return json_number(NUMBERS[rng_below(rng, COUNT_OF(NUMBERS))]);
    case TYPE_TIME:
        return json_string(TEXTS[1 + rng_below(rng, 6)]);
    case TYPE_CHOICE:
        return json_string(type_choice(type, rng_below(rng, count_choices(type))));
    case TYPE_ONE_OF:
        return invent(mutator, type->options[rng_below(rng, count_choices(type))], depth);
    case TYPE_LIST:
        for (uint32_t left = depth < 4 ? rng_below(rng, 3) : 0; left > 0; left--) {
            const Json item = invent(mutator, type->item, depth + 1);
            json = json_splice(&mutator->arena, &json, 0, 0, &item);
        }
        return json;
    case TYPE_OBJECT:
        for (uint32_t left = depth < 4 ? 1 + rng_below(rng, 2) : 0; left > 0; left--) {
            json = json_with(&mutator->arena, &json, invent_member(mutator, type, depth));
        }
        return json;
    default:
        return *mutator->donors.items[rng_below(rng, mutator->donors.count)];
    }
}

/* Picks a value from the other input, with the same key if a few tries find one. */
static Json donor_for(Mutator *mutator, const char *key) {
    const Json *donor = NULL;
    for (int tries = 0;
         tries < 200 && !(donor && (!key || (donor->key && strcmp(donor->key, key) == 0)));
         tries++) {
        donor = mutator->donors.items[rng_below(&mutator->rng, mutator->donors.count)];
    }
    return *donor;
}

static Json with_part(Mutator *mutator, const Json *json, const JsonType *type) {
    const Json like = donor_for(mutator, json->key);
    const Json *own = like.children.count
                          ? &like.children.items[rng_below(&mutator->rng, like.children.count)]
                          : &like;
    const bool invented = type && rng_below(&mutator->rng, 3) > 0;
    if (json->kind == JSON_LIST) {
        const Json item = invented && type->item ? invent(mutator, type->item, 0) : *own;
        return json_splice(&mutator->arena, json,
                           rng_below(&mutator->rng, json->children.count + 1), 0, &item);
    }
    const Json member = invented && type->fields ? invent_member(mutator, type, 0) : *own;
    return member.key ? json_with(&mutator->arena, json, member) : *json;
}

static Json replacement(Mutator *mutator, const Json *json, const JsonType *type) {
    Rng *rng = &mutator->rng;
    const uint32_t roll = rng_below(rng, 8);
    if (roll < 3) {
        return donor_for(mutator, json->key);
    }
    if (roll < 6 && type) {
        return invent(mutator, type, 0);
    }
    if (roll == 7) {
        return (Json){.kind = (JsonKind)rng_below(rng, JSON_OBJECT + 1), .text = ""};
    }
    return json->kind == JSON_NUMBER ? json_number(NUMBERS[rng_below(rng, COUNT_OF(NUMBERS))])
                                     : json_string(TEXTS[rng_below(rng, COUNT_OF(TEXTS))]);
}

static const JsonType *type_of_child(const JsonType *type, const Json *child) {
    const JsonField *field =
        type && type->fields && child->key ? type_field(type, child->key) : NULL;
    return field ? field->type : type ? type->item : NULL;
}

/* `type` is what a lesson has there, or NULL. */
static Json mutate(Mutator *mutator, const Json *json, const JsonType *type) {
    Rng *rng = &mutator->rng;
    const uint32_t roll = rng_below(rng, 12);
    if (json->kind != JSON_LIST && json->kind != JSON_OBJECT) {
        return replacement(mutator, json, type);
    }
    if (roll < 2 || json->children.count == 0) {
        return with_part(mutator, json, type);
    }
    uint32_t index = rng_below(rng, json->children.count);
    for (int tries = 0; tries < 2 && json->children.items[index].children.count == 0; tries++) {
        index = rng_below(rng, json->children.count);
    }
    const Json *child = &json->children.items[index];
    const JsonType *own = type_of_child(type, child);
    const Json changed =
        json_keyed(child->key, (roll == 2 ? replacement : mutate)(mutator, child, own));
    return json_splice(&mutator->arena, json, index, 1, roll == 3 ? NULL : &changed);
}

/* Returns 0 if either input is no JSON, or if the result does not fit. */
static size_t mutate_tree(const uint8_t *data, size_t size_bytes, const uint8_t *other,
                          size_t other_bytes, uint8_t *out, size_t most_bytes, unsigned seed) {
    Mutator mutator = {.rng = {.seed = seed}};
    const Json *json = parse(&mutator, data, size_bytes);
    const Json *donor = parse(&mutator, other, other_bytes);
    Text text = {0};
    if (json && donor) {
        collect(&mutator, donor);
        const Json changed =
            mutate(&mutator, json, json_get(json, "scenario") ? &LESSON_TYPE : NULL);
        json_print_line(&changed, &text);
    }
    const size_t written_bytes = text.count <= most_bytes ? text.count : 0;
    memcpy(out, text_string(&text), written_bytes);
    array_free(&text);
    array_free(&mutator.donors);
    arena_free(&mutator.arena);
    return written_bytes;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size_bytes, size_t most_bytes, unsigned seed) {
    const size_t written_bytes =
        seed % 5 ? mutate_tree(data, size_bytes, data, size_bytes, data, most_bytes, seed) : 0;
    return written_bytes ? written_bytes : LLVMFuzzerMutate(data, size_bytes, most_bytes);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size_bytes, const uint8_t *other,
                                 size_t other_bytes, uint8_t *out, size_t most_bytes,
                                 unsigned seed) {
    return mutate_tree(data, size_bytes, other, other_bytes, out, most_bytes, seed);
}
