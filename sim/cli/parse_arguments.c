/* From the program's arguments to a command and its options. */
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

/* Reads the digits that the text begins with. Returns where they end; NULL if they are no number in
 * that range. */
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
    const char *cross = read_digits(text, SMALLEST_SIDE, LONGEST_SIDE, &width);
    const bool crossed = cross && (*cross == 'x' || *cross == 'X');
    const char *end = crossed ? read_digits(cross + 1, SMALLEST_SIDE, LONGEST_SIDE, &height) : NULL;
    options->width = (int)width;
    options->height = (int)height;
    return end && !*end;
}

static bool is_among(const char *word, const char *choices) {
    for (size_t length = 0; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (strlen(word) == length && strncmp(word, choices, length) == 0) {
            return true;
        }
    }
    return false;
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
        return flag->kind == FLAG_CHOICE ? is_among(value, flag->value) : *value != '\0';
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

/* "--until 5s" or "--until=5s". */
static bool read_flag(ArgumentParser *line, const char *argument) {
    const size_t length = strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + 1 : NULL;
    EACH_FLAG (each, line->command) {
        const Flag *flag = *each;
        if (strlen(flag->name) != length || strncmp(flag->name, argument, length) != 0) {
            continue;
        }
        if (flag->value && !value && line->next == line->end) {
            print_failure("%s needs a value: %s %s", flag->name, flag->name, flag->value);
            return false;
        }
        value = flag->value && !value ? *line->next++ : value;
        line->given[each - line->command->flags] = true;
        const bool stored = store_value(flag, value, &line->options);
        if (!stored) {
            report_bad_value(flag, value);
        }
        return stored;
    }
    report_unknown_flag(line->command, argument);
    return false;
}

static bool report_usage(const CliCommand *command, const char *problem, const char *subject) {
    Text usage = {0};
    command_usage(command, &usage);
    print_failure("%s %s\nusage: %s", problem, subject, text_string(&usage));
    array_free(&usage);
    return false;
}

static bool is_complete(const ArgumentParser *line) {
    const CliCommand *command = line->command;
    const StringList *operands = &line->options.operands;
    const uint32_t most =
        strstr(command->operands, "...") ? UINT32_MAX : *command->operands != '\0';
    if (operands->count > most) {
        return report_usage(command, "one argument too many:", operands->items[most]);
    }
    if (operands->count == 0 && most > 0 && *command->operands != '[') {
        return report_usage(command, "missing", command->operands);
    }
    EACH_FLAG (flag, command) {
        if ((*flag)->required && !line->given[flag - command->flags]) {
            return report_usage(command, "missing", (*flag)->name);
        }
    }
    return true;
}

static bool read_arguments(ArgumentParser *line) {
    bool only_operands = false;
    while (line->next < line->end) {
        const char *argument = *line->next++;
        if (only_operands || argument[0] != '-' || !argument[1]) {
            array_push(&line->options.operands, argument);
        } else if (strcmp(argument, "--") == 0) {
            only_operands = true;
        } else if (!read_flag(line, argument)) {
            return false;
        }
    }
    return is_complete(line);
}

static const CliCommand *find_command(const char *name) {
    EACH_COMMAND (command) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}

static bool has_argument(const ArgumentParser *line, const char *wanted) {
    for (char *const *next = line->next; next < line->end && strcmp(*next, "--") != 0; next++) {
        if (strcmp(*next, wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* The window's operand stands where a command's name would, so a slip there must name both. */
static bool is_mistyped_command(const CliOptions *options, const char *word) {
    Suggestion suggestion = {.typed = word};
    EACH_COMMAND (command) {
        suggestion_offer(&suggestion, command->name);
    }
    const bool mistyped = suggestion.best && suggestion.distance <= 2 && !is_lesson(options, word);
    if (mistyped) {
        print_failure("\"%s\" is neither a command nor a lesson%s", word,
                      suggestion_hint(&suggestion).text);
    }
    return mistyped;
}

static ExitStatus run(ArgumentParser *line) {
    const CliCommand *named =
        line->next < line->end && **line->next ? find_command(*line->next) : NULL;
    const char *first = line->next < line->end ? *line->next : "";
    if (has_argument(line, "--help") || has_argument(line, "-h") || strcmp(first, "help") == 0) {
        const bool about_next = !named && line->end - line->next > 1;
        print_help(about_next ? find_command(line->next[1]) : named);
        return EXIT_OK;
    }
    if (has_argument(line, "--version")) {
        print_text("acklab " ACKLAB_VERSION "\n");
        return EXIT_OK;
    }
    line->command = named ? named : find_command("");
    line->next += named != NULL;
    if (!named && *first && is_mistyped_command(&line->options, first)) {
        return EXIT_BAD_INPUT;
    }
    if (!line->command) {
        print_help(NULL);
        return EXIT_BAD_INPUT;
    }
    return read_arguments(line) ? line->command->run(&line->options) : EXIT_BAD_INPUT;
}

ExitStatus command_line_run(int count, char *const *arguments) {
    Arena arena = {0};
    ArgumentParser line = {
        .next = arguments,
        .end = arguments + count,
        .options = {.until_us = NEVER,
                    .faults = 1,
                    .at_us = NEVER,
                    .width = 1440,
                    .height = 900,
                    .share = share_folder(&arena),
                    .data = data_folder(&arena)},
    };
    const ExitStatus status = run(&line);
    array_free(&line.options.operands);
    array_free(&line.options.sets);
    arena_free(&arena);
    return output_finish() ? status : EXIT_BAD_INPUT;
}
