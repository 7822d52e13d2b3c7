#include "tutor/lesson/course.h"

#include <string.h>

#include "platform/file.h"

typedef struct {
    Lesson *lesson;
    const Lesson *opener; /* the first of its chapter */
} ChapterOrder;

static int compare_lessons(const Lesson *a, const Lesson *b) {
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : strcmp(a->id, b->id);
}

static int by_order(const void *a, const void *b) {
    return compare_lessons(((const ChapterOrder *)a)->lesson, ((const ChapterOrder *)b)->lesson);
}

static int by_chapter_name(const void *a, const void *b) {
    const int order = strcmp(((const ChapterOrder *)a)->lesson->chapter,
                             ((const ChapterOrder *)b)->lesson->chapter);
    return order ? order : by_order(a, b);
}

static int by_opener(const void *a, const void *b) {
    const int order =
        compare_lessons(((const ChapterOrder *)a)->opener, ((const ChapterOrder *)b)->opener);
    return order ? order : by_order(a, b);
}

static void arrange(Course *course, ChapterOrder *placings, uint32_t count) {
    qsort(placings, count, sizeof *placings, by_chapter_name);
    for (uint32_t i = 1; i < count; i++) {
        if (strcmp(placings[i].lesson->chapter, placings[i - 1].lesson->chapter) == 0) {
            placings[i].opener = placings[i - 1].opener;
        }
    }
    qsort(placings, count, sizeof *placings, by_opener);
    for (uint32_t i = 0; i < count; i++) {
        if (placings[i].opener == placings[i].lesson) {
            array_push(&course->chapters, (Chapter){placings[i].lesson->chapter, i, 0});
        }
        array_last(&course->chapters)->count++;
        array_push(&course->lessons, placings[i].lesson);
    }
}

bool course_load(Course *course, const char *folder, Problems *problems) {
    *course = (Course){0};
    Arena arena = {0};
    Paths paths = {0};
    const bool listed = folder_list(&arena, folder, &paths, problems);
    ARRAY(ChapterOrder) placings = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        if (is_lesson_path(paths.items[i]) && path_kind(paths.items[i]) != PATH_FOLDER) {
            Lesson *lesson = lesson_load(paths.items[i], NULL);
            if (lesson_is_other_file(lesson)) {
                lesson_free(lesson);
            } else {
                array_push(&placings, (ChapterOrder){lesson, lesson});
            }
        }
    }
    if (placings.count) {
        arrange(course, placings.items, placings.count);
    }
    array_free(&placings);
    arena_free(&arena);
    return listed;
}

void course_free(Course *course) {
    ARRAY_EACH (Lesson *, lesson, &course->lessons) {
        lesson_free(*lesson);
    }
    array_free(&course->lessons);
    array_free(&course->chapters);
}
