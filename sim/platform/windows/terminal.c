/* A console gets and gives UTF-16, so its code page does not matter and is never changed. A file or
 * a pipe gets the same bytes as on Linux. */
#include "platform/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "base/memory.h"
#include "platform/common/shared.h"
#include "platform/windows/console.h"
#include "platform/windows/unicode.h"

enum {
    CTRL_Z = 26, /* at the start of a line, it ends the input */
    LONGEST_MESSAGE_BYTES = 2000,
};

static Text unseen_errors;
static DWORD first_mode;

static HANDLE handle_of(const FILE *stream) {
    return GetStdHandle(stream == stdin    ? STD_INPUT_HANDLE
                        : stream == stdout ? STD_OUTPUT_HANDLE
                                           : STD_ERROR_HANDLE);
}

/* A program that was started by a double click has no streams. */
static bool is_absent(const FILE *stream) {
    return GetFileType(handle_of(stream)) == FILE_TYPE_UNKNOWN;
}

bool stream_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

int terminal_columns(FILE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(stream), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

/* What each output stream is. It is found once, because a trace has millions of lines. */
typedef enum {
    OUTPUT_FILE,
    OUTPUT_CONSOLE,
    OUTPUT_ABSENT,
} OutputKind;

static OutputKind stdout_kind;
static OutputKind stderr_kind;

static OutputKind output_kind(FILE *stream) {
    return stream_is_terminal(stream) ? OUTPUT_CONSOLE
           : is_absent(stream)        ? OUTPUT_ABSENT
                                      : OUTPUT_FILE;
}

void stream_write(FILE *stream, const char *text, size_t size_bytes) {
    const OutputKind kind = stream == stdout ? stdout_kind : stderr_kind;
    if (kind == OUTPUT_FILE) {
        fwrite(text, 1, size_bytes, stream);
    } else if (kind == OUTPUT_CONSOLE && size_bytes > 0) {
        Arena arena = {0};
        const wchar_t *wide = utf16_from_utf8(&arena, text, size_bytes);
        WriteConsoleW(handle_of(stream), wide, (DWORD)wcslen(wide), &(DWORD){0}, NULL);
        arena_free(&arena);
    } else if (stream == stderr && unseen_errors.count < LONGEST_MESSAGE_BYTES) {
        text_add_bytes(&unseen_errors, text, size_bytes);
    }
}

static int console_read_byte(void) {
    static Arena line;
    static const char *next = "";
    if (!*next) {
        wchar_t typed[4096] = {0};
        DWORD count = 0;
        if (!ReadConsoleW(handle_of(stdin), typed, COUNT_OF(typed) - 1, &count, NULL) ||
            typed[0] == CTRL_Z) {
            return EOF;
        }
        typed[count] = L'\0';
        arena_free(&line);
        next = utf8_from_utf16(&line, typed);
    }
    return *next ? (unsigned char)*next++ : EOF;
}

int input_read_byte(void) {
    return stream_is_terminal(stdin) ? console_read_byte() : getchar();
}

/* acklab.exe has no console of its own. If it was started from one, it prints there. Escape codes,
 * such as the one that clears a line of progress, must be switched on. */
void console_open(void) {
    if (is_absent(stdout) || is_absent(stderr)) {
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
    FILE *const streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (_fileno(streams[i]) >= 0) {
            _setmode(_fileno(streams[i]), _O_BINARY);
        }
    }
    setvbuf(stderr, NULL, _IONBF, 0);
    stdout_kind = output_kind(stdout);
    stderr_kind = output_kind(stderr);
    if (GetConsoleMode(handle_of(stderr), &first_mode)) {
        SetConsoleMode(handle_of(stderr), first_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

void console_close(bool failed) {
    if (stderr_kind == OUTPUT_CONSOLE) {
        SetConsoleMode(handle_of(stderr), first_mode);
    }
    if (failed && unseen_errors.count) {
        Arena arena = {0};
        MessageBoxW(NULL, utf16_from_utf8(&arena, unseen_errors.items, unseen_errors.count),
                    L"acklab cannot start", MB_OK | MB_ICONERROR);
        arena_free(&arena);
    }
    array_free(&unseen_errors);
}
