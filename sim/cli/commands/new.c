/* acklab new: writes a lesson that an author can start from. */
#include <ctype.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "platform/file.h"
#include "scenario/clients/client_profile.h"
#include "scenario/definitions/definitions.h"

enum {
    MANY_QUEUES = 8
};

/* Returns a "$schema" member with a file: URI, so that an editor finds the schema. */
static Json schema_link(Arena *arena, const char *share) {
    Text uri = {0};
    /* A path can also begin with a drive, as in C:/, or with a host, as in //host/. */
    text_add(&uri, *share != '/' ? "file:///" : share[1] == '/' ? "file:" : "file://");
    for (const char *next = share; *next; next++) {
        const unsigned char byte = (unsigned char)*next;
        text_format(&uri, isalnum(byte) || strchr("/:-_.~", byte) ? "%c" : "%%%02X", byte);
    }
    text_add(&uri, "/lesson.schema.json");
    return json_keyed("$schema", json_string(text_keep(arena, &uri)));
}

static bool write_lesson(const JsonReader *reader, const CliOptions *options, const Json *lesson) {
    const char *path = options->operands.items[0];
    const Json link = schema_link(reader->arena, options->share);
    const Json linked = json_splice(reader->arena, lesson, 0, 0, &link);
    Text text = {0};
    json_print_file(&linked, &text);
    Problems failure = {0};
    const bool written = file_create(path, text.items, text.count, &failure);
    array_free(&text);
    if (!written && path_kind(path) != PATH_MISSING) {
        problem_in_file(reader->problems, path, "this already exists; choose another name");
    } else if (!written) {
        problem_in_file(reader->problems, path, "cannot write the file: %s",
                        problems_first(&failure));
    }
    problems_free(&failure);
    return written;
}

static void print_sentences(const char *heading, Sentences sentences) {
    if (sentences.count > 0) {
        print("\n%s:\n", heading);
    }
    for (uint32_t i = 0; i < sentences.count; i++) {
        print("  - %s\n", sentences.items[i]);
    }
}

static bool new_from_definitions(const JsonReader *reader, const CliOptions *options) {
    const Json *definitions = json_load(reader, options->from);
    ImportResult import;
    if (!definitions ||
        !definitions_import(reader, definitions,
                            (ImportChoice){options->vhost, options->queue, options->client},
                            &import) ||
        !write_lesson(reader, options, import.lesson)) {
        return false;
    }
    print("Wrote %s: %s from vhost \"%s\", with a publisher and a consumer.\n",
          options->operands.items[0], import.summary, import.vhost);
    print_sentences("Left out", import.left_out);
    print_sentences("Traps", import.traps);
    if (!options->queue &&
        json_count(json_get(json_get(import.lesson, "scenario"), "queues")) > MANY_QUEUES) {
        print("\nTo import only one queue, with what feeds it and follows from it, add --queue "
              "NAME.\n");
    }
    return true;
}

static bool new_from_template(const JsonReader *reader, const CliOptions *options) {
    const char *path = arena_format(reader->arena, "%s/assets/new-lesson.json", options->share);
    const Json *lesson = json_load(reader, path);
    if (!lesson || !write_lesson(reader, options, lesson)) {
        return false;
    }
    print("Wrote %s.\n", options->operands.items[0]);
    return true;
}

static bool check_client(const CliOptions *options) {
    if (!options->from) {
        print_failure("--client chooses the consumer's client in an import; give the definitions "
                      "export with --from");
        return false;
    }
    Suggestion suggestion = {.typed = options->client};
    for (const ClientFile *file = CLIENT_FILES; file->name; file++) {
        suggestion_offer(&suggestion, file->name);
    }
    if (!client_file_find(options->client)) {
        print_failure("there is no client \"%s\"%s", options->client,
                      suggestion_hint(&suggestion).text);
    }
    return client_file_find(options->client) != NULL;
}

ExitStatus command_new(const CliOptions *options) {
    if ((options->vhost || options->queue) && !options->from) {
        const char *part = options->vhost ? "vhost" : "queue";
        print_failure("--%s chooses a %s of a definitions export; give that file with --from", part,
                      part);
        return EXIT_BAD_INPUT;
    }
    if (options->client && !check_client(options)) {
        return EXIT_BAD_INPUT;
    }
    Problems problems = {0};
    const JsonReader reader = {.arena = options->arena, .problems = &problems};
    const bool written =
        (options->from ? new_from_definitions : new_from_template)(&reader, options);
    if (written) {
        const char *path = options->operands.items[0];
        print("\nOpen it with `acklab %s`, and test it with `acklab check %s`.\n", path, path);
    }
    print_and_free_problems(&problems);
    return written ? EXIT_OK : EXIT_BAD_INPUT;
}
