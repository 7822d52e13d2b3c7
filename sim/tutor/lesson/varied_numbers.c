#include "tutor/lesson/varied_numbers.h"

#include "base/min_max.h"
#include "base/random.h"

enum {
    MAX_VARIED_VALUES = 12,
    LARGEST_VARIED_NUMBER = 1000000000,
};

typedef struct {
    uint32_t min;
    uint32_t max;
} IntegerRange;

static void finish_range(const JsonReader *reader, const Json *json, void *out) {
    const IntegerRange *range = out;
    if (range->min > range->max && json_get(json, "max")) {
        problem_error(reader->problems, json, "\"min\" is above \"max\"");
    }
}

static const JsonField RANGE_FIELDS[] = {
    {"min", COUNT_AT(IntegerRange, min, 0, LARGEST_VARIED_NUMBER), "The lowest.", .required = true},
    {"max", COUNT_AT(IntegerRange, max, 0, LARGEST_VARIED_NUMBER), "The highest.",
     .required = true},
    {0},
};

static void read_values(const JsonReader *reader, const Json *json, void *out) {
    (void)out;
    if (json->children.count == 0 || json->children.count > MAX_VARIED_VALUES) {
        problem_error(reader->problems, json, "give from 1 to %d values here", MAX_VARIED_VALUES);
    }
}

static const JsonType VALUES_TYPE = {
    ONE_OF(&(const JsonType){TYPE_LIST, .item = &ANY_TYPE, .read = read_values},
           &(const JsonType){OBJECT_OF(IntegerRange, "a range"), .fields = RANGE_FIELDS,
                             .finish = finish_range}),
    .noun = "a list of values, or a range"};

static void read_vary(const JsonReader *reader, const Json *json, void *out) {
    bool ok = true;
    ARRAY_EACH (const Json, member, &json->children) {
        ok &= json_is_comment_key(member) ||
              json_read(reader, member, &VALUES_TYPE, &(IntegerRange){0});
    }
    *(const Json **)out = ok ? json : NULL;
}

const JsonType VARY_TYPE = {TYPE_MAP, .noun = "settings with their values", .item = &VALUES_TYPE,
                            .read = read_vary};

/* Each round of draws uses every value of a list once, and starts at a random position. */
static Json draw_value(const Json *values, uint32_t draw) {
    const uint64_t hash = hash_string(0, values->key);
    if (values->kind == JSON_LIST) {
        const uint32_t count = values->children.count;
        return values->children.items[(hash_mix(hash, (draw - 1) / count) % count + draw) % count];
    }
    const Json *min = json_get(values, "min");
    const Json *max = json_get(values, "max");
    Json value = (hash + draw) % 2 ? *min : *max;
    if (draw > 2) {
        const uint64_t count = (uint64_t)(max->number - min->number) + 1;
        value.number = min->number + (double)(hash_mix(hash, draw) % count);
    }
    return value;
}

const Json *vary_draw(Arena *arena, const Json *vary, uint32_t draw) {
    if (!vary || draw == 0) {
        return NULL;
    }
    JsonArray members = {0};
    ARRAY_EACH (const Json, values, &vary->children) {
        if (!json_is_comment_key(values)) {
            json_add(&members, values->key, draw_value(values, draw));
            array_last(&members)->key_offset = values->key_offset;
        }
    }
    return json_keep(arena, json_end_object(arena, &members));
}

uint32_t vary_covering_draws(const Json *vary) {
    uint32_t draws = 0;
    JSON_EACH (values, vary) {
        draws = MAX(draws, values->children.count);
    }
    return draws;
}
