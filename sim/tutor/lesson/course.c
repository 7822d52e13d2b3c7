#include "tutor/lesson/course.h"

#include <string.h>

#include "platform/file.h"

typedef struct {
    Lesson *lesson;
    const Lesson *first; /* the first lesson of its chapter */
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

static int by_first_lesson(const void *a, const void *b) {
    const int order =
        compare_lessons(((const ChapterOrder *)a)->first, ((const ChapterOrder *)b)->first);
    return order ? order : by_order(a, b);
}

static void sort_into_chapters(Course *course, ChapterOrder *entries, uint32_t count) {
    stable_sort(entries, count, sizeof *entries, by_chapter_name);
    for (uint32_t i = 1; i < count; i++) {
        if (strcmp(entries[i].lesson->chapter, entries[i - 1].lesson->chapter) == 0) {
            entries[i].first = entries[i - 1].first;
        }
    }
    stable_sort(entries, count, sizeof *entries, by_first_lesson);
    for (uint32_t i = 0; i < count; i++) {
        if (entries[i].first == entries[i].lesson) {
            array_push(&course->chapters, (Chapter){entries[i].lesson->chapter, i, 0});
        }
        array_last(&course->chapters)->count++;
        array_push(&course->lessons, entries[i].lesson);
    }
}

bool course_load(Course *course, const char *folder, Problems *problems) {
    *course = (Course){0};
    Arena arena = {0};
    Paths paths = {0};
    const bool listed = folder_list(&arena, folder, &paths, problems);
    ARRAY(ChapterOrder) entries = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        if (is_lesson_path(paths.items[i]) && path_kind(paths.items[i]) != PATH_FOLDER) {
            Lesson *lesson = lesson_load(paths.items[i], NULL);
            if (lesson_is_other_file(lesson)) {
                lesson_free(lesson);
            } else {
                array_push(&entries, (ChapterOrder){lesson, lesson});
            }
        }
    }
    if (entries.count) {
        sort_into_chapters(course, entries.items, entries.count);
    }
    array_free(&entries);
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

uint32_t course_position(const Course *course, const Lesson *lesson) {
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        const Lesson *other = course->lessons.items[i];
        if (strcmp(other->id, lesson->id) == 0 && strcmp(other->folder, lesson->folder) == 0) {
            return i;
        }
    }
    return NO_INDEX;
}

TourSize course_tour_size(const Course *course) {
    TourSize size = {0};
    bool all_timed = true;
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        if (is_on_tour(*lesson)) {
            size.lessons++;
            size.minutes += (*lesson)->minutes;
            all_timed = all_timed && (*lesson)->minutes;
        }
    }
    size.minutes = all_timed ? size.minutes : 0;
    return size;
}

const Lesson *course_lesson_after(const Course *course, const Lesson *lesson, bool tour_only) {
    const uint32_t position = lesson ? course_position(course, lesson) : 0;
    if (position == NO_INDEX) {
        return NULL;
    }
    for (uint32_t i = lesson ? position + 1 : 0; i < course->lessons.count; i++) {
        const Lesson *next = course->lessons.items[i];
        if (tour_only ? is_on_tour(next) : lesson_usable(next)) {
            return next;
        }
    }
    return NULL;
}
