#include "window/home/home.h"

#include "platform/file.h"

enum {
    REVIEW_REFRESH_S = 60 /* questions become due as time passes */
};

void home_set_folder(Home *home, const char *folder) {
    text_clear(&home->folder);
    text_add(&home->folder, folder);
    home->loaded = home->touring = false;
    home->tab = HOME_COURSE;
    home->chapter = ALL_CHAPTERS;
}

static void free_courses(Home *home) {
    for (CourseKind kind = 0; kind < COURSE_KIND_COUNT; kind++) {
        course_free(&home->courses[kind]);
        home->courses[kind] = (Course){0};
    }
    home->reviewed_at = 0;
    home->next = NULL;
    home->preview = (LessonPreview){0};
}

bool home_load(Home *home, Problems *problems) {
    if (home->loaded) {
        return true;
    }
    const char *folder = text_string(&home->folder);
    Course *lessons = &home->courses[COURSE_LESSONS];
    Arena arena = {0};
    free_courses(home);
    home->loaded = true;
    /* A course does not need to have incidents. */
    course_load(&home->courses[COURSE_INCIDENTS], path_join(&arena, folder, "incidents"), NULL);
    arena_free(&arena);
    const bool listed = course_load(lessons, folder, problems);
    if (home->chapter >= (int64_t)lessons->chapters.count) {
        home->chapter = ALL_CHAPTERS;
    }
    return listed;
}

void home_free(Home *home) {
    free_courses(home);
    labs_free(&home->labs);
    review_free(&home->review);
    array_free(&home->folder);
}

void home_prepare(Home *home) {
    const Course *course = &home->courses[COURSE_LESSONS];
    const time_t now = progress_now(home->progress);
    const uint32_t entries = progress_entries(home->progress).count;
    if (entries != home->reviewed_entries || now >= home->reviewed_at + REVIEW_REFRESH_S) {
        review_free(&home->review);
        home->review = review_make(home->progress, course);
        home->score = progress_course_score(home->progress, course);
        home->reviewed_at = now;
        home->reviewed_entries = entries;
    }
    home->next = home_lesson_to_continue(home);
    if (home->next && home->chapter == ALL_CHAPTERS &&
        home->preview.scenario != home->next->scenario) {
        home->preview = lesson_preview(home->next->scenario);
    }
}

bool home_continues_tour(const Home *home) {
    return home->chapter == THE_TOUR ||
           (home->chapter == ALL_CHAPTERS && home->touring &&
            progress_next_on_tour(home->progress, &home->courses[COURSE_LESSONS]));
}

/* The first lesson that is not finished, or else the first. */
static const Lesson *next_in_chapter(const Home *home, const Chapter *chapter) {
    const Lesson *first = NULL;
    for (uint32_t i = 0; i < chapter->count; i++) {
        const Lesson *lesson = home->courses[COURSE_LESSONS].lessons.items[chapter->first + i];
        if (lesson_usable(lesson) && !progress_of_lesson(home->progress, lesson).finished) {
            return lesson;
        }
        first = first || !lesson_usable(lesson) ? first : lesson;
    }
    return first;
}

const Lesson *home_lesson_to_continue(const Home *home) {
    const Course *course = &home->courses[COURSE_LESSONS];
    if (home_continues_tour(home)) {
        const Lesson *next = progress_next_on_tour(home->progress, course);
        return next ? next : course_lesson_after(course, NULL, true);
    }
    return home->chapter == ALL_CHAPTERS
               ? progress_next_lesson(home->progress, course)
               : next_in_chapter(home, &course->chapters.items[home->chapter]);
}

const Lesson *home_next_lesson(const Home *home, const Lesson *lesson) {
    if (!lesson) {
        return NULL;
    }
    const Lesson *next = course_lesson_after(&home->courses[COURSE_LESSONS], lesson, home->touring);
    return next ? next : course_lesson_after(&home->courses[COURSE_INCIDENTS], lesson, false);
}
