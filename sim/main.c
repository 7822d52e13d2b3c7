#include <signal.h>

#include "cli/table.h"

int main(int argc, char **argv) {
    /* A closed pipe or a file size limit is then a failed write, which is reported like any other.
     */
#if defined(SIGPIPE) && defined(SIGXFSZ)
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif
    return (int)command_line_run(argc - 1, argv + 1);
}
