
/* Writes the error messages for a value that does not fit its type. */

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "json/field_tables.h"
#include "json/source_position.h"

static void describe_bound(double bound, Text *out) {
    if (bound == trunc(bound)) {
        text_format(out, "%s%s", bound < 0 ? "-" : "", count_describe((uint64_t)fabs(bound)).text);
    } else {
        text_format(out, "%g", bound);
    }
}

static void describe_range(const JsonType *type, Text *out) {
    text_add(out, type->kind == TYPE_NUMBER ? "a number" : "a whole number");
    if (type->min >= -MAX_EXACT_INTEGER) {
        text_add(out, " from ");
        describe_bound(type->min, out);
    }
    if (type->max <= MAX_EXACT_INTEGER) {
        text_add(out, " to ");
        describe_bound(type->max, out);
    }
}

static void describe_type(const JsonType *type, Text *out) {
    switch (type->kind) {
    case TYPE_BOOL:
        text_add(out, "true or false");
        break;
    case TYPE_COUNT:
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        describe_range(type, out);
        break;
    case TYPE_ANY:
    case TYPE_STRING:
    case TYPE_CHOICE:
        text_add(out, "a string");
        break;
    case TYPE_TIME:
        text_add(out, type->min > 0 ? "a time above zero" : "a time");
        text_add(out, ", such as \"500ms\"");
        break;
    case TYPE_OBJECT:
    case TYPE_MAP:
        text_add(out, "an object in { }");
        break;
    case TYPE_LIST:
        text_add(out, "a list in [ ]");
        break;
    case TYPE_ONE_OF:
        for (const JsonType *const *option = type->options; *option; option++) {
            text_add(out, option == type->options ? "" : " or ");
            describe_type(*option, out);
        }
        break;
    }
}

static void describe_value(const Json *json, Text *out) {
    if (json->kind == JSON_LIST || json->kind == JSON_OBJECT) {
        text_add(out, json->kind == JSON_LIST ? "a list" : "an object");
    } else {
        json_print_line(json, out);
    }
}

static bool looks_like(const Json *json, JsonTypeKind kind) {
    if (kind == TYPE_BOOL) {
        return strcmp(json->text, "true") == 0 || strcmp(json->text, "false") == 0;
    }
    const bool numeric = kind == TYPE_COUNT || kind == TYPE_INTEGER || kind == TYPE_NUMBER;
    return numeric && *json->text && !json->text[strspn(json->text, "0123456789.")];
}

static void describe_fix(const Json *json, const JsonType *type, Text *out) {
    const bool wants_text = type->kind == TYPE_STRING || type->kind == TYPE_CHOICE;
    if (json->source && json->source->not_json) {
        text_format(out, ", which is not valid JSON: %s", json->source->not_json);
    } else if (json->kind == JSON_STRING && looks_like(json, type->kind)) {
        text_add(out, "; leave out the quotes");
    } else if (json->kind == JSON_NUMBER && wants_text) {
        text_add(out, "; put it in quotes");
    } else if (json->kind == JSON_NULL && json->key) {
        text_add(out, "; for the default, leave the key out");
    }
}

void report_mismatch(const JsonReader *reader, const Json *json, const JsonType *type) {
    Text text = {0};
    if (json->key) {
        text_format(&text, "\"%s\" must be ", json->key);
    } else {
        text_format(&text, "%s must be ", type->noun ? type->noun : "this");
    }
    describe_type(type, &text);
    text_add(&text, ", not ");
    describe_value(json, &text);
    describe_fix(json, type, &text);
    problem_error(reader->problems, json, "%s", text_string(&text));
    array_free(&text);
}

/* Returns the unit for a word such as "seconds" or "min", or NULL. */
static const char *unit_for_word(const char *word) {
    static const char *const UNITS[][2] = {{"mic", "us"}, {"mil", "ms"}, {"mse", "ms"},
                                           {"sec", "s"},  {"min", "m"},  {"hou", "h"},
                                           {"hr", "h"},   {"day", "d"}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (starts_with(word, UNITS[i][0]) && !strpbrk(word, "0123456789")) {
            return UNITS[i][1];
        }
    }
    return NULL;
}

void report_bad_time(const JsonReader *reader, const Json *json, TimeProblem problem) {
    Problems *problems = reader->problems;
    const double amount = json->text ? strtod(json->text, NULL) : json->number;
    const char *unit = json->text && problem == TIME_UNKNOWN_UNIT
                           ? unit_for_word(json->text + strspn(json->text, "0123456789. "))
                           : NULL;
    if (unit) {
        problem_error(problems, json, "\"%s\" is not a time; did you mean \"%.12g%s\"?", json->text,
                      amount, unit);
    } else if (problem == TIME_NO_UNIT) {
        problem_error(problems, json, "a time needs a unit; write \"%.12gms\" or \"%.12gs\"",
                      amount, amount);
    } else if (problem == TIME_TOO_FINE) {
        problem_error(problems, json,
                      "\"%s\" is more precise than the simulation's clock; use whole microseconds",
                      json->text);
    } else if (problem == TIME_TOO_LONG) {
        problem_error(problems, json, "\"%s\" is longer than %s, the limit", json->text,
                      time_format_exact(LONGEST_TIME).text);
    } else {
        problem_error(problems, json,
                      "\"%s\" is not a time; write one number, with a point for decimals and no "
                      "sign, and then us, ms, s, m, h or d, as in \"1.5s\"",
                      json->text);
    }
}
