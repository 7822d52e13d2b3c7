/* acklab completion: generates scripts for bash, zsh and fish from the command table. */
#include <string.h>

#include "cli/command_table.h"
#include "cli/find_lesson.h"
#include "cli/output.h"

static void print_choices(const char *choices) {
    for (; *choices; choices++) {
        print("%c", *choices == '|' ? ' ' : *choices);
    }
}

static bool takes_lesson(const CliCommand *command) {
    return strstr(command->operands, "LESSON") || strstr(command->operands, "PATH");
}

/* Prints the words that may follow a command, except file names. */
static void print_words(const CliCommand *command) {
    EACH_FLAG (flag, command) {
        print("%s ", (*flag)->name);
    }
    if (strchr(command->operands, '|')) {
        print_choices(command->operands);
    }
    print_text(takes_lesson(command) ? " $lessons" : "");
}

static void print_bash_values(void) {
    EACH_COMMAND (command) {
        EACH_FLAG (flag, command) {
            if ((*flag)->kind == FLAG_CHOICE || (*flag)->kind == FLAG_FILE) {
                print("        *\" %s\") words=\"", (*flag)->name);
                print_choices((*flag)->kind == FLAG_CHOICE ? (*flag)->value : "");
                print_text("\" ;;\n");
            }
        }
    }
}

/* If no word matches, `-o default` makes bash offer file names. */
static void print_bash(const char *lessons) {
    print("_acklab() {\n    local words lessons=\"%s\"\n", lessons);
    print_text("    case \"$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}\" in\n"
               "        \"1 \"*) words=\"--version $lessons");
    EACH_COMMAND (command) {
        print(" %s", command->name);
    }
    print_text("\" ;;\n");
    print_bash_values();
    EACH_COMMAND (command) {
        print("        *\" %s \"*) words=\"", command->name);
        print_words(command);
        print_text("\" ;;\n");
    }
    print_text("    esac\n"
               "    local typed=${COMP_WORDS[COMP_CWORD]}\n"
               "    COMPREPLY=($(compgen -W \"$words\" -- \"$typed\"))\n"
               "    [[ -z $typed ]] || COMPREPLY+=($(compgen -f -X '!*.json' -- \"$typed\"))\n"
               "}\n"
               "complete -o default -F _acklab acklab\n");
}

/* Prints the text in single quotes. An apostrophe becomes a curly one, which needs no escape. */
static void print_description(const char *about) {
    print_text("'");
    for (; *about; about++) {
        print(*about == '\'' ? "’" : "%c", *about);
    }
    print_text("'");
}

static void print_zsh(const char *lessons) {
    print("#compdef acklab\nlocal -a commands lessons=(%s)\ncommands=(\n", lessons);
    EACH_COMMAND (command) {
        if (*command->name) {
            print("    %s:", command->name);
            print_description(command->about);
            print_text("\n");
        }
    }
    print_text(")\nif ((CURRENT == 2)); then\n"
               "    _describe command commands\n"
               "    compadd -- $lessons\n"
               "else\n"
               "    case $words[2] in\n");
    EACH_COMMAND (command) {
        print("        \"%s\") compadd -- ", command->name);
        print_words(command);
        print_text(" ;;\n");
    }
    print_text("    esac\nfi\n_files\n");
}

static void print_fish(const char *lessons) {
    print("set -l lessons %s\n", lessons);
    EACH_COMMAND (command) {
        Text when = {0};
        text_format(&when, "complete -c acklab -n '%s%s'",
                    *command->name ? "__fish_seen_subcommand_from " : "__fish_use_subcommand",
                    command->name);
        if (*command->name) {
            print("complete -c acklab -n __fish_use_subcommand -a %s -d ", command->name);
            print_description(command->about);
            print_text("\n");
        }
        if (takes_lesson(command)) {
            print("%s -a \"$lessons\"\n", text_string(&when));
        }
        EACH_FLAG (flag, command) {
            print("%s -l %s%s -a '", text_string(&when), (*flag)->name + strlen("--"),
                  (*flag)->value ? " -r" : "");
            print_choices((*flag)->kind == FLAG_CHOICE ? (*flag)->value : "");
            print_text("' -d ");
            print_description((*flag)->about);
            print_text("\n");
        }
        array_free(&when);
    }
}

ExitStatus command_completion(const CliOptions *options) {
    const char *shell = options->operands.items[0];
    void (*print_script)(const char *) = strcmp(shell, "bash") == 0   ? print_bash
                                         : strcmp(shell, "zsh") == 0  ? print_zsh
                                         : strcmp(shell, "fish") == 0 ? print_fish
                                                                      : NULL;
    if (!print_script) {
        print_failure("there is no completion for \"%s\"; name bash, zsh or fish", shell);
        return EXIT_BAD_INPUT;
    }
    Text lessons = {0};
    const Paths ids = bundled_ids(options->arena, options);
    for (uint32_t i = 0; i < ids.count; i++) {
        text_format(&lessons, "%s%s", i ? " " : "", ids.items[i]);
    }
    print_script(text_keep(options->arena, &lessons));
    return EXIT_OK;
}
