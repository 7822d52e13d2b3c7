#include "tutor/labs/lab.h"

#include "base/min_max.h"
#include "platform/file.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

/* Progress knows a lab as the one page of a lesson, so every release can read its entries. */
#define LAB_COURSE "acklab-labs"
#define LAB_PAGE "lab"

static const JsonField LAB_FIELDS[] = {
    {"title", VALUE_AT(Lab, title, &LABEL_TYPE), "What the lab is called.", .required = true},
    {"summary", STRING_AT(Lab, summary), "The symptom, in a sentence.", .required = true},
    {"lesson", STRING_AT(Lab, lesson), "The id of the lesson that it follows.", .required = true},
    {"order", COUNT_AT(Lab, order, 0, UINT32_MAX), "Its place among the labs."},
    {"task", VALUE_AT(Lab, task, &MARKUP_TYPE), "What the learner is to do.", .required = true},
    {"hint", VALUE_AT(Lab, hint, &MARKUP_TYPE), "Where to look.", .required = true},
    {"starter", DEFERRED_AT(Lab, starter, &SETTINGS_TYPE), "Settings that add the bug.",
     .required = true},
    {"test", DEFERRED_AT(Lab, test, &LESSON_TYPE), "The scenario, its goal and its faults.",
     .required = true},
    {0},
};

static const JsonType LAB_TYPE = {OBJECT_OF(Lab, "a lab"), .fields = LAB_FIELDS};

static int by_order(const void *a, const void *b) {
    const Lab *first = a;
    const Lab *second = b;
    return (first->order > second->order) - (first->order < second->order);
}

void labs_load(Labs *labs, const char *share, Problems *problems) {
    *labs = (Labs){0};
    const JsonReader reader = {&labs->arena, problems, NULL};
    Paths paths = {0};
    folder_list(reader.arena, path_join(reader.arena, share, "assets/labs"), &paths, NULL);
    ARRAY_EACH (const char *const, path, &paths) {
        const Json *json = is_lesson_path(*path) ? json_load(&reader, *path) : NULL;
        Lab lab = {.id = file_id(reader.arena, *path), .path = *path};
        if (json && json_read(&reader, json, &LAB_TYPE, &lab)) {
            array_push(&labs->list, lab);
        }
    }
    array_sort(&labs->list, by_order);
}

void labs_free(Labs *labs) {
    array_free(&labs->list);
    arena_free(&labs->arena);
}

const Lab *lab_find(const Labs *labs, const char *id) {
    ARRAY_EACH (const Lab, lab, &labs->list) {
        if (strcmp(lab->id, id) == 0) {
            return lab;
        }
    }
    return NULL;
}

const Lab *lab_after(const Labs *labs, const Lesson *lesson) {
    ARRAY_EACH (const Lab, lab, &labs->list) {
        if (lesson->bundled && strcmp(lab->lesson, lesson->id) == 0) {
            return lab;
        }
    }
    return NULL;
}

Lesson *lab_open_test(Arena *arena, const Lab *lab, bool with_bug) {
    Problems problems = {0};
    Json test = *lab->test;
    const Json *changed =
        scenario_set_all(&(JsonReader){arena, &problems, NULL}, json_get(&test, "scenario"),
                         with_bug ? lab->starter : NULL);
    if (changed) {
        test = json_with(arena, &test, json_keyed("scenario", *changed));
    }
    Lesson *lesson = lesson_from_json(lab->path, json_keep(arena, test));
    if (!changed) {
        problem_in_file(&lesson->problems, lab->path, "%s", problems_first(&problems));
    }
    problems_free(&problems);
    return lesson;
}

const char *labs_unavailable(void) {
#ifdef ACKLAB_SERVER
    return NULL;
#else
    return "This build of acklab cannot run a program, so a lab cannot start here. Use acklab for "
           "Linux.";
#endif
}

static ProgressEntry entry_for(const Lab *lab, PageState result) {
    return (ProgressEntry){
        .course = LAB_COURSE, .lesson = lab->id, .page = LAB_PAGE, .result = result};
}

/* With a date, only the entries of that day count. */
static PageState best_result(const Progress *progress, const Lab *lab, const char *date) {
    const ProgressEntry wanted = entry_for(lab, PAGE_NEW);
    const ProgressEntries entries = progress_entries(progress);
    PageState best = PAGE_NEW;
    ARRAY_EACH (const ProgressEntry, entry, &entries) {
        if ((entry->result == PAGE_RIGHT || entry->result == PAGE_SHOWN) &&
            progress_entries_same_page(entry, &wanted) &&
            (!date || is_same_day(entry->date, date))) {
            best = MAX(best, entry->result);
        }
    }
    return best;
}

PageState lab_state(const Progress *progress, const Lab *lab) {
    return best_result(progress, lab, NULL);
}

const char *lab_state_name(PageState state) {
    return state == PAGE_RIGHT ? "passed" : state == PAGE_SHOWN ? "solution shown" : "not passed";
}

PageState lab_record(Progress *progress, const Lab *lab, PageState result) {
    const DateText today = clock_format_utc(progress_now(progress));
    if (best_result(progress, lab, today.text) == PAGE_NEW) {
        const ProgressEntry entry = entry_for(lab, result);
        progress_add(progress, &entry);
    }
    return lab_state(progress, lab);
}
