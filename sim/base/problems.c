#include "base/problems.h"

#include "base/text/utf8.h"

enum {
    LONGEST_MESSAGE_BYTES = 1000
};

/* A message quotes the file, whose strings may be of any length and have line breaks. */
static const char *keep_on_one_line(Arena *arena, const char *message) {
    Text line = {0};
    while (*message && line.count < LONGEST_MESSAGE_BYTES) {
        const char *start = message;
        const uint32_t character = utf8_next(&message);
        if (is_control(character)) {
            text_format(&line, character == '\n' ? "\\n" : "\\u%04x", character);
        } else {
            text_add_bytes(&line, start, (size_t)(message - start));
        }
    }
    const char *kept = arena_format(arena, "%s%s", text_string(&line), *message ? "…" : "");
    array_free(&line);
    return kept;
}

static bool comes_after(const Problem *a, const Problem *b) {
    const bool later = a->line > b->line || (a->line == b->line && a->column > b->column);
    return later && strcmp(a->file, b->file) == 0;
}

static bool is_listed(const Problems *problems, const Problem *problem) {
    ARRAY_EACH (const Problem, other, &problems->list) {
        if (other->line == problem->line && other->column == problem->column &&
            strcmp(other->message, problem->message) == 0 &&
            strcmp(other->file, problem->file) == 0) {
            return true;
        }
    }
    return false;
}

static void insert_once(Problems *problems, Problem problem) {
    if (is_listed(problems, &problem)) {
        return;
    }
    problem.excerpt = arena_string(&problems->arena, problem.excerpt ? problem.excerpt : "");
    problems->kept[problem.severity]++;
    array_push(&problems->list, problem);
    Problem *slot = array_last(&problems->list);
    for (; slot > problems->list.items && comes_after(slot - 1, &problem); slot--) {
        *slot = slot[-1];
    }
    *slot = problem;
}

void problem_vadd(Problems *problems, Problem problem, const char *format, va_list arguments) {
    ++*(problem.severity == SEVERITY_ERROR ? &problems->errors : &problems->warnings);
    if (!problems_have_room(problems, problem.severity)) {
        problems->cut_short = true;
        return;
    }
    Text text = {0};
    text_vformat(&text, format, arguments);
    problem.file = keep_on_one_line(&problems->arena, problem.file ? problem.file : "acklab");
    problem.message = keep_on_one_line(&problems->arena, text_string(&text));
    insert_once(problems, problem);
    array_free(&text);
}

bool problem_add(Problems *problems, const char *format, ...) {
    if (problems) {
        va_list arguments;
        va_start(arguments, format);
        problem_vadd(problems, (Problem){.severity = SEVERITY_ERROR}, format, arguments);
        va_end(arguments);
    }
    return false;
}

void problem_in_file(Problems *problems, const char *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_vadd(problems, (Problem){.severity = SEVERITY_ERROR, .file = file}, format, arguments);
    va_end(arguments);
}

const char *problems_first(const Problems *problems) {
    ARRAY_EACH (const Problem, problem, &problems->list) {
        if (problem->severity == SEVERITY_ERROR) {
            return problem->message;
        }
    }
    return NULL;
}

void problems_take_errors(Problems *problems, const Problems *from, const char *ending) {
    problems->errors += from->errors;
    problems->cut_short |= from->kept[SEVERITY_ERROR] == MAX_PROBLEMS_KEPT;
    ARRAY_EACH (const Problem, original, &from->list) {
        if (original->severity != SEVERITY_ERROR || !problems_have_room(problems, SEVERITY_ERROR)) {
            continue;
        }
        Problem copy = *original;
        copy.file = arena_string(&problems->arena, original->file);
        copy.message = arena_format(&problems->arena, "%s%s", original->message, ending);
        insert_once(problems, copy);
    }
}

bool problems_have_room(const Problems *problems, Severity severity) {
    return problems->kept[severity] < MAX_PROBLEMS_KEPT;
}

static void describe(const Problem *problem, Text *out) {
    text_add(out, problem->file);
    if (problem->line) {
        text_format(out, ":%u:%u", problem->line, problem->column);
    }
    const char *severity = problem->severity == SEVERITY_ERROR ? "error" : "warning";
    text_format(out, ": %s: %s\n", severity, problem->message);
    if (*problem->excerpt) {
        const char *place = problem->excerpt;
        for (uint32_t i = 0; i < problem->caret; i++) {
            utf8_next(&place);
        }
        const int cells = text_range_columns(problem->excerpt, place);
        text_format(out, "    %s\n    %*s^\n", problem->excerpt, cells, "");
    }
}

void problems_describe(const Problems *problems, Text *out) {
    ARRAY_EACH (const Problem, problem, &problems->list) {
        describe(problem, out);
    }
    if (problems->cut_short) {
        text_format(out, "acklab: note: only the first %d errors and %d warnings are shown\n",
                    MAX_PROBLEMS_KEPT, MAX_PROBLEMS_KEPT);
    }
}

void problems_free(Problems *problems) {
    array_free(&problems->list);
    arena_free(&problems->arena);
    *problems = (Problems){0};
}
