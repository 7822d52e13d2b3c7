#include "json/scanner.h"

#include <cjson/cJSON.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text/utf8.h"

#define DIGITS "0123456789"

void scanner_error(const JsonScanner *scanner, const char *at, const char *message) {
    if (!scanner->stopped) {
        const JsonSource *source = scanner->source;
        const Json place = {.source = source, .offset = (uint32_t)(at - source->text)};
        problem_error(scanner->reader->problems, &place, "%s", message);
    }
}

void scanner_stop(JsonScanner *scanner, const char *at, const char *message) {
    scanner_error(scanner, at, message);
    scanner->stopped = true;
}

static uint32_t character_at(const char *text) {
    return utf8_next(&text);
}

static bool is_invisible(uint32_t character) {
    const bool typographic = character >= 0x2000 && character <= 0x200f;
    return (character && is_control(character)) || typographic || character == 0xa0 ||
           character == 0x202f || character == 0x3000 || character == 0xfeff;
}

static void skip_comment(JsonScanner *scanner) {
    const char *start = scanner->next;
    scanner_error(scanner, start,
                  "JSON has no comments; remove it, or write it as a key: \"comment\": \"...\"");
    if (starts_with(start, "/*")) {
        const char *end = start + 2;
        while (*end && !starts_with(end, "*/")) {
            end++;
        }
        scanner->next = *end ? end + 2 : end;
    } else {
        scanner->next += strcspn(start, "\r\n");
    }
}

char scanner_peek(JsonScanner *scanner) {
    for (;;) {
        const char *next = scanner->next;
        if (*next == ' ' || *next == '\n' || *next == '\t' || *next == '\r') {
            scanner->next++;
        } else if (*next == '#' || (*next == '/' && (next[1] == '/' || next[1] == '*'))) {
            skip_comment(scanner);
        } else if (is_invisible(character_at(next))) {
            scanner_error(scanner, next,
                          "there is an invisible character here, such as a no-break space; "
                          "replace it with an ordinary space");
            utf8_next(&scanner->next);
        } else {
            return *next;
        }
    }
}

bool scanner_at_scalar(JsonScanner *scanner) {
    return !strchr("{}[],:", scanner_peek(scanner));
}

/* Decodes a string or a number whose syntax has already been checked. */
static Json decode(const JsonScanner *scanner, const char *start) {
    cJSON *value = cJSON_ParseWithLength(start, (size_t)(scanner->next - start));
    Json json = {0};
    if (cJSON_IsString(value)) {
        json = json_string(arena_string(scanner->reader->arena, value->valuestring));
    } else if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        json = json_number(value->valuedouble);
    } else {
        scanner_error(scanner, start,
                      *start == '"' ? "a \\u escape in this string is half of a surrogate pair; "
                                      "write both halves, or the character itself"
                                    : "this number is too large");
    }
    cJSON_Delete(value);
    return json;
}

/* Returns what is wrong with the escape that begins at this backslash, or NULL. */
static const char *escape_mistake(const char *escape) {
    if (escape[1] != 'u') {
        return strchr("\"\\/bfnrt", escape[1])
                   ? NULL
                   : "JSON has no such escape; for a backslash itself, write two: \\\\";
    }
    for (int i = 2; i < 6; i++) {
        if (!isxdigit((unsigned char)escape[i])) {
            return "\\u needs four hexadecimal digits; for a backslash itself, write two: \\\\";
        }
    }
    return starts_with(escape, "\\u0000") ? "a string cannot hold \\u0000; remove it" : NULL;
}

static Json scan_string(JsonScanner *scanner) {
    const char *start = scanner->next++;
    bool valid = true;
    for (; *scanner->next != '"'; scanner->next++) {
        const char *at = scanner->next;
        if (strchr("\r\n", *at)) {
            scanner_stop(scanner, start,
                         "this string does not end on its line; close it with a straight \", and "
                         "write a line break within it as \\n");
            return (Json){0};
        }
        const char *mistake = *at == '\\' ? escape_mistake(at) : NULL;
        if ((unsigned char)*at < ' ') {
            mistake = "a string cannot hold a raw tab or control character; write a tab as \\t";
        }
        if (mistake) {
            scanner_error(scanner, at, mistake);
            valid = false;
        }
        scanner->next += *at == '\\' && (at[1] == '"' || at[1] == '\\');
    }
    scanner->next++;
    return valid ? decode(scanner, start) : (Json){0};
}

static bool is_curly_quote(uint32_t character) {
    return (character >= 0x2018 && character <= 0x201f) || character == 0xab || character == 0xbb;
}

/* If the next string has the wrong quotes, reports it and skips it. */
static bool skip_wrongly_quoted(JsonScanner *scanner) {
    const char *start = scanner->next;
    const bool curly = is_curly_quote(character_at(start));
    if (!curly && *start != '\'') {
        return false;
    }
    scanner_error(scanner, start,
                  curly ? "curly quotes, as a word processor makes them, are not JSON; use "
                          "straight double quotes: \"...\""
                        : "single quotes are not JSON; use double quotes: \"...\"");
    utf8_next(&scanner->next);
    while (!strchr("\r\n", *scanner->next)) {
        const uint32_t character = utf8_next(&scanner->next);
        if (curly ? is_curly_quote(character) || character == '"' : character == '\'') {
            break;
        }
    }
    return true;
}

/* Skips the text up to the next punctuation or space, and returns its length. */
static size_t skip_word(JsonScanner *scanner) {
    const char *start = scanner->next;
    do {
        utf8_next(&scanner->next);
    } while (!strchr("{}[],:\"/# ", *scanner->next) && !is_invisible(character_at(scanner->next)));
    return (size_t)(scanner->next - start);
}

static const char *skip_digits(const char *text) {
    return text && isdigit((unsigned char)*text) ? text + strspn(text, DIGITS) : NULL;
}

/* Returns the end of a number that follows JSON's grammar, or NULL. */
static const char *number_end(const char *text) {
    text += *text == '-';
    text = *text == '0' ? text + 1 : skip_digits(text);
    if (text && *text == '.') {
        text = skip_digits(text + 1);
    }
    if (text && (*text == 'e' || *text == 'E')) {
        text = skip_digits(text + 1 + (text[1] == '+' || text[1] == '-'));
    }
    return text;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && starts_with(text, word);
}

static Json scan_word(JsonScanner *scanner) {
    const char *start = scanner->next;
    const size_t length = skip_word(scanner);
    if (number_end(start) == scanner->next) {
        return decode(scanner, start);
    }
    if (is_word(start, length, "true") || is_word(start, length, "false")) {
        return json_bool(*start == 't');
    }
    if (strspn(start, DIGITS "+-._") >= length) {
        scanner_error(scanner, start,
                      "JSON does not write a number this way; write it like 10, 0.5 or -3, with "
                      "no leading zero, plus sign or separator");
    } else if (!is_word(start, length, "null")) {
        scanner_error(scanner, start,
                      "text needs double quotes, as in \"500ms\"; the only bare words are true, "
                      "false and null, in lower case");
    }
    return (Json){0};
}

Json scan_scalar(JsonScanner *scanner) {
    if (*scanner->next == '"') {
        return scan_string(scanner);
    }
    return skip_wrongly_quoted(scanner) ? (Json){0} : scan_word(scanner);
}

const char *scan_key(JsonScanner *scanner) {
    if (*scanner->next == '"') {
        return scan_string(scanner).text;
    }
    if (!skip_wrongly_quoted(scanner)) {
        scanner_error(scanner, scanner->next, "a key needs double quotes, as in \"name\"");
        skip_word(scanner);
    }
    return NULL;
}
