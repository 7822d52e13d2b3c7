/* JSON values that remember where they were written, so that a problem can point at them.
 *
 * A value is immutable and belongs to an arena. An edit makes a new value that shares what has not
 * changed, so keeping a pointer is as good as keeping a copy. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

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

/* The member with that key; NULL if there is none, or if `object` is NULL or no object. */
const Json *json_get(const Json *object, const char *key);

/* That member's text; NULL unless it has some. */
const char *json_get_text(const Json *object, const char *key);

/* Whether it has that text. */
bool json_text_equals(const Json *object, const char *key, const char *text);

/* The item at that position; NULL if there is none, or if `list` is NULL or no list. */
const Json *json_item(const Json *list, uint32_t index);

/* For a problem to point at: that member, or the object itself if it has none. */
const Json *json_member_or_self(const Json *object, const char *key);

bool json_equal(const Json *a, const Json *b);

/* New values. A string borrows its text; a list and an object copy their children, which for an
 * object have keys, from json_keyed. */
Json json_bool(bool boolean);
Json json_number(double number);
Json json_string(const char *text);
Json json_list(Arena *arena, const Json *items, uint32_t count);
Json json_object(Arena *arena, const Json *members, uint32_t count);
Json json_keyed(const char *key, Json value);

/* An object with one member. */
Json json_pair(Arena *arena, const char *key, Json value);

/* Children gathered one by one: push a list's items, or add an object's members. Ending it moves
 * them into the arena, and leaves the array empty. */
typedef ARRAY(Json) JsonArray;

void json_add(JsonArray *members, const char *key, Json value);
Json json_end_list(Arena *arena, JsonArray *items);
Json json_end_object(Arena *arena, JsonArray *members);

/* A list or an object like `parent`, with `removed` children from `index` on taken out, and
 * `inserted`, unless it is NULL, put in their place. */
Json json_splice(Arena *arena, const Json *parent, uint32_t index, uint32_t removed,
                 const Json *inserted);

/* An object like `object`, in which `member` replaces the one with its key, or else comes last. */
Json json_with(Arena *arena, const Json *object, Json member);

/* An object like `object`, without that member. */
Json json_without(Arena *arena, const Json *object, const char *key);

/* A copy that lives in the arena. It shares its children. */
const Json *json_keep(Arena *arena, Json json);

/* Append the value: on one line; or as a person would lay out a file, with a final newline. */
void json_print_line(const Json *json, Text *out);
void json_print_file(const Json *json, Text *out);
