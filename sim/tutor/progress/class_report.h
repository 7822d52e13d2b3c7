/* What the progress files of several learners say together. */
#pragma once

#include "tutor/progress/review.h"

/* A wrong idea that one learner has shown. */
typedef struct {
    const char *belief;
    bool open; /* a mistake that showed it has not been corrected */
} HeldBelief;

typedef struct {
    const char *path;
    const char *name; /* the given one or else the file's; no two learners have the same */
    Progress *progress;
    Score score;
    ARRAY(HeldBelief) beliefs;
} Learner;

/* A lesson that at least one learner has started. */
typedef struct {
    const Lesson *lesson;
    LessonProgress *standings; /* one for each learner */
} ClassLesson;

typedef struct {
    const char *belief;
    uint32_t learners;
    uint32_t open; /* of those, the learners who have not corrected it */
} ClassMisconception;

/* Zeroed, it is empty. It owns everything in it. */
typedef struct {
    ARRAY(Learner) learners;
    ARRAY(Course) courses;

    /* class_report_finish fills these. */
    ARRAY(ClassLesson) lessons;
    ARRAY(ClassMisconception) misconceptions; /* the most common first */
    ARRAY(const char *) missing_courses;      /* that learners took, and that were not found */
    Arena arena;
} ClassReport;

/* Returns false after reporting an error. A file that has been added already is skipped. */
bool class_report_add_file(ClassReport *report, const char *path, Problems *problems);

/* Returns false if the folder cannot be read, or holds no lesson. */
bool class_report_add_course(ClassReport *report, const char *folder, Problems *problems);

/* With `only_course`, it reports on the one course that was added. Otherwise it also adds each
 * course that the files name, if this computer has it in the same folder. */
void class_report_finish(ClassReport *report, bool only_course);
void class_report_free(ClassReport *report);
