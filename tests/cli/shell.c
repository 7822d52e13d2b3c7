#include "shell.h"

#include <sys/wait.h>

#include "platform/file.h"

static const char *read_stream(const char *name, Text *text) {
    text_clear(text);
    assert_true(file_read(scratch_path(name), UINT32_MAX / 2, text, NULL));
    return text_string(text);
}

ShellResult shell(const char *format, ...) {
    static Text out;
    static Text err;
    Text line = {0};
    assert_int_equal(setenv("SCRATCH", scratch_path("."), 1), 0);
    text_add(&line, "export PATH='" BUILD_DIR "':\"$PATH\" XDG_DATA_HOME=\"$SCRATCH/data\"; (");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    text_add(&line, "\n) </dev/null >\"$SCRATCH/.out\" 2>\"$SCRATCH/.err\"");
    const int status = system(text_string(&line));
    array_free(&line);
    assert_true(WIFEXITED(status));
    return (ShellResult){WEXITSTATUS(status), read_stream(".out", &out), read_stream(".err", &err)};
}

void assert_status(ShellResult outcome, int status) {
    if (outcome.status != status) {
        fail_msg("exit status %d, not %d:\n%s%s", outcome.status, status, outcome.out, outcome.err);
    }
}
