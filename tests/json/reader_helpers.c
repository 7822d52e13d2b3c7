#include "reader_helpers.h"

#include <string.h>

const JsonReader *fresh_reader(void) {
    static Arena arena;
    static Problems problems;
    static const JsonReader READER = {.arena = &arena, .problems = &problems};
    arena_free(&arena);
    problems_free(&problems);
    return &READER;
}

static char *replace(char *text, char old, char new) {
    for (char *at = text; (at = strchr(at, old));) {
        *at = new;
    }
    return text;
}

const Json *parse_quoted_json(const JsonReader *reader, const char *text) {
    const Json *json =
        json_parse(reader, "t.json", replace(arena_string(reader->arena, text), '\'', '"'));
    if (!json) {
        fail_msg("%s", reported_problems(reader));
    }
    return json;
}

const char *reported_problems(const JsonReader *reader) {
    static Text text;
    text_clear(&text);
    problems_describe(reader->problems, &text);
    return text_string(&text);
}

const char *printed_json(const Json *json) {
    static Text text;
    text_clear(&text);
    json_print_line(json, &text);
    return replace(text.items, '"', '\'');
}
