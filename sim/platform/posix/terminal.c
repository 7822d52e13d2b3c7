#include "platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "platform/common/shared.h"

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int terminal_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void stream_write(FILE *stream, const char *text, size_t size_bytes) {
    fwrite(text, 1, size_bytes, stream);
}

int input_read_byte(void) {
    return getchar();
}
