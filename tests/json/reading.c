#include "reading.h"

#include <string.h>

const Reader *fresh_reader(void) {
    static Arena arena;
    static Problems problems;
    static const Reader READER = {.arena = &arena, .problems = &problems};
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

const Json *quoted(const Reader *reader, const char *text) {
    const Json *json =
        json_parse(reader, "t.json", replace(arena_string(reader->arena, text), '\'', '"'));
    if (!json) {
        fail_msg("%s", reported(reader));
    }
    return json;
}

const char *reported(const Reader *reader) {
    static Text text;
    text_clear(&text);
    problems_describe(reader->problems, &text);
    return text_string(&text);
}

const char *printed(const Json *json) {
    static Text text;
    text_clear(&text);
    json_print_line(json, &text);
    return replace(text.items, '"', '\'');
}
