/* acklab schema: the lesson format, for editors. */
#include "json/schema.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "tutor/lesson/lesson.h"

ExitStatus command_schema(const CliOptions *options) {
    (void)options;
    Arena arena = {0};
    const Json schema = json_schema(&arena, &LESSON_TYPE, "An acklab lesson");
    print_json_file(&schema);
    arena_free(&arena);
    return EXIT_OK;
}
