#include "window/home/home.h"

#include "platform/file.h"

void home_set_folder(Home *home, const char *folder) {
    text_clear(&home->folder);
    text_add(&home->folder, folder);
    home->loaded = false;
    home->tab = HOME_COURSE;
}

static void free_courses(Home *home) {
    for (CourseKind kind = 0; kind < COURSE_KIND_COUNT; kind++) {
        course_free(&home->courses[kind]);
        home->courses[kind] = (Course){0};
    }
}

bool home_load(Home *home, Problems *problems) {
    if (home->loaded) {
        return true;
    }
    const char *folder = text_string(&home->folder);
    Arena arena = {0};
    free_courses(home);
    home->loaded = true;
    /* A course does not need to have incidents. */
    course_load(&home->courses[COURSE_INCIDENTS], path_join(&arena, folder, "incidents"), NULL);
    arena_free(&arena);
    return course_load(&home->courses[COURSE_LESSONS], folder, problems);
}

void home_free(Home *home) {
    free_courses(home);
    array_free(&home->folder);
}
