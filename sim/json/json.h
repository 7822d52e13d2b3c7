/* JSON values that remember their position in the file, so that an error can point at them.
 *
 * A value is immutable and belongs to an arena. An edit makes a new value, which shares the parts
 * that did not change. So you can keep a pointer instead of a copy. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/sim_time.h"

typedef struct JsonSource JsonSource; /* a file's text, or a setting from the command line */

typedef enum {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_LIST,
    JSON_OBJECT,
} JsonKind;

typedef struct Json Json;

struct Json {
    JsonKind kind;
    bool boolean;
    const char *key;  /* of a member of an object; otherwise NULL */
    const char *text; /* of a string; also of a bare word on the command line, such as 4.3 */
    double number;
    SLICE(Json) children;     /* of a list or an object, in the file's order */
    const JsonSource *source; /* NULL for a value that the program made */
    uint32_t offset;
    uint32_t key_offset;
};

/* Returns the member with this key. Returns NULL if there is none, or if `object` is no object. */
const Json *json_get(const Json *object, const char *key);

/* Returns the text of that member, or NULL if it has none. */
const char *json_get_text(const Json *object, const char *key);
bool json_text_equals(const Json *object, const char *key, const char *text);

/* Returns the item at this index. Returns NULL if there is none, or if `list` is no list. */
const Json *json_item(const Json *list, uint32_t index);

/* Returns the member, or the object itself if it is missing. Use it as the place of an error. */
const Json *json_member_or_self(const Json *object, const char *key);

bool json_equal(const Json *a, const Json *b);

/* Returns the number of children, or 0 for NULL. */
static inline uint32_t json_count(const Json *json) {
    return json ? json->children.count : 0;
}

/* Loops over the children of a list or an object, which may be NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define JSON_EACH(child, json)                                                                     \
    ARRAY_EACH (const Json, child, &((json) ? (json) : &JSON_NOTHING)->children)
/* NOLINTEND(bugprone-macro-parentheses) */
extern const Json JSON_NOTHING;

/* These make new values. A string borrows its text. A list and an object copy their children. Use
 * json_keyed to give each member of an object its key. */
Json json_bool(bool boolean);
Json json_number(double number);
Json json_string(const char *text);
Json json_time(Arena *arena, Micros time_us);
Json json_list(Arena *arena, const Json *items, uint32_t count);
Json json_object(Arena *arena, const Json *members, uint32_t count);
Json json_keyed(const char *key, Json value);

/* These make an object with one member, and with the given members. */
Json json_pair(Arena *arena, const char *key, Json value);
#define json_object_of(arena, ...)                                                                 \
    json_object(arena, (const Json[]){__VA_ARGS__},                                                \
                sizeof((const Json[]){__VA_ARGS__}) / sizeof(Json))

/* Collects children one by one, with array_push for a list or json_add for an object. The json_end
 * functions move them into the arena, and leave the array empty. */
typedef ARRAY(Json) JsonArray;

void json_add(JsonArray *members, const char *key, Json value);
Json json_end_list(Arena *arena, JsonArray *items);
Json json_end_object(Arena *arena, JsonArray *members);

/* Returns a copy of a list or an object without the `removed` children that start at `index`. If
 * `inserted` is not NULL, it takes their place. */
Json json_splice(Arena *arena, const Json *parent, uint32_t index, uint32_t removed,
                 const Json *inserted);

/* Returns a copy in which `member` replaces the member with the same key, or is added last. */
Json json_with(Arena *arena, const Json *object, Json member);

/* Replaces `*object` with such a copy. */
void json_set(Arena *arena, Json *object, const char *key, Json value);

Json json_without(Arena *arena, const Json *object, const char *key);

/* Copies the value into the arena. The copy shares its children with the original. */
const Json *json_keep(Arena *arena, Json json);

/* These append the value on one line, or indented on several lines with a final newline. */
void json_print_line(const Json *json, Text *out);
void json_print_file(const Json *json, Text *out);
