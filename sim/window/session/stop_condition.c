#include "window/session/stop_condition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenario/reader/read.h"

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' '; length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* `clause` becomes a member of an object shaped like `expect`. Its text is changed. */
static bool read_clause(Arena *arena, char *clause, Json *out) {
    char *sign = clause + strcspn(clause, "<>=");
    const char relation = *sign;
    const bool strict = relation != '=' && relation && sign[1] != '=';
    char *value = trimmed(sign + strspn(sign, "<>="));
    char *end = NULL;
    double number = strtod(value, &end);
    if (!*value || (*end && relation != '=') || !isfinite(number)) {
        return false;
    }
    *sign = '\0';
    number = strict ? nextafter(number, relation == '<' ? -INFINITY : INFINITY) : number;
    const Json bound = json_keyed(relation == '<' ? "max" : "min", json_number(number));
    *out = json_keyed(trimmed(clause), relation != '=' ? json_object(arena, &bound, 1)
                                       : *end          ? json_string(value)
                                                       : json_number(number));
    return true;
}

static bool read_clauses(Arena *arena, const char *text, Json *out) {
    static const char JOINT[] = " and ";
    *out = json_object(arena, NULL, 0);
    for (char *clause = arena_string(arena, text), *next; clause; clause = next) {
        next = strstr(clause, JOINT);
        if (next) {
            *next = '\0';
            next += strlen(JOINT);
        }
        Json member;
        if (!read_clause(arena, clause, &member)) {
            return false;
        }
        *out = json_splice(arena, out, out->children.count, 0, &member);
    }
    return true;
}

bool stop_condition_read(Arena *arena, const Scenario *scenario, const char *text,
                         StopCondition *out, Problems *problems) {
    *out = (StopCondition){0};
    if (time_parse(trimmed(arena_string(arena, text)), &out->at_us) == TIME_OK) {
        return true;
    }
    Json *json = arena_new(arena, sizeof *json);
    if (!read_clauses(arena, text, json)) {
        return problem_add(problems,
                           "Write a time with its unit, or a metric, a comparison and a number.");
    }
    return condition_read(&(JsonReader){.arena = arena, .problems = problems}, scenario, json,
                          &out->condition);
}
