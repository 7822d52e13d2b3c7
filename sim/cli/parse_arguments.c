/* Parses the program's arguments into a command and its options, and runs the command. */
#include <string.h>

#include "base/text/did_you_mean.h"
#include "cli/command_table.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "platform/folders.h"

enum {
    SMALLEST_SIDE = 200,
    LONGEST_SIDE = 8192,
};

/* Reads the number at the start of the text. Returns its end, or NULL if it is not in the range. */
static const char *read_digits(const char *text, uint32_t least, uint32_t most, uint32_t *out) {
    const size_t digits = strspn(text, "0123456789");
    const double number = digits > 0 ? (double)strtoull(text, NULL, 10) : -1;
    if (number < least || number > most) {
        return NULL;
    }
    *out = (uint32_t)number;
    return text + digits;
}

static bool read_size(const char *text, CliOptions *options) {
    uint32_t width = 0;
    uint32_t height = 0;
    const char *separator = read_digits(text, SMALLEST_SIDE, LONGEST_SIDE, &width);
    const bool has_separator = separator && (*separator == 'x' || *separator == 'X');
    const char *end =
        has_separator ? read_digits(separator + 1, SMALLEST_SIDE, LONGEST_SIDE, &height) : NULL;
    options->width = (int)width;
    options->height = (int)height;
    options->size_given = true;
    return end && !*end;
}

static bool store_value(const Flag *flag, const char *value, CliOptions *options) {
    void *out = (char *)options + flag->offset;
    switch (flag->kind) {
    case FLAG_SWITCH:
        *(bool *)out = true;
        return !value;
    case FLAG_TEXT:
    case FLAG_FILE:
    case FLAG_CHOICE:
        *(const char **)out = value;
        return flag->kind == FLAG_CHOICE ? word_list_find(flag->value, value) != NULL
                                         : *value != '\0';
    case FLAG_REPEATED:
        array_push((StringList *)out, value);
        return true;
    case FLAG_COUNT:
        value = read_digits(value, 1, flag->most, out);
        return value && !*value;
    case FLAG_TIME:
        return time_parse(value, out) == TIME_OK;
    case FLAG_MOMENT:
        *(Micros *)out = AT_END;
        return strcmp(value, "end") == 0 || time_parse(value, out) == TIME_OK;
    case FLAG_SIZE:
        return read_size(value, options);
    }
    return false;
}

static void report_bad_value(const Flag *flag, const char *value) {
    Text wanted = {0};
    if (flag->kind == FLAG_COUNT) {
        text_format(&wanted, "a whole number from 1 to %s", count_describe(flag->most).text);
    } else if (flag->kind == FLAG_TIME || flag->kind == FLAG_MOMENT) {
        text_format(&wanted, "a time with a unit (us, ms, s, m, h or d), such as 1.5s, up to %s",
                    time_format_exact(LONGEST_TIME).text);
    } else if (flag->kind == FLAG_SIZE) {
        text_format(&wanted, "a size such as 1440x900, each side from %d to %d", SMALLEST_SIDE,
                    LONGEST_SIDE);
    } else {
        text_add(&wanted, flag->value ? flag->value : "no value");
    }
    print_failure("%s takes %s, not \"%s\"", flag->name, text_string(&wanted), value);
    array_free(&wanted);
}

typedef struct {
    const CliCommand *command;
    char *const *next;
    char *const *end;
    bool given[MAX_FLAGS];
    CliOptions options;
} ArgumentParser;

static void report_unknown_flag(const CliCommand *command, const char *name) {
    Suggestion suggestion = {.typed = name};
    EACH_FLAG (flag, command) {
        suggestion_offer(&suggestion, (*flag)->name);
    }
    suggestion_offer(&suggestion, "--help");
    print_failure("acklab%s%s has no option %s%s", *command->name ? " " : "", command->name, name,
                  suggestion_hint(&suggestion).text);
}

/* Reads "--until 5s" or "--until=5s". */
static bool read_flag(ArgumentParser *parser, const char *argument) {
    const size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    EACH_FLAG (each, parser->command) {
        const Flag *flag = *each;
        if (strlen(flag->name) != length || strncmp(flag->name, argument, length) != 0) {
            continue;
        }
        if (flag->value && !value && parser->next == parser->end) {
            print_failure("%s needs a value: %s %s", flag->name, flag->name, flag->value);
            return false;
        }
        value = flag->value && !value ? *parser->next++ : value;
        parser->given[each - parser->command->flags] = true;
        const bool stored = store_value(flag, value, &parser->options);
        if (!stored) {
            report_bad_value(flag, value);
        }
        return stored;
    }
    report_unknown_flag(parser->command, argument);
    return false;
}

static bool report_usage(const CliCommand *command, const char *problem, const char *subject) {
    Text usage = {0};
    command_usage(command, &usage);
    print_failure("%s %s\nusage: %s", problem, subject, text_string(&usage));
    array_free(&usage);
    return false;
}

static bool is_complete(const ArgumentParser *parser) {
    const CliCommand *command = parser->command;
    const StringList *operands = &parser->options.operands;
    const uint32_t most =
        strstr(command->operands, "...") ? UINT32_MAX : *command->operands != '\0';
    if (operands->count > most) {
        return report_usage(command, "one argument too many:", operands->items[most]);
    }
    if (operands->count == 0 && most > 0 && *command->operands != '[') {
        return report_usage(command, "missing", command->operands);
    }
    EACH_FLAG (flag, command) {
        if ((*flag)->required && !parser->given[flag - command->flags]) {
            return report_usage(command, "missing", (*flag)->name);
        }
        if ((*flag)->needs_program && parser->given[flag - command->flags] &&
            !parser->options.program) {
            return report_usage(command, (*flag)->name, "needs a program after --");
        }
    }
    return true;
}

/* An empty variable in a script must not make acklab test the scenario's own client instead. */
static bool read_program(ArgumentParser *parser) {
    const size_t count = (size_t)(parser->end - parser->next);
    if (count == 0) {
        return report_usage(parser->command, "--", "needs a command after it");
    }
    const char **words = arena_new(parser->options.arena, (count + 1) * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        words[i] = *parser->next++;
    }
    parser->options.program = words;
    return true;
}

/* A "--" after the lesson begins a program. Before the lesson, it only ends the options. */
static bool read_arguments(ArgumentParser *parser) {
    bool only_operands = false;
    while (parser->next < parser->end) {
        const char *argument = *parser->next++;
        if (strcmp(argument, "--") == 0 && parser->options.operands.count > 0 &&
            command_takes_program(parser->command)) {
            return read_program(parser) && is_complete(parser);
        }
        if (only_operands || argument[0] != '-' || !argument[1]) {
            array_push(&parser->options.operands, argument);
        } else if (strcmp(argument, "--") == 0) {
            only_operands = true;
        } else if (!read_flag(parser, argument)) {
            return false;
        }
    }
    return is_complete(parser);
}

static const CliCommand *find_command(const char *name) {
    EACH_COMMAND (command) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}

static bool has_argument(const ArgumentParser *parser, const char *wanted) {
    for (char *const *next = parser->next; next < parser->end && strcmp(*next, "--") != 0; next++) {
        if (strcmp(*next, wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* The first argument can be a command or a lesson, so the error for a typo must mention both. */
static bool is_mistyped_command(const CliOptions *options, const char *word) {
    Suggestion suggestion = {.typed = word};
    EACH_COMMAND (command) {
        suggestion_offer(&suggestion, command->name);
    }
    const bool mistyped =
        suggestion.best && suggestion.distance <= 2 && !find_lesson(options, word);
    if (mistyped) {
        print_failure("\"%s\" is neither a command nor a lesson%s", word,
                      suggestion_hint(&suggestion).text);
    }
    return mistyped;
}

static ExitStatus run(ArgumentParser *parser) {
    const CliCommand *named =
        parser->next < parser->end && **parser->next ? find_command(*parser->next) : NULL;
    const char *first = parser->next < parser->end ? *parser->next : "";
    if (has_argument(parser, "--help") || has_argument(parser, "-h") ||
        strcmp(first, "help") == 0) {
        const bool about_next = !named && parser->end - parser->next > 1;
        print_help(about_next ? find_command(parser->next[1]) : named);
        return EXIT_OK;
    }
    if (has_argument(parser, "--version")) {
        print_text("acklab " ACKLAB_VERSION "\n");
        return EXIT_OK;
    }
    parser->command = named ? named : &COMMANDS[0];
    parser->next += named != NULL;
    if (!named && *first && is_mistyped_command(&parser->options, first)) {
        return EXIT_BAD_INPUT;
    }
    return read_arguments(parser) ? parser->command->run(&parser->options) : EXIT_BAD_INPUT;
}

ExitStatus command_line_run(int count, char *const *arguments) {
    Arena arena = {0};
    ArgumentParser parser = {
        .next = arguments,
        .end = arguments + count,
        .options = {.until_us = NEVER,
                    .faults = 1,
                    .at_us = NEVER,
                    .quiet_us = NEVER,
                    .width = 1440,
                    .height = 900,
                    .share = share_folder(&arena),
                    .data = data_folder(&arena),
                    .arena = &arena},
    };
    const ExitStatus status = run(&parser);
    array_free(&parser.options.operands);
    array_free(&parser.options.sets);
    arena_free(&arena);
    return output_finish() ? status : EXIT_BAD_INPUT;
}
