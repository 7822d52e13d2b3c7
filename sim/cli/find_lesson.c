#include "cli/find_lesson.h"

#include <string.h>

#include "base/memory.h"
#include "base/text/did_you_mean.h"
#include "cli/output.h"

static const char *const BUNDLED_FOLDERS[] = {"lessons", "lessons/incidents"};

const char *find_lesson(const CliOptions *options, const char *lesson) {
    if (path_kind(lesson) == PATH_FILE) {
        return lesson;
    }
    for (size_t i = 0; i < COUNT_OF(BUNDLED_FOLDERS); i++) {
        const char *path = arena_format(options->arena, "%s/%s/%s.json", options->share,
                                        BUNDLED_FOLDERS[i], lesson);
        if (!strchr(lesson, '.') && path_kind(path) == PATH_FILE) {
            return path;
        }
    }
    return path_kind(lesson) == PATH_FOLDER ? lesson : NULL;
}

Paths bundled_ids(Arena *arena, const CliOptions *options) {
    ARRAY(const char *) ids = {0};
    for (size_t folder = 0; folder < COUNT_OF(BUNDLED_FOLDERS); folder++) {
        Paths paths = {0};
        folder_list(arena, arena_format(arena, "%s/%s", options->share, BUNDLED_FOLDERS[folder]),
                    &paths, NULL);
        for (uint32_t i = 0; i < paths.count; i++) {
            if (is_lesson_path(paths.items[i])) {
                array_push(&ids, file_id(arena, paths.items[i]));
            }
        }
    }
    Paths kept;
    slice_keep(arena, &kept, &ids);
    return kept;
}

const char *find_lesson_path(const JsonReader *reader, const CliOptions *options,
                             const char *lesson) {
    Arena *arena = reader->arena;
    const char *path = find_lesson(options, lesson);
    if (path) {
        return path;
    }
    Suggestion suggestion = {.typed = lesson};
    const char *with_ending = arena_format(arena, "%s.json", lesson);
    if (path_kind(with_ending) == PATH_FILE) {
        suggestion.best = with_ending;
    }
    const Paths ids = bundled_ids(arena, options);
    for (uint32_t i = 0; i < ids.count; i++) {
        suggestion_offer(&suggestion, ids.items[i]);
    }
    problem_in_file(reader->problems, lesson, "there is no such file or bundled lesson%s",
                    suggestion.best ? suggestion_hint(&suggestion).text
                                    : "; `acklab list` shows the lessons");
    return NULL;
}

Json read_settings(const JsonReader *reader, const CliOptions *options) {
    JsonArray members = {0};
    ARRAY_EACH (const char *const, set, &options->sets) {
        const Json *setting = json_parse_setting(reader, *set);
        array_push(&members, setting ? *setting : JSON_NOTHING);
    }
    return json_end_object(options->arena, &members);
}

ExitStatus with_lesson(const CliOptions *options, LessonCommand *command) {
    Problems problems = {0};
    const JsonReader reader = {.arena = options->arena, .problems = &problems};
    const char *path = find_lesson_path(&reader, options, options->operands.items[0]);
    const Json settings = read_settings(&reader, options);
    const bool valid = problems.errors == 0;
    print_and_free_problems(&problems);
    if (!valid) {
        return EXIT_BAD_INPUT;
    }
    Lesson *lesson = lesson_load(path, &settings);
    print_problems(&lesson->problems);
    const ExitStatus status = lesson_usable(lesson) ? command(options, lesson) : EXIT_BAD_INPUT;
    lesson_free(lesson);
    return status;
}
