#include "cli/command_table.h"
#include "platform/process.h"

int main(int argc, char **argv) {
    process_ignore_write_signals();
    return (int)command_line_run(argc - 1, argv + 1);
}
