#include "cli/with_course.h"

#include "cli/output.h"
#include "platform/file.h"

static void print_broken_lessons(const Course *course) {
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        if (!lesson_usable(*lesson)) {
            print_problems(&(*lesson)->problems);
        }
    }
}

ExitStatus with_course(const CliOptions *options, CourseCommand *command) {
    const char *folder = options->operands.count
                             ? options->operands.items[0]
                             : path_join(options->arena, options->share, "lessons");
    Course course;
    Problems problems = {0};
    ExitStatus status = EXIT_BAD_INPUT;
    if (!course_load(&course, folder, &problems)) {
        print_failure("cannot read the folder %s: %s", folder, problems_first(&problems));
    } else if (course.lessons.count == 0) {
        print_failure("%s holds no lesson; a lesson's file name ends in .json", folder);
    } else if (options->tour && course_tour_size(&course).lessons == 0) {
        print_failure("%s has no tour; a lesson is on the tour if its file has \"tour\": true",
                      folder);
    } else {
        print_broken_lessons(&course);
        Progress *progress = progress_open(options->data);
        status = command(options, &course, progress);
        progress_free(progress);
    }
    problems_free(&problems);
    course_free(&course);
    return status;
}

void lesson_progress_describe(LessonProgress state, const Lesson *lesson, Text *out) {
    if (!lesson_usable(lesson)) {
        text_add(out, "has errors");
    } else if (state.finished) {
        text_add(out, state.solutions_shown ? "solution shown" : "done");
    } else if (state.causes && state.pages_done == lesson->pages.count) {
        text_format(out, "%u of %u causes", state.causes_named, state.causes);
    } else if (state.pages_done) {
        text_format(out, "%u of %u pages", state.pages_done, lesson->pages.count);
    } else {
        text_add(out, "not started");
    }
}
