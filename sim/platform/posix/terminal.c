#include "platform/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int stream_columns(FILE *stream) {
    const char *given = getenv("COLUMNS");
    const long columns = given ? strtol(given, NULL, 10) : 0;
    if (columns > 0 && columns < 10000) {
        return (int)columns;
    }
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
