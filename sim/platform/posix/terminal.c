#include "platform/terminal.h"

#include <unistd.h>

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}
