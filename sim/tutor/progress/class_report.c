#include "tutor/progress/class_report.h"

#include "platform/file.h"
#include "scenario/name_index.h"

bool class_report_add_file(ClassReport *report, const char *path, Problems *problems) {
    ARRAY_EACH (const Learner, learner, &report->learners) {
        if (strcmp(learner->path, path) == 0) {
            return true;
        }
    }
    Progress *progress = progress_read(path, problems);
    if (progress) {
        const char *name = progress_name(progress);
        array_push(&report->learners,
                   (Learner){arena_string(&report->arena, path),
                             *name ? name : file_id(&report->arena, path), .progress = progress});
    }
    return progress != NULL;
}

bool class_report_add_course(ClassReport *report, const char *folder, Problems *problems) {
    Course course;
    if (course_load(&course, folder, problems) &&
        (course.lessons.count || problem_add(problems, "It holds no lesson"))) {
        array_push(&report->courses, course);
        return true;
    }
    course_free(&course);
    return false;
}

static bool has_course(const ClassReport *report, const char *name) {
    ARRAY_EACH (const Course, course, &report->courses) {
        if (strcmp(course->lessons.items[0]->course, name) == 0) {
            return true;
        }
    }
    return false;
}

static void find_courses(ClassReport *report) {
    NameIndex tried_files = {0};
    NameIndex names = {0};
    ARRAY_EACH (const Learner, learner, &report->learners) {
        const ProgressEntries entries = progress_entries(learner->progress);
        ARRAY_EACH (const ProgressEntry, entry, &entries) {
            name_index_add(&names, (NameEntry){.name = entry->course});
            if (entry->file && !has_course(report, entry->course) &&
                name_index_add(&tried_files, (NameEntry){.name = entry->file}) &&
                path_kind(entry->file) == PATH_FILE) {
                const char *folder = path_folder(&report->arena, entry->file);
                if (name_index_add(&tried_files, (NameEntry){.name = folder})) {
                    class_report_add_course(report, folder, NULL);
                }
            }
        }
    }
    ARRAY_EACH (const NameEntry, course, &names.list) {
        if (!has_course(report, course->name)) {
            array_push(&report->missing_courses, course->name);
        }
    }
    name_index_free(&names);
    name_index_free(&tried_files);
}

/* Learners who share a name are told apart by their files. */
static void separate_names(ClassReport *report) {
    NameIndex seen = {0};
    NameIndex shared = {0};
    ARRAY_EACH (const Learner, learner, &report->learners) {
        if (!name_index_add(&seen, (NameEntry){.name = learner->name})) {
            name_index_add(&shared, (NameEntry){.name = learner->name});
        }
    }
    ARRAY_EACH (Learner, learner, &report->learners) {
        if (name_index_find(&shared, NAME_KIND_ANYTHING, learner->name)) {
            learner->name = arena_format(&report->arena, "%s (%s)", learner->name, learner->path);
        }
    }
    name_index_free(&shared);
    name_index_free(&seen);
}

static void add_lesson(ClassReport *report, const Lesson *lesson) {
    const ClassLesson column = {
        lesson, arena_new(&report->arena, report->learners.count * sizeof(LessonProgress))};
    bool started = false;
    for (uint32_t i = 0; i < report->learners.count; i++) {
        Learner *learner = &report->learners.items[i];
        column.standings[i] = progress_of_lesson(learner->progress, lesson);
        started |= column.standings[i].pages_done > 0;
        progress_add_score(learner->progress, lesson, &learner->score);
    }
    if (started) {
        array_push(&report->lessons, column);
    }
}

static void hold_belief(Learner *learner, const Mistake *mistake) {
    ARRAY_EACH (HeldBelief, held, &learner->beliefs) {
        if (strcmp(held->belief, mistake->misconception) == 0) {
            held->open |= !mistake->resolved_by;
            return;
        }
    }
    array_push(&learner->beliefs, (HeldBelief){mistake->misconception, !mistake->resolved_by});
}

static int most_common_first(const void *first, const void *second) {
    const ClassMisconception *a = first;
    const ClassMisconception *b = second;
    if (a->learners != b->learners) {
        return a->learners > b->learners ? -1 : 1;
    }
    return a->open != b->open ? (a->open > b->open ? -1 : 1) : strcmp(a->belief, b->belief);
}

/* A learner counts once for a misconception, however often they showed it. */
static void count_misconceptions(ClassReport *report, const Course *course) {
    NameIndex positions = {0};
    ARRAY_EACH (Learner, learner, &report->learners) {
        Review review = review_of_mistakes(learner->progress, course);
        ARRAY_EACH (const Mistake, mistake, &review.mistakes) {
            if (mistake->misconception) {
                hold_belief(learner, mistake);
            }
        }
        review_free(&review);
        ARRAY_EACH (const HeldBelief, held, &learner->beliefs) {
            if (name_index_add(&positions, (NameEntry){.name = held->belief,
                                                       .first = report->misconceptions.count})) {
                array_push(&report->misconceptions, (ClassMisconception){.belief = held->belief});
            }
            const uint32_t at =
                name_index_find(&positions, NAME_KIND_ANYTHING, held->belief)->first;
            report->misconceptions.items[at].learners++;
            report->misconceptions.items[at].open += held->open;
        }
    }
    name_index_free(&positions);
    array_sort(&report->misconceptions, most_common_first);
}

void class_report_finish(ClassReport *report, bool only_course) {
    if (!only_course) {
        find_courses(report);
    }
    separate_names(report);
    ARRAY_EACH (const Course, course, &report->courses) {
        ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
            add_lesson(report, *lesson);
        }
    }
    count_misconceptions(report, only_course ? report->courses.items : NULL);
}

void class_report_free(ClassReport *report) {
    ARRAY_EACH (Learner, learner, &report->learners) {
        progress_free(learner->progress);
        array_free(&learner->beliefs);
    }
    ARRAY_EACH (Course, course, &report->courses) {
        course_free(course);
    }
    array_free(&report->learners);
    array_free(&report->courses);
    array_free(&report->lessons);
    array_free(&report->misconceptions);
    array_free(&report->missing_courses);
    arena_free(&report->arena);
}
