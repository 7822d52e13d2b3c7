#include "cli/find_lesson.h"

#include <string.h>

#include "base/memory.h"
#include "base/text/did_you_mean.h"
#include "tutor/lesson/lesson.h"

static const char *const BUNDLED_FOLDERS[] = {"lessons", "lessons/incidents"};

static const char *find_lesson(Arena *arena, const CliOptions *options, const char *lesson) {
    if (path_kind(lesson) == PATH_FILE) {
        return lesson;
    }
    for (size_t i = 0; i < COUNT_OF(BUNDLED_FOLDERS); i++) {
        const char *path =
            arena_format(arena, "%s/%s/%s.json", options->share, BUNDLED_FOLDERS[i], lesson);
        if (!strchr(lesson, '.') && path_kind(path) == PATH_FILE) {
            return path;
        }
    }
    return path_kind(lesson) == PATH_FOLDER ? lesson : NULL;
}

bool is_lesson(const CliOptions *options, const char *lesson) {
    Arena arena = {0};
    const bool found = find_lesson(&arena, options, lesson) != NULL;
    arena_free(&arena);
    return found;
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
    const char *path = find_lesson(arena, options, lesson);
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

const Json *command_line_settings(const JsonReader *reader, const CliOptions *options) {
    Json *settings = arena_new(reader->arena, options->sets.count * sizeof *settings);
    uint32_t count = 0;
    for (uint32_t i = 0; i < options->sets.count; i++) {
        const Json *setting = json_parse_setting(reader, options->sets.items[i]);
        if (setting) {
            settings[count++] = *setting;
        }
    }
    const Json all = json_object(reader->arena, settings, count);
    return count == options->sets.count ? json_keep(reader->arena, all) : NULL;
}
