/* File formats as tables. Each field is declared once, beside its C type, and that declaration
 * drives reading, error messages and the JSON Schema:
 *
 *     static const Type OPTION = {
 *         OBJECT_OF(Option, "an option"),
 *         .defaults = &(const Option){.weight = 1},
 *         .fields = (const Field[]){
 *             {"text", STRING_AT(Option, text), "What the learner reads.", .required = true},
 *             {"weight", COUNT_AT(Option, weight, 1, 10), "How much it counts."},
 *             {"hints", LIST_AT(Option, hints, &STRING_TYPE), "Shown one by one."},
 *             {"when", DEFERRED_AT(Option, when, &CONDITION_TYPE), "When it is the right answer."},
 *             {0},
 *         },
 *     };
 *
 * An unknown key is an error, except `$schema` and `comment`. Reading goes on after an error, so
 * that one pass finds them all; what could not be read keeps its default. */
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
    TYPE_MAP,     /* the same, from an object whose keys the author chooses; see Json.key */
    TYPE_ONE_OF,  /* the first of `options` that takes the value's JSON kind; all fill one C type */
} JsonTypeKind;

typedef struct JsonType JsonType;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables write them */
typedef struct {
    const char *key; /* NULL, with a type, takes in the fields of that type: see FIELDS_AT */
    const JsonType *type;
    size_t offset;
    bool later;
    const char *about; /* one sentence, which an editor shows */
    bool required;
} JsonField;

typedef void ReadFunction(const JsonReader *reader, const Json *json, void *out);

struct JsonType {
    JsonTypeKind kind;
    const char *noun;  /* for messages: "a consumer" */
    const char *name;  /* if given, the schema defines it once under this; a recursive type must */
    size_t size_bytes; /* of the C type; needed to be an `item`, or to have `defaults` */
    double min;
    double max;
    const char *const *names;            /* ends with NULL */
    const char *(*name_at)(uint32_t at); /* in place of `names`; NULL past the last */
    const JsonField *fields;             /* ends with {0} */
    const void *defaults;                /* copied in first; otherwise what is there stays */
    bool open;                           /* an unknown key is only a warning */
    const JsonType *item;
    uint32_t most_items;            /* 0 for no limit of its own */
    const JsonType *const *options; /* ends with NULL */
    /* In place of the usual reading, once the value is of the right JSON kind. */
    ReadFunction *read;
    /* After it, also if a part had an error: checks across fields, and derived members. */
    ReadFunction *finish;
};

extern const JsonType ANY_TYPE, BOOL_TYPE, STRING_TYPE, TIME_TYPE, POSITIVE_TIME_TYPE;

/* Above this, a JSON number no longer holds every whole number. */
#define MAX_EXACT_INTEGER 9007199254740991.0

/* Fills `out`, and returns whether that reported no error. Strings are borrowed from `json`. */
bool json_read(const JsonReader *reader, const Json *json, const JsonType *type, void *out);

/* Reports a value that is not even the right kind for the type, such as a list for an object. */
bool json_is_of_kind(const JsonReader *reader, const Json *json, const JsonType *type);

/* The usual reading of an object, for a `read` function that has something to do first. */
void json_read_fields(const JsonReader *reader, const Json *json, const JsonType *type, void *out);

/* Reports a list or an object that has more entries than that. */
bool json_within_limit(const JsonReader *reader, const Json *json, uint32_t most_items);

/* The field of an object type with that key, or NULL. */
const JsonField *type_field(const JsonType *type, const char *key);

/* The way of writing a value that has parts: an object, a map or a list. NULL if it has none. */
const JsonType *type_with_parts(const JsonType *type);

/* With every key of an object type offered. */
Suggestion type_suggest_key(const JsonType *type, const char *typed);

/* Whether an error already suggests this key, so that a second need not say that it is missing. */
bool json_is_misspelled(const JsonReader *reader, const Json *object, const JsonType *type,
                        const char *key);

/* `comment` and `$schema`, which any object may have. */
bool json_is_comment_key(const Json *member);

/* Reports each key of an object that its type has, but that is not among `allowed`, which is a list
 * with spaces between; and each that is missing although it ends in "!" there. `what` is the kind
 * of object that takes just those: "basic.ack". */
void json_check_keys(const JsonReader *reader, const Json *json, const JsonType *type,
                     const char *allowed, const char *what);

/* The word at that position of a choice; NULL past the last. */
const char *type_choice(const JsonType *type, uint32_t at);

#define OBJECT_OF(Struct, words) .kind = TYPE_OBJECT, .noun = (words), .size_bytes = sizeof(Struct)
#define CHOICE_OF(Enum, words) .kind = TYPE_CHOICE, .noun = (words), .size_bytes = sizeof(Enum)

/* The middle of a Field: its type and its member. A member of the wrong C type does not compile. */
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

/* A member of any other type: a choice, an object, or one with its own `read`. */
#define VALUE_AT(Struct, member, json_type) FIELD_AT(json_type, offsetof(Struct, member), false)

/* A SLICE. */
#define LIST_AT(Struct, member, item_type) LIST_UP_TO(Struct, member, item_type, 0)
#define LIST_UP_TO(Struct, member, item_type, most)                                                \
    VALUE_AT(Struct, member.items,                                                                 \
             (&(const JsonType){.kind = TYPE_LIST, .item = (item_type), .most_items = (most)}))
#define MAP_AT(Struct, member, item_type)                                                          \
    VALUE_AT(Struct, member.items, (&(const JsonType){.kind = TYPE_MAP, .item = (item_type)}))

/* A `const Json *`, kept unread: for what can be read only once the rest is known, such as a
 * condition on a scenario. The type describes it in the schema. */
#define DEFERRED_AT(Struct, member, json_type)                                                     \
    FIELD_AT(json_type, OFFSET_AS(Struct, member, const Json *), true)

/* The struct itself, for a value whose type fills several of its members. */
#define IN_PLACE(json_type) FIELD_AT(json_type, 0, false)

/* A whole Field: the keys of a member's object type stand among the struct's own. */
#define FIELDS_AT(Struct, member, json_type) VALUE_AT(Struct, member, json_type)
/* NOLINTEND(bugprone-macro-parentheses) */
