/* acklab class: one table from the progress files of several learners. */
#include "base/text/utf8.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/print/class_text.h"
#include "platform/file.h"

/* A folder stands for the JSON files in it. */
static void add_files(ClassReport *report, Arena *arena, const char *path, Problems *problems) {
    if (path_kind(path) != PATH_FOLDER) {
        class_report_add_file(report, path, problems);
        return;
    }
    Paths paths = {0};
    bool any = false;
    folder_list(arena, path, &paths, NULL);
    ARRAY_EACH (const char *const, file, &paths) {
        if (is_lesson_path(*file) && path_kind(*file) == PATH_FILE) {
            class_report_add_file(report, *file, problems);
            any = true;
        }
    }
    if (!any) {
        problem_in_file(problems, path, "this folder has no .json file that can be read");
    }
}

static bool add_course(ClassReport *report, const char *folder) {
    Problems problems = {0};
    const bool added = class_report_add_course(report, folder, &problems);
    if (!added) {
        print_failure("cannot use the folder %s as the course: %s", folder,
                      problems_first(&problems));
    }
    for (uint32_t i = 0; added && i < array_last(&report->courses)->lessons.count; i++) {
        const Lesson *lesson = array_last(&report->courses)->lessons.items[i];
        if (!lesson_usable(lesson)) {
            print_warning("%s has errors, so it is left out; `acklab check` shows them",
                          lesson->path);
        }
    }
    problems_free(&problems);
    return added;
}

static bool add_courses(ClassReport *report, const CliOptions *options) {
    if (options->course) {
        return add_course(report, options->course);
    }
    return add_course(report, path_join(options->arena, options->share, "lessons")) &&
           add_course(report, path_join(options->arena, options->share, "lessons/incidents"));
}

static void print_report(const ClassReport *report, const CliOptions *options) {
    Problems problems = {0};
    Reference reference;
    reference_load(&reference, path_join(options->arena, options->share, "assets/reference.json"),
                   &problems);
    print_and_free_problems(&problems);
    if (options->misconceptions && options->csv) {
        print_class_misconceptions_csv(report, &reference);
    } else if (options->misconceptions) {
        print_class_misconceptions(report, &reference, UINT32_MAX);
    } else if (options->csv) {
        print_class_csv(report);
    } else {
        print_class(report, &reference);
    }
    reference_free(&reference);
    output_flush();
    ARRAY_EACH (const char *const, name, &report->missing_courses) {
        Text line = {0};
        text_add_inline(&line, *name);
        print_warning("the files also have results of the course \"%s\"; to see its lessons, give "
                      "its folder with --course",
                      text_string(&line));
        array_free(&line);
    }
}

ExitStatus command_class(const CliOptions *options) {
    ClassReport report = {0};
    Problems problems = {0};
    const bool has_courses = add_courses(&report, options);
    for (uint32_t i = 0; has_courses && i < options->operands.count; i++) {
        add_files(&report, options->arena, options->operands.items[i], &problems);
    }
    if (report.learners.count) {
        class_report_finish(&report, options->course != NULL);
        print_report(&report, options);
    }
    const bool complete = has_courses && problems.errors == 0;
    print_and_free_problems(&problems);
    if (!complete && report.learners.count) {
        print_warning("the report leaves out the files that have errors");
    }
    class_report_free(&report);
    return complete ? EXIT_OK : EXIT_BAD_INPUT;
}
