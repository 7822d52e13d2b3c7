#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text/utf8.h"
#include "platform/terminal.h"

/* The errno of the first write to standard output that failed. */
static int write_error;

static void note_failure(void) {
    if (!write_error && ferror(stdout)) {
        write_error = errno;
    }
}

static void write_safely(FILE *stream, const char *text) {
    if (stream == stderr) {
        fflush(stdout); /* keeps the order if both streams go to the same place */
        note_failure();
    }
    Text safe = {0};
    text_add_safe(&safe, text);
    fputs(text_string(&safe), stream);
    note_failure();
    array_free(&safe);
}

static VPRINTF_LIKE(3) void write_formatted(FILE *stream, const char *severity, const char *format,
                                            va_list arguments) {
    Text text = {0};
    if (severity) {
        text_format(&text, "acklab: %s: ", severity);
    }
    text_vformat(&text, format, arguments);
    text_add(&text, severity ? "\n" : "");
    write_safely(stream, text_string(&text));
    array_free(&text);
}

void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_formatted(stdout, NULL, format, arguments);
    va_end(arguments);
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
    fputs(text_string(&line), stdout);
    note_failure();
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
    fflush(stdout);
    note_failure();
    if (write_error) {
        print_failure("cannot write to standard output: %s", strerror(write_error));
    }
    return !write_error;
}

void print_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_formatted(stderr, "error", format, arguments);
    va_end(arguments);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_formatted(stderr, "warning", format, arguments);
    va_end(arguments);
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
        fputs("\r\033[K", stderr);
        write_safely(stderr, text);
    }
}
