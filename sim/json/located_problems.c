#include "json/located_problems.h"

#include "json/source_position.h"

static VPRINTF_LIKE(5) void report(Problems *problems, Severity severity, const Json *at,
                                   bool at_key, const char *format, va_list arguments) {
    const JsonSource *source = at ? at->source : NULL;
    Problem problem = {.severity = severity, .file = source ? source->name : NULL};
    Text excerpt = {0};
    if (source && !source->is_setting && problems_have_room(problems, severity)) {
        const uint32_t offset = at_key && at->key ? at->key_offset : at->offset;
        const SourcePosition position = source_position(source, offset);
        problem.line = position.line;
        problem.column = position.column;
        problem.caret = source_excerpt(source, offset, &excerpt);
    }
    problem.excerpt = text_string(&excerpt);
    problem_vadd(problems, problem, format, arguments);
    array_free(&excerpt);
}

void problem_error(Problems *problems, const Json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(problems, SEVERITY_ERROR, at, false, format, arguments);
    va_end(arguments);
}

void problem_warning(Problems *problems, const Json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(problems, SEVERITY_WARNING, at, false, format, arguments);
    va_end(arguments);
}

void problem_at_key(Problems *problems, Severity severity, const Json *at, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    report(problems, severity, at, true, format, arguments);
    va_end(arguments);
}
