/* Describes a file format with tables. Each field is declared once, together with its C type. The
 * reader, the error messages and the JSON Schema all use that declaration:
 *
 *     static const JsonType OPTION = {
 *         OBJECT_OF(Option, "an option"),
 *         .defaults = &(const Option){.weight = 1},
 *         .fields = (const JsonField[]){
 *             {"text", STRING_AT(Option, text), "What the learner reads.", .required = true},
 *             {"weight", COUNT_AT(Option, weight, 1, 10), "How much it counts."},
 *             {"hints", LIST_AT(Option, hints, &STRING_TYPE), "Shown one by one."},
 *             {"when", DEFERRED_AT(Option, when, &CONDITION_TYPE), "When it is the right answer."},
 *             {0},
 *         },
 *     };
 *
 * An unknown key is an error, except `$schema` and `comment`. The reader continues after an error,
 * so that one pass finds all errors. A value that it cannot read keeps its default. */
#pragma once

#include <stddef.h>

#include "base/sim_time.h"
#include "base/text/did_you_mean.h"
#include "json/parse.h"

typedef enum {
    TYPE_ANY,     /* const Json * */
    TYPE_BOOL,    /* bool */
    TYPE_COUNT,   /* uint32_t from `min` to `max` */
    TYPE_INTEGER, /* int64_t from `min` to `max`; also uint64_t, if `min` is not negative */
    TYPE_NUMBER,  /* double from `min` to `max` */
    TYPE_STRING,  /* const char *, of `min` to `max` bytes unless `max` is 0 */
    TYPE_TIME,    /* Micros, at least `min` */
    TYPE_CHOICE,  /* an enum: the position of the word among `names` */
    TYPE_OBJECT,  /* a struct, by `fields` */
    TYPE_LIST,    /* a SLICE of `item` */
    TYPE_MAP,     /* a SLICE of `item`, from an object with any keys; see Json.key */
    TYPE_ONE_OF,  /* the first of `options` that accepts this kind of value */
} JsonTypeKind;

typedef struct JsonType JsonType;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables write them */
typedef struct {
    const char *key; /* NULL includes all the fields of `type`; see FIELDS_AT */
    const JsonType *type;
    size_t offset;
    bool later;        /* the value is kept as JSON; see DEFERRED_AT */
    const char *about; /* one sentence, which an editor shows */
    bool required;
} JsonField;

typedef void ReadFunction(const JsonReader *reader, const Json *json, void *out);

struct JsonType {
    JsonTypeKind kind;
    const char *noun;  /* for messages: "a consumer" */
    const char *name;  /* its name in the schema's definitions; a recursive type needs one */
    size_t size_bytes; /* of the C type; needed to be an `item`, or to have `defaults` */
    double min;
    double max;
    const char *const *names;            /* ends with NULL */
    const char *(*name_at)(uint32_t at); /* in place of `names`; NULL past the last */
    const JsonField *fields;             /* ends with {0} */
    const void *defaults;                /* if NULL, the output keeps the values that it has */
    bool open;                           /* an unknown key is only a warning */
    const JsonType *item;
    bool as_flags;                  /* a list of choices sets those items of a bool array */
    size_t origin_offset;           /* of a member that keeps the JSON value; 0 for none */
    uint32_t most_items;            /* 0 means no limit */
    const JsonType *const *options; /* ends with NULL */
    /* If set, this replaces the usual reading. The value already has the right JSON kind. */
    ReadFunction *read;
    /* Runs after the reading, even after an error. It checks fields against each other. */
    ReadFunction *finish;
};

extern const JsonType ANY_TYPE, BOOL_TYPE, STRING_TYPE, TIME_TYPE, POSITIVE_TIME_TYPE;

/* A JSON number can hold every whole number up to this one exactly. */
#define MAX_EXACT_INTEGER 9007199254740991.0

/* Fills `out`, and returns true if there was no error. Strings are borrowed from `json`. */
bool json_read(const JsonReader *reader, const Json *json, const JsonType *type, void *out);

/* Reports a value of the wrong JSON kind, such as a list where the type needs an object. */
bool json_is_of_kind(const JsonReader *reader, const Json *json, const JsonType *type);

/* Reads an object in the usual way. A custom `read` function can call this. */
void json_read_fields(const JsonReader *reader, const Json *json, const JsonType *type, void *out);

/* Reports a list or an object that has too many entries. */
bool json_within_limit(const JsonReader *reader, const Json *json, uint32_t most_items);

/* Returns the field of an object type that has this key, or NULL. */
const JsonField *type_field(const JsonType *type, const char *key);

/* Returns the type, or its first option, that is an object, a map or a list; or else NULL. */
const JsonType *type_with_parts(const JsonType *type);

/* Looks for the key of an object type that is most similar to `typed`. */
Suggestion type_suggest_key(const JsonType *type, const char *typed);

/* Returns whether an "unknown key" error already suggests this key. */
bool json_is_misspelled(const JsonReader *reader, const Json *object, const JsonType *type,
                        const char *key);

/* Returns whether the key is `comment` or `$schema`, which any object may have. */
bool json_is_comment_key(const Json *member);

/* Comments and the order of keys do not change the hash. `json` may be NULL. */
uint64_t json_hash(const Json *json);

/* Checks an object that may use only some of its type's keys. `allowed` lists them with spaces
 * between, and a required key ends in "!". `what` names the object in errors: "basic.ack". */
void json_check_keys(const JsonReader *reader, const Json *json, const JsonType *type,
                     const char *allowed, const char *what);

/* Finds a word in a list such as "a b! c" or "a|b". Returns the end of the word there, or NULL. */
const char *word_list_find(const char *list, const char *word);

/* Returns the word at this position of a choice type, or NULL after the last word. */
const char *type_choice(const JsonType *type, uint32_t at);

/* These report a value that has the wrong kind or is out of range, and a time that is not valid. */
void report_mismatch(const JsonReader *reader, const Json *json, const JsonType *type);
void report_bad_time(const JsonReader *reader, const Json *json, TimeProblem problem);

/* Returns the JSON Schema (draft 7) of a type. It describes single values, and has none of the
 * checks between values. */
Json json_schema(Arena *arena, const JsonType *type, const char *title);

#define OBJECT_OF(Struct, words) .kind = TYPE_OBJECT, .noun = (words), .size_bytes = sizeof(Struct)
#define CHOICE_OF(Enum, words) .kind = TYPE_CHOICE, .noun = (words), .size_bytes = sizeof(Enum)
#define ONE_OF(...)                                                                                \
    .kind = TYPE_ONE_OF, .options = (const JsonType *const[]) {                                    \
        __VA_ARGS__, NULL                                                                          \
    }

/* These give a JsonField its type and its member. A member of the wrong C type does not compile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define FIELD_AT(json_type, at, is_later) .type = (json_type), .offset = (at), .later = (is_later)
#define OFFSET_AS(Struct, member, CType)                                                           \
    _Generic(((Struct *)0)->member, CType : offsetof(Struct, member))
#define TYPED_AT(Struct, member, CType, json_type)                                                 \
    FIELD_AT(json_type, OFFSET_AS(Struct, member, CType), false)
#define RANGE_TYPE(type_kind, low, high)                                                           \
    (&(const JsonType){.kind = (type_kind), .min = (low), .max = (high)})

#define BOOL_AT(Struct, member) TYPED_AT(Struct, member, bool, &BOOL_TYPE)
#define STRING_AT(Struct, member) TYPED_AT(Struct, member, const char *, &STRING_TYPE)
#define TIME_AT(Struct, member) TYPED_AT(Struct, member, Micros, &TIME_TYPE)
#define POSITIVE_TIME_AT(Struct, member) TYPED_AT(Struct, member, Micros, &POSITIVE_TIME_TYPE)
#define COUNT_AT(Struct, member, low, high)                                                        \
    TYPED_AT(Struct, member, uint32_t, RANGE_TYPE(TYPE_COUNT, low, high))
#define INTEGER_AT(Struct, member, low, high)                                                      \
    TYPED_AT(Struct, member, int64_t, RANGE_TYPE(TYPE_INTEGER, low, high))
#define UNSIGNED_AT(Struct, member)                                                                \
    TYPED_AT(Struct, member, uint64_t, RANGE_TYPE(TYPE_INTEGER, 0, MAX_EXACT_INTEGER))
#define NUMBER_AT(Struct, member, low, high)                                                       \
    TYPED_AT(Struct, member, double, RANGE_TYPE(TYPE_NUMBER, low, high))

/* For a member of any other type: a choice, an object, or a type with its own `read`. */
#define VALUE_AT(Struct, member, json_type) FIELD_AT(json_type, offsetof(Struct, member), false)

/* For a member that is a SLICE. */
#define LIST_AT(Struct, member, item_type) LIST_UP_TO(Struct, member, item_type, 0)
#define LIST_UP_TO(Struct, member, item_type, most)                                                \
    VALUE_AT(Struct, member.items,                                                                 \
             (&(const JsonType){.kind = TYPE_LIST, .item = (item_type), .most_items = (most)}))
#define MAP_AT(Struct, member, item_type)                                                          \
    VALUE_AT(Struct, member.items, (&(const JsonType){.kind = TYPE_MAP, .item = (item_type)}))

/* Keeps the value as a `const Json *`, to be read when the rest of the file is known. For example,
 * a condition needs its scenario. Only the schema uses `json_type`. */
#define DEFERRED_AT(Struct, member, json_type)                                                     \
    FIELD_AT(json_type, OFFSET_AS(Struct, member, const Json *), true)

/* Passes the whole struct to a type that fills several of its members. */
#define IN_PLACE(json_type) FIELD_AT(json_type, 0, false)

/* With a NULL key: the file writes the member's fields directly in the outer object. */
#define FIELDS_AT(Struct, member, json_type) VALUE_AT(Struct, member, json_type)
/* NOLINTEND(bugprone-macro-parentheses) */
