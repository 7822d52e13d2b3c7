#include "cli/with_lesson.h"

#include "cli/find_lesson.h"
#include "cli/output.h"

ExitStatus with_lesson(const CliOptions *options, LessonCommand *command) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {.arena = &arena, .problems = &problems};
    const char *path = find_lesson_path(&reader, options, options->operands.items[0]);
    const Json *settings = command_line_settings(&reader, options);
    print_problems(&problems);
    ExitStatus status = EXIT_BAD_INPUT;
    if (path && settings) {
        Lesson *lesson = lesson_load(path, settings);
        print_problems(&lesson->problems);
        if (lesson_usable(lesson)) {
            status = command(options, lesson);
        }
        lesson_free(lesson);
    }
    problems_free(&problems);
    arena_free(&arena);
    return status;
}
