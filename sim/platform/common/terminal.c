#include "platform/terminal.h"

#include <stdlib.h>

#include "platform/common/shared.h"

int stream_columns(FILE *stream) {
    const char *given = getenv("COLUMNS");
    const long columns = given ? strtol(given, NULL, 10) : 0;
    return columns > 0 && columns < 10000 ? (int)columns : terminal_columns(stream);
}
