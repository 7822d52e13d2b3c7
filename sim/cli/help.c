/* Prints the text of --help, from the command table. */
#include <string.h>

#include "cli/command_table.h"
#include "cli/output.h"

enum {
    TERM_COLUMNS = 24
};

static void add_term(const char *first, const char *second, Text *out) {
    text_format(out, "%s%s%s", first, *first && second && *second ? " " : "", second ? second : "");
}

void command_usage(const CliCommand *command, Text *out) {
    text_add(out, "acklab ");
    add_term(command->name, command->operands, out);
    EACH_FLAG (flag, command) {
        text_add(out, (*flag)->required ? " " : " [");
        add_term((*flag)->name, (*flag)->value, out);
        text_add(out, (*flag)->required ? "" : "]");
        text_add(out, (*flag)->kind == FLAG_REPEATED ? "..." : "");
    }
    text_add(out, command_takes_program(command) ? " [-- COMMAND...]" : "");
}

static void print_row(const char *first, const char *second, const char *about) {
    Text term = {0};
    add_term(first, second, &term);
    print("  %-*s %s\n", TERM_COLUMNS, text_string(&term), about);
    array_free(&term);
}

static void print_flags(const CliCommand *command) {
    EACH_FLAG (flag, command) {
        print_row((*flag)->name, (*flag)->value, (*flag)->about);
    }
}

static void print_overview(void) {
    print_text("An interactive simulator of RabbitMQ acknowledgements.\n\n"
               "usage: acklab [COMMAND] ...\n\n");
    EACH_COMMAND (command) {
        print_row(command->name, command->operands, command->about);
    }
    print_text("\n");
    print_row("COMMAND --help", NULL, "Show a command's options");
    print_row("--version", NULL, "Show the version");
    print_text("\nOptions of the window:\n");
    print_flags(&COMMANDS[0]);
}

static void print_command(const CliCommand *command) {
    Text usage = {0};
    command_usage(command, &usage);
    print("%s.\n\nusage: %s\n%s", command->about, text_string(&usage),
          command->flags[0] ? "\n" : "");
    array_free(&usage);
    print_flags(command);
}

void print_help(const CliCommand *command) {
    if (command) {
        print_command(command);
    } else {
        print_overview();
    }
    if (!command || strstr(command->operands, "LESSON")) {
        print("\n%s\n", ABOUT_LESSON);
    }
    if (command && command_takes_program(command)) {
        print_text("COMMAND is your own consumer or publisher. It connects to $AMQP_URL, and tells "
                   "of its work\nwith POST $ACKLAB_EFFECTS/EFFECT/ID.\n");
    }
    if (!command) {
        print("%s\n", ABOUT_EXIT_STATUS);
    }
}
