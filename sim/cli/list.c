/* acklab list: the course, and how far the learner is through it. */
#include "base/number.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "cli/with_course.h"
#include "tutor/review.h"

static void print_lesson(const Progress *progress, const Lesson *lesson, int id_width) {
    Text standing = {0};
    standing_describe(progress, lesson, &standing);
    print("  %s%*s  %-14s  %s", lesson->id, id_width - text_cells(lesson->id), "",
          text_string(&standing), lesson->title);
    if (lesson->minutes) {
        print(" (%u min)", lesson->minutes);
    }
    print("\n");
    array_free(&standing);
}

static void print_next(const Options *options, const Course *course, const Progress *progress) {
    const Lesson *next = progress_next_lesson(progress, course);
    if (next) {
        print("\nNext: acklab %s\n", options->operands.count ? next->path : next->id);
    }
    Review review = review_make(progress, course);
    Text due = {0};
    review_describe(&review, &due);
    if (review.due.count) {
        print("%s\n", text_string(&due));
    }
    array_free(&due);
    review_free(&review);
}

static ExitStatus list(const Options *options, const Course *course, Progress *progress) {
    if (progress_trouble(progress)) {
        print_warning("%s", progress_trouble(progress));
    }
    int id_width = 0;
    bool all_usable = true;
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        id_width = MAX(id_width, text_cells((*lesson)->id));
        all_usable &= lesson_usable(*lesson);
    }
    ARRAY_EACH (const Chapter, chapter, &course->chapters) {
        print("%s%s\n", chapter->first ? "\n" : "", *chapter->title ? chapter->title : "Lessons");
        for (uint32_t i = 0; i < chapter->count; i++) {
            print_lesson(progress, course->lessons.items[chapter->first + i], id_width);
        }
    }
    print_next(options, course, progress);
    return all_usable ? EXIT_FINE : EXIT_BAD_INPUT;
}

ExitStatus command_list(const Options *options) {
    return with_course(options, list);
}
