/* acklab check: tests lesson files, and folders of them. */
#include "tutor/check/lesson_check.h"

#include "base/min_max.h"
#include "cli/find_lesson.h"
#include "cli/output.h"
#include "platform/file.h"

static void print_verdict(const Lesson *lesson, const CheckResult *result) {
    print("%s: ok on", lesson->path);
    for (Version version = 0; version < VERSION_COUNT; version++) {
        if (lesson->versions[version]) {
            print(" %s", version_name(version));
        }
    }
    if (lesson->clients.count > 0) {
        print(" with %u client%s", lesson->clients.count, plural(lesson->clients.count));
    }
    print(" (%u page%s, %u prediction%s, %u challenge%s)\n", lesson->all_pages.count,
          plural(lesson->all_pages.count), result->predictions, plural(result->predictions),
          result->challenges, plural(result->challenges));
}

/* With `may_skip`, a JSON file that is not a lesson is skipped. `files` counts the other files. */
static ExitStatus check_file(const char *path, bool may_skip, uint32_t *files) {
    Lesson *lesson = lesson_load(path, NULL);
    if (may_skip && lesson_is_other_file(lesson)) {
        print("%s: skipped, because it is not a lesson\n", path);
        lesson_free(lesson);
        return EXIT_OK;
    }
    ++*files;
    print_problems(&lesson->problems);
    ExitStatus status = EXIT_BAD_INPUT;
    if (lesson_usable(lesson)) {
        CheckResult result = lesson_check(lesson);
        print_problems(&result.problems);
        if (result.problems.errors == 0) {
            print_verdict(lesson, &result);
            status = EXIT_OK;
        } else if (!result.limit_reached) {
            status = EXIT_UNMET;
        }
        problems_free(&result.problems);
    }
    if (status != EXIT_OK) {
        print("%s: FAILED\n", path);
    }
    lesson_free(lesson);
    return status;
}

enum {
    DEEPEST_FOLDERS = 8 /* a symbolic link can form a loop */
};

static ExitStatus check_folder(Arena *arena, const char *folder, uint32_t depth, uint32_t *files) {
    Paths paths;
    Problems problems = {0};
    if (!folder_list(arena, folder, &paths, &problems)) {
        print_failure("cannot read %s: %s", folder, problems_first(&problems));
        problems_free(&problems);
        return EXIT_BAD_INPUT;
    }
    ExitStatus worst = EXIT_OK;
    ARRAY_EACH (const char *const, path, &paths) {
        ExitStatus status = EXIT_OK;
        if (path_kind(*path) == PATH_FOLDER) {
            status =
                depth < DEEPEST_FOLDERS ? check_folder(arena, *path, depth + 1, files) : status;
        } else if (is_lesson_path(*path)) {
            status = check_file(*path, true, files);
        }
        worst = MAX(worst, status);
    }
    return worst;
}

static ExitStatus check_operand(const CliOptions *options, const char *operand, uint32_t *files) {
    Problems problems = {0};
    ExitStatus status = EXIT_BAD_INPUT;
    if (path_kind(operand) == PATH_FOLDER) {
        const uint32_t files_before = *files;
        status = check_folder(options->arena, operand, 0, files);
        if (*files == files_before && status == EXIT_OK) {
            print_failure("%s holds no lesson; a lesson's file name ends in .json", operand);
            status = EXIT_BAD_INPUT;
        }
    } else {
        const char *path =
            find_lesson_path(&(JsonReader){options->arena, &problems, NULL}, options, operand);
        print_and_free_problems(&problems);
        status = path ? check_file(path, options->operands.count > 1, files) : status;
    }
    return status;
}

ExitStatus command_check(const CliOptions *options) {
    ExitStatus worst = EXIT_OK;
    uint32_t files = 0;
    ARRAY_EACH (const char *const, operand, &options->operands) {
        const ExitStatus status = check_operand(options, *operand, &files);
        worst = MAX(worst, status);
    }
    if (files == 0 && worst == EXIT_OK) {
        print_failure("none of these files is a lesson");
        return EXIT_BAD_INPUT;
    }
    return worst;
}
