/* Where the program starts. Only wmain gets arguments in any script, and it passes them to main as
 * UTF-8. */
#include "platform/windows/console.h"
#include "platform/windows/unicode.h"

/* The shells of Windows leave *.json to the program. This asks the C library to expand it. */
int _dowildcard = -1; /* NOLINT(bugprone-reserved-identifier): the C library chose the name */

int main(int argc, char **argv);

int wmain(int argc, wchar_t **wide_arguments) {
    Arena arena = {0};
    char **arguments = arena_new(&arena, ((size_t)argc + 1) * sizeof *arguments);
    for (int i = 0; i < argc; i++) {
        arguments[i] = utf8_from_utf16(&arena, wide_arguments[i]);
    }
    console_open();
    const int status = main(argc, arguments);
    console_close(status != 0);
    arena_free(&arena);
    return status;
}
