/* acklab schema: prints the JSON Schema of a lesson, for editors. */
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "tutor/lesson/lesson.h"

ExitStatus command_schema(const CliOptions *options) {
    const Json schema = json_schema(options->arena, &LESSON_TYPE, "An acklab lesson");
    print_json_file(&schema);
    return EXIT_OK;
}
