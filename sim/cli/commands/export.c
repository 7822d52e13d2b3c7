/* acklab export: prints a scenario's topology as definitions for a real broker. */
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "scenario/definitions/definitions.h"

static ExitStatus export_lesson(const CliOptions *options, const Lesson *lesson) {
    Problems problems = {0};
    const JsonReader reader = {.arena = options->arena, .problems = &problems};
    const Json *definitions =
        definitions_export(&reader, lesson->scenario_json, options->vhost ? options->vhost : "/");
    print_and_free_problems(&problems);
    if (definitions) {
        print_json_file(definitions);
    }
    return definitions ? EXIT_OK : EXIT_BAD_INPUT;
}

ExitStatus command_export(const CliOptions *options) {
    return with_lesson(options, export_lesson);
}
