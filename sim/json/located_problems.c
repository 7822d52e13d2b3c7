#include "json/located_problems.h"

#include "json/source_position.h"

void problem_at(Problems *problems, Severity severity, const Json *at, bool at_key,
                const char *format, ...) {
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
    va_list arguments;
    va_start(arguments, format);
    problem_vadd(problems, problem, format, arguments);
    va_end(arguments);
    array_free(&excerpt);
}
