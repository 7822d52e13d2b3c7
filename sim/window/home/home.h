/* What the home screen shows: the course and its incidents, and the tab that is open. */
#pragma once

#include "tutor/progress/progress.h"
#include "tutor/text/glossary.h"

typedef enum {
    COURSE_LESSONS,
    COURSE_INCIDENTS,
    COURSE_KIND_COUNT,
} CourseKind;

typedef enum {
    HOME_COURSE,
    HOME_INCIDENTS,
    HOME_RECORD,
    HOME_GLOSSARY,
    HOME_CHEAT_SHEET,
    HOME_TAB_COUNT,
} HomeTab;

/* It borrows the first two, and owns the rest. */
typedef struct {
    const Progress *progress;
    const Reference *reference;
    Text folder;
    Course courses[COURSE_KIND_COUNT];
    bool loaded; /* set it to false to have the folder read again */
    HomeTab tab;
} Home;

void home_set_folder(Home *home, const char *folder);

/* Reads the folder, unless it is loaded.  */
bool home_load(Home *home, Problems *problems);
void home_free(Home *home);
