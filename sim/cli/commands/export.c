/* acklab export: a scenario's topology, for a real broker. */
#include "cli/output.h"
#include "cli/with_lesson.h"
#include "scenario/definitions/definitions.h"

static ExitStatus export_lesson(const CliOptions *options, const Lesson *lesson) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {.arena = &arena, .problems = &problems};
    const Json *definitions =
        definitions_export(&reader, lesson->scenario_json, options->vhost ? options->vhost : "/");
    print_problems(&problems);
    if (definitions) {
        print_json_file(definitions);
    }
    problems_free(&problems);
    arena_free(&arena);
    return definitions ? EXIT_OK : EXIT_BAD_INPUT;
}

ExitStatus command_export(const CliOptions *options) {
    return with_lesson(options, export_lesson);
}
