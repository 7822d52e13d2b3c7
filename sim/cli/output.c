#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text/utf8.h"
#include "platform/terminal.h"

/* The errno of the first write to standard output that failed. */
static int write_error;

/* While lines are wrapped: what has been printed of a line that has not ended yet. */
static bool wrapping;
static Text open_line;

static void note_failure(void) {
    if (!write_error && ferror(stdout)) {
        write_error = errno;
    }
}

/* Further lines of a list item stand under its text. */
static int hanging_indent(const char *line) {
    const char *text = line + strspn(line, " ");
    const char *mark = text + strspn(text, "0123456789");
    const bool is_item = starts_with(mark, mark > text ? ". " : "- ");
    return (int)((is_item ? mark + 2 : text) - line);
}

static void write_line_break(int indent) {
    stream_write(stdout, "\n", 1);
    for (int i = 0; i < indent; i++) {
        stream_write(stdout, " ", 1);
    }
}

/* Code is indented by four spaces, and stays as it is. So does a word that is wider than a line. */
static void write_wrapped(const char *line) {
    const int columns = starts_with(line, "    ") ? 0 : stream_columns(stdout);
    const int indent = hanging_indent(line);
    int used = indent;
    stream_write(stdout, line, (size_t)indent);
    for (const char *next = line + indent; *next;) {
        const char *word = next + strspn(next, " ");
        const char *end = word + strcspn(word, " ");
        if (columns && used > indent && used + text_range_columns(next, end) > columns) {
            write_line_break(indent);
            used = indent;
            next = word;
        }
        stream_write(stdout, next, (size_t)(end - next));
        used += text_range_columns(next, end);
        next = end;
    }
}

static void end_open_line(void) {
    write_wrapped(text_string(&open_line));
    array_free(&open_line);
}

static void put_text(FILE *stream, const char *text) {
    while (wrapping && stream == stdout && *text) {
        const size_t length = strcspn(text, "\n");
        text_add_bytes(&open_line, text, length);
        text += length;
        if (*text) {
            end_open_line();
            stream_write(stdout, text++, 1);
        }
    }
    stream_write(stream, text, strlen(text));
    note_failure();
}

void output_wrap_lines(void) {
    wrapping = true;
}

void output_flush(void) {
    end_open_line();
    fflush(stdout);
    note_failure();
}

static void write_safely(FILE *stream, const char *text) {
    if (stream == stderr) {
        output_flush(); /* keeps the order if both streams go to the same place */
    }
    Text safe = {0};
    text_add_safe(&safe, text);
    put_text(stream, text_string(&safe));
    array_free(&safe);
}

void print_formatted(const char *severity, const char *format, ...) {
    Text text = {0};
    if (severity) {
        text_format(&text, "acklab: %s: ", severity);
    }
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    text_add(&text, severity ? "\n" : "");
    write_safely(severity ? stderr : stdout, text_string(&text));
    array_free(&text);
}

void print_text(const char *text) {
    write_safely(stdout, text);
}

void print_one_line(const char *format, ...) {
    Text text = {0};
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    text_add_inline(&line, text_string(&text));
    text_add(&line, "\n");
    put_text(stdout, text_string(&line));
    array_free(&text);
    array_free(&line);
}

void print_json_line(const Json *json) {
    Text text = {0};
    json_print_line(json, &text);
    text_add(&text, "\n");
    print_text(text_string(&text));
    array_free(&text);
}

void print_json_file(const Json *json) {
    Text text = {0};
    json_print_file(json, &text);
    print_text(text_string(&text));
    array_free(&text);
}

bool output_failed(void) {
    return write_error != 0;
}

bool output_finish(void) {
    output_flush();
    if (write_error) {
        print_failure("cannot write to standard output: %s", strerror(write_error));
    }
    return !write_error;
}

void print_problems(const Problems *problems) {
    Text text = {0};
    problems_describe(problems, &text);
    write_safely(stderr, text_string(&text));
    array_free(&text);
}

void print_and_free_problems(Problems *problems) {
    print_problems(problems);
    problems_free(problems);
}

void print_progress(const char *text) {
    if (stream_is_terminal(stderr)) {
        put_text(stderr, "\r\033[K");
        write_safely(stderr, text);
    }
}
