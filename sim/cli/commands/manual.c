/* acklab manual: generates the man page, in roff, from the command table. */
#include "cli/command_table.h"
#include "cli/output.h"

/* Prints a line of text, escaped for roff. */
static void print_line(const char *text) {
    print_text("\\&");
    for (; *text; text++) {
        print(*text == '-' ? "\\-" : *text == '`' ? "\\(aq" : "%c", *text);
    }
    print_text("\n");
}

static void print_command(const CliCommand *command) {
    Text term = {0};
    command_usage(command, &term);
    print_text(".TP\n.B\n");
    print_line(text_string(&term));
    print_line(command->about);
    print_text(".RS\n");
    EACH_FLAG (flag, command) {
        text_clear(&term);
        text_format(&term, "%s %s", (*flag)->name, (*flag)->value ? (*flag)->value : "");
        print_text(".TP 20\n");
        print_line(text_string(&term));
        print_line((*flag)->about);
    }
    print_text(".RE\n");
    array_free(&term);
}

ExitStatus command_manual(const CliOptions *options) {
    (void)options;
    print_text(".TH ACKLAB 1 \"\" \"acklab " ACKLAB_VERSION "\"\n"
               ".nh\n.ad l\n"
               ".SH NAME\n"
               "acklab \\- an interactive simulator of RabbitMQ acknowledgements\n"
               ".SH SYNOPSIS\n"
               ".B acklab\n"
               "[\\fICOMMAND\\fR] ...\n"
               ".SH COMMANDS\n");
    EACH_COMMAND (command) {
        print_command(command);
    }
    print_text(".SH NOTES\n");
    print_line(ABOUT_LESSON);
    print_text(".PP\n");
    print_line("A TIME is a number and a unit: us, ms, s, m, h or d.");
    print_text(".PP\n");
    print_line(ABOUT_EXIT_STATUS);
    print_text(".SH FILES\n.TP\n.B\n");
    print_line("$XDG_DATA_HOME/acklab, or ~/.local/share/acklab");
    print_line("The learner's progress and preferences.");
    return EXIT_OK;
}
