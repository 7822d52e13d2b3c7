#include "json/parse.h"

#include <string.h>

#include "base/containers/hash_index.h"
#include "base/random.h"
#include "base/text/utf8.h"
#include "platform/file.h"
#include "json/scanner.h"

typedef struct {
    JsonScanner scanner;
    ARRAY(Json) pending; /* the children of the lists and objects that are not closed yet */
    uint32_t depth;
    uint32_t values;
} Parser;

static Json parse_value(Parser *parser);

static uint32_t offset_of(const JsonScanner *scanner, const char *at) {
    return (uint32_t)(at - scanner->source->text);
}

static Json parse_member(Parser *parser) {
    JsonScanner *scanner = &parser->scanner;
    if (!scanner_at_scalar(scanner)) {
        scanner_stop(scanner, scanner->next, "expected a key in double quotes, or a closing }");
        return (Json){0};
    }
    const char *start = scanner->next;
    const char *key = scan_key(scanner);
    const char *end = scanner->next;
    if (scanner_peek(scanner) != ':') {
        scanner_stop(scanner, end, "expected a colon after the key, as in \"key\": value");
        return (Json){0};
    }
    scanner->next++;
    Json member = parse_value(parser);
    member.key = key;
    member.key_offset = offset_of(scanner, start);
    return member;
}

static void report_duplicate_keys(const JsonReader *reader, const Json *object) {
    HashIndex keys = {0};
    for (uint32_t i = 0; i < object->children.count; i++) {
        const Json *member = &object->children.items[i];
        if (!member->key) {
            continue;
        }
        HashProbe probe = {.hash = hash_string(0, member->key)};
        const Json *first = NULL;
        while (!first && hash_index_next(&keys, &probe)) {
            const Json *candidate = &object->children.items[probe.position];
            first = strcmp(candidate->key, member->key) == 0 ? candidate : NULL;
        }
        if (first) {
            problem_at_key(reader->problems, SEVERITY_ERROR, member,
                           "duplicate key \"%s\", which is also on line %u; keep one of them",
                           member->key, source_position(first->source, first->key_offset).line);
        } else {
            hash_index_add(&keys, probe.hash, i);
        }
    }
    hash_index_free(&keys);
}

static void stop_unclosed(JsonScanner *scanner, const char *opening, char closing) {
    const uint32_t line = source_position(scanner->source, offset_of(scanner, opening)).line;
    const char *found = *scanner->next ? "expected a comma or" : "the text ends without";
    scanner_stop(scanner, scanner->next,
                 arena_format(scanner->reader->arena, "%s the %c that closes the %c on line %u",
                              found, closing, *opening, line));
}

/* Skips the comma after a child, and returns whether another child follows. */
static bool parse_separator(JsonScanner *scanner, char closing) {
    const char *end = scanner->next;
    const char next = scanner_peek(scanner);
    if (next == ',') {
        const char *comma = scanner->next++;
        if (scanner_peek(scanner) == closing) {
            scanner_error(scanner, comma, "JSON allows no trailing comma; remove it");
        }
        return *scanner->next && *scanner->next != closing;
    }
    if (strchr("]}:", next)) {
        return false;
    }
    scanner_error(scanner, end, "a comma is missing here");
    return true;
}

static Json parse_children(Parser *parser) {
    JsonScanner *scanner = &parser->scanner;
    const char *opening = scanner->next++;
    const bool is_object = *opening == '{';
    const char closing = is_object ? '}' : ']';
    const uint32_t first = parser->pending.count;
    bool more = scanner_peek(scanner) != closing && *scanner->next;
    while (more) {
        const Json child = is_object ? parse_member(parser) : parse_value(parser);
        array_push(&parser->pending, child);
        more = !scanner->stopped && parse_separator(scanner, closing);
    }
    if (*scanner->next == closing) {
        scanner->next++;
    } else {
        stop_unclosed(scanner, opening, closing);
    }
    const uint32_t count = scanner->stopped ? 0 : parser->pending.count - first;
    const Json *children = count ? &parser->pending.items[first] : NULL;
    parser->pending.count = first;
    if (!is_object) {
        return json_list(scanner->reader->arena, children, count);
    }
    const Json object = json_object(scanner->reader->arena, children, count);
    report_duplicate_keys(scanner->reader, &object);
    return object;
}

static void stop_at_limit(JsonScanner *scanner, const char *what, uint32_t limit) {
    scanner_stop(scanner, scanner->next,
                 arena_format(scanner->reader->arena, "the file has more than %s %s, the limit",
                              count_describe(limit).text, what));
}

static Json parse_value(Parser *parser) {
    JsonScanner *scanner = &parser->scanner;
    const char first = scanner_peek(scanner);
    const char *start = scanner->next;
    Json json = {0};
    if (++parser->values > MAX_JSON_VALUES) {
        stop_at_limit(scanner, "values", MAX_JSON_VALUES);
    } else if (scanner_at_scalar(scanner)) {
        json = scan_scalar(scanner);
    } else if (first != '{' && first != '[') {
        scanner_stop(scanner, start, "a value is missing here");
    } else if (parser->depth == MAX_NESTING) {
        stop_at_limit(scanner, "levels of nesting", MAX_NESTING);
    } else {
        parser->depth++;
        json = parse_children(parser);
        parser->depth--;
    }
    json.source = scanner->source;
    json.offset = offset_of(scanner, start);
    return json;
}

static void check_encoding(JsonScanner *scanner, size_t size_bytes) {
    const char *text = scanner->source->text;
    for (const char *next = text; next < text + size_bytes && !scanner->stopped;) {
        const char *at = next;
        const uint32_t character = utf8_next(&next);
        if (character == NOT_UTF8 || character == 0) {
            scanner_stop(scanner, at,
                         "the file is not UTF-8 text (it may be UTF-16 or Windows-1252); save it "
                         "as UTF-8");
        }
    }
}

static const Json *parse_source(const JsonReader *reader, const JsonSource *source,
                                size_t size_bytes) {
    const uint32_t errors = reader->problems->errors;
    Parser parser = {.scanner = {.reader = reader, .source = source, .next = source->text}};
    JsonScanner *scanner = &parser.scanner;
    check_encoding(scanner, size_bytes);
    if (!scanner_peek(scanner)) {
        scanner_stop(scanner, source->text, "the file is empty; it should hold a JSON object");
    } else if (starts_with(scanner->next, "```")) {
        scanner_stop(scanner, scanner->next,
                     "this is a Markdown code fence; remove it, and the one at the end");
    } else if (!source->is_setting && *scanner->next != '"' && scanner_at_scalar(scanner)) {
        scanner_stop(scanner, scanner->next, "this is not a JSON object, which begins with {");
    }
    const Json root = scanner->stopped ? (Json){0} : parse_value(&parser);
    if (!scanner->stopped && scanner_peek(scanner)) {
        scanner_stop(scanner, scanner->next,
                     "more text follows the end of the JSON; a file holds one value, so remove "
                     "this, or a bracket that closes too early");
    }
    array_free(&parser.pending);
    return reader->problems->errors > errors ? NULL : json_keep(reader->arena, root);
}

static const Json *parse_bytes(const JsonReader *reader, const char *name, const char *bytes,
                               size_t size_bytes) {
    if (size_bytes > MAX_FILE_BYTES) {
        problem_in_file(reader->problems, name, "the file is larger than %d MiB, the limit",
                        MAX_FILE_BYTES / (1024 * 1024));
        return NULL;
    }
    const size_t mark_bytes = starts_with(bytes, "\uFEFF") ? 3 : 0;
    size_bytes -= mark_bytes;
    const char *text = arena_copy(reader->arena, bytes + mark_bytes, size_bytes + 1);
    return parse_source(reader, source_new(reader->arena, name, text, size_bytes), size_bytes);
}

const Json *json_parse(const JsonReader *reader, const char *name, const char *text) {
    return parse_bytes(reader, name, text, strlen(text));
}

const Json *json_load(const JsonReader *reader, const char *path) {
    Text text = {0};
    const Json *json = NULL;
    Problems failure = {0};
    if (file_read(path, MAX_FILE_BYTES, &text, &failure)) {
        json = parse_bytes(reader, path, text_string(&text), text.count);
    } else {
        problem_in_file(reader->problems, path, "cannot read the file: %s",
                        problems_first(&failure));
    }
    problems_free(&failure);
    array_free(&text);
    return json;
}

static Json parse_json_or_bare_string(Arena *arena, JsonSource *source) {
    Problems problems = {0};
    const JsonReader trial = {.arena = arena, .problems = &problems};
    const Json *parsed = parse_source(&trial, source, strlen(source->text));
    Json value = parsed ? *parsed : json_string(source->text);
    if (value.kind == JSON_NUMBER || value.kind == JSON_BOOL) {
        value.text = source->text;
    }
    if (!parsed && (*source->text == '[' || *source->text == '{')) {
        source->not_json = arena_string(arena, problems.list.items[0].message);
    }
    problems_free(&problems);
    value.source = source;
    return value;
}

const Json *json_parse_setting(const JsonReader *reader, const char *setting) {
    const char *name = arena_format(reader->arena, "--set %s", setting);
    char *path = arena_string(reader->arena, setting);
    char *equals = strchr(path, '=');
    if (!equals || equals == path) {
        problem_in_file(reader->problems, name,
                        "a setting is PATH=VALUE, as in consumers.worker.prefetch=1");
        return NULL;
    }
    if (!is_utf8(setting)) {
        problem_in_file(reader->problems, name, "a setting must be UTF-8 text");
        return NULL;
    }
    *equals = '\0';
    JsonSource *source = source_new(reader->arena, name, equals + 1, strlen(equals + 1));
    source->is_setting = true;
    const Json value = parse_json_or_bare_string(reader->arena, source);
    return json_keep(reader->arena, json_keyed(path, value));
}
