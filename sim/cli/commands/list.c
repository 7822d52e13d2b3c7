/* acklab list: the course, and how far the learner is through it. */
#include "base/min_max.h"
#include "base/text/utf8.h"
#include "cli/output.h"
#include "cli/print/lab_text.h"
#include "cli/with_course.h"
#include "tutor/progress/review.h"

static void print_lesson(const Progress *progress, const Lesson *lesson, int id_width) {
    Text standing = {0};
    lesson_progress_describe(progress_of_lesson(progress, lesson), lesson, &standing);
    print("  %s%*s  %-14s  %s", lesson->id, id_width - text_columns(lesson->id), "",
          text_string(&standing), lesson->title);
    if (lesson->minutes) {
        print(is_on_tour(lesson) ? " (%u min, on the tour)" : " (%u min)", lesson->minutes);
    } else if (is_on_tour(lesson)) {
        print(" (on the tour)");
    }
    print("\n");
    array_free(&standing);
}

static void print_tour_offer(const CliOptions *options, TourSize tour) {
    if (tour.minutes) {
        print("Take the %u-minute tour: acklab play --tour", tour.minutes);
    } else {
        print("Take the tour: acklab play --tour");
    }
    if (options->operands.count) {
        print(" %s", options->operands.items[0]);
    }
    print("\n");
}

static void print_next(const CliOptions *options, const Course *course, const Progress *progress) {
    const Lesson *next = progress_next_lesson(progress, course);
    print("\n");
    if (next) {
        print("Next: acklab %s\n", options->operands.count ? next->path : next->id);
    }
    if (progress_next_on_tour(progress, course)) {
        print_tour_offer(options, course_tour_size(course));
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

static void print_tour(const CliOptions *options, const Course *course, const Progress *progress,
                       int id_width) {
    print("The tour\n");
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        if (is_on_tour(*lesson)) {
            print_lesson(progress, *lesson, id_width);
        }
    }
    print("\n");
    print_tour_offer(options, course_tour_size(course));
}

static void list_labs(const CliOptions *options, const Progress *progress, int id_width) {
    Labs labs;
    Problems problems = {0};
    labs_load(&labs, options->share, &problems);
    print_and_free_problems(&problems);
    print("\n");
    print_labs(&labs, progress, id_width);
    labs_free(&labs);
}

static ExitStatus list(const CliOptions *options, const Course *course, Progress *progress) {
    if (progress_save_error(progress)) {
        print_warning("%s", progress_save_error(progress));
    }
    int id_width = 0;
    bool all_usable = true;
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        id_width = MAX(id_width, text_columns((*lesson)->id));
        all_usable &= lesson_usable(*lesson);
    }
    if (options->tour) {
        print_tour(options, course, progress, id_width);
    } else {
        ARRAY_EACH (const Chapter, chapter, &course->chapters) {
            print("%s%s\n", chapter->first ? "\n" : "",
                  *chapter->title ? chapter->title : "Lessons");
            for (uint32_t i = 0; i < chapter->count; i++) {
                print_lesson(progress, course->lessons.items[chapter->first + i], id_width);
            }
        }
        if (options->operands.count == 0) {
            list_labs(options, progress, id_width);
        }
        print_next(options, course, progress);
    }
    return all_usable ? EXIT_OK : EXIT_BAD_INPUT;
}

ExitStatus command_list(const CliOptions *options) {
    return with_course(options, list);
}
