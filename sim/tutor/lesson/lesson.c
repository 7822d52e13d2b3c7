#include "tutor/lesson/lesson.h"

#include <string.h>

#include "base/memory.h"
#include "platform/file.h"
#include "scenario/definitions/definitions.h"
#include "tutor/lesson/field_types.h"
#include "tutor/runs/prepared_page.h"

enum {
    LESSON_FORMAT = 1,
    MAX_LEARNED = 8,
};

static const JsonType VERSIONS_TYPE = {TYPE_LIST, .item = &VERSION_TYPE, .as_flags = true};

static const JsonType PICTURE_TYPE = {
    CHOICE_OF(ChapterPicture, "a picture"),
    .names = (const char *const[]){"unacked", "prefetch", "stuck", "loop", "publish", "twice",
                                   "order", "chart", NULL},
};

static const JsonField CHAPTER_CARD_FIELDS[] = {
    {"question", VALUE_AT(ChapterCard, question, &LABEL_TYPE), "What the chapter answers.",
     .required = true},
    {"picture", VALUE_AT(ChapterCard, picture, &PICTURE_TYPE), "The drawing above the question."},
    {0},
};

static const JsonType CHAPTER_CARD_TYPE = {OBJECT_OF(ChapterCard, "a chapter's card"),
                                           .fields = CHAPTER_CARD_FIELDS};

static const JsonField LESSON_FIELDS[] = {
    {"format", COUNT_AT(Lesson, format, LESSON_FORMAT, LESSON_FORMAT),
     "The version of this file format.", .required = true},
    {"id", VALUE_AT(Lesson, progress_id, &LABEL_TYPE),
     "The name by which progress knows the lesson, in place of the file's name."},
    {"title", VALUE_AT(Lesson, title, &LABEL_TYPE), "What the lesson is called."},
    {"summary", STRING_AT(Lesson, summary), "A sentence about the lesson, for the home screen."},
    {"chapter", STRING_AT(Lesson, chapter), "The heading that it stands under."},
    {"order", COUNT_AT(Lesson, order, 0, UINT32_MAX), "Its place in the course; lowest first."},
    {"minutes", COUNT_AT(Lesson, minutes, 1, 600), "About how long it takes."},
    {"tour", BOOL_AT(Lesson, tour), "Puts the lesson in the 30-minute tour."},
    {"chapter_card", VALUE_AT(Lesson, chapter_card, &CHAPTER_CARD_TYPE),
     "On the first lesson of a chapter: its card on the home screen."},
    {"learned", LIST_UP_TO(Lesson, learned, &MARKUP_TYPE, MAX_LEARNED),
     "Two to four sentences for the summary that ends the lesson."},
    {"versions", VALUE_AT(Lesson, versions, &VERSIONS_TYPE), "The brokers for which it is true."},
    {"clients", LIST_UP_TO(Lesson, clients, &CLIENT_NAME_TYPE, MAX_CLIENTS_LISTED),
     "The clients for which it is true. Its consumers use the learner's, or else the first."},
    {"scenario", DEFERRED_AT(Lesson, scenario_json, &SCENARIO_TYPE), "What runs.",
     .required = true},
    {"expect", DEFERRED_AT(Lesson, expect_json, &CONDITION_TYPE), "What holds when the run ends."},
    {"search", DEFERRED_AT(Lesson, search_json, &SEARCH_TYPE), "The faults that a search tries."},
    {"pages", VALUE_AT(Lesson, pages, &PAGES_TYPE), "What the learner is taken through."},
    {"follow_ups", VALUE_AT(Lesson, follow_ups, &FOLLOW_UPS_TYPE), "Questions for review only."},
    {"drill", VALUE_AT(Lesson, cases, &DRILL_TYPE), "Cases to diagnose, dealt after the pages."},
    {0},
};

const JsonType LESSON_TYPE = {OBJECT_OF(Lesson, "a lesson"), .fields = LESSON_FIELDS};

static bool is_a_schema(const Json *json) {
    const char *dialect = json_get_text(json, "$schema");
    return dialect && strstr(dialect, "json-schema.org") && !json_get(json, "scenario");
}

/* A damaged lesson still has some of its keys. A scenario that was saved without the lesson around
 * it has a list of publishers or consumers. */
static bool has_lesson_keys(const Json *json) {
    bool found = (json_get(json, "format") && !json_get(json, "entries")) ||
                 json_item(json_get(json, "publishers"), 0) ||
                 json_item(json_get(json, "consumers"), 0);
    bool empty = true;
    ARRAY_EACH (const Json, member, &json->children) {
        const char *meant = type_suggest_key(&LESSON_TYPE, member->key).best;
        found = found || (meant && strcmp(meant, "scenario") == 0 && member->kind == JSON_OBJECT) ||
                word_list_find("scenario pages title chapter follow_ups drill", member->key);
        empty = empty && json_is_comment_key(member);
    }
    return found || empty;
}

bool lesson_is_other_file(const Lesson *lesson) {
    const Json *json = lesson->json;
    return !lesson_usable(lesson) && json && json->kind == JSON_OBJECT &&
           (is_a_schema(json) || !has_lesson_keys(json));
}

/* If the user changed the scenario with --set, `expect` may no longer fit. That is only a
 * warning. */
static void read_expect(const JsonReader *reader, Lesson *lesson, const Scenario *scenario,
                        bool overridden) {
    Problems own_problems = {0};
    const JsonReader own = {reader->arena, overridden ? &own_problems : reader->problems, NULL};
    condition_read(&own, scenario, lesson->expect_json, &lesson->expect);
    if (own_problems.errors > 0) {
        problem_warning(reader->problems, lesson->expect_json,
                        "with these settings \"expect\" cannot be used: %s",
                        problems_first(&own_problems));
        lesson->expect = (Condition){0};
    }
    problems_free(&own_problems);
}

static void check_versions(const JsonReader *reader, Lesson *lesson, bool overridden) {
    const Version own = lesson->scenario->broker.version;
    const Json *declared = json_get(lesson->json, "versions");
    if (declared && !overridden && !lesson->versions[own]) {
        problem_error(reader->problems, declared,
                      "the scenario runs on %s; list that here, or change \"broker.version\"",
                      version_name(own));
    }
    lesson->versions[own] = true;
}

static void gather_pages(const JsonReader *reader, Lesson *lesson) {
    const Page whole_run = page_of_whole_run(lesson->title);
    if (lesson->pages.count == 0) {
        lesson->pages = (Pages){&whole_run, 1};
    }
    Pages *const groups[] = {&lesson->pages, &lesson->follow_ups, &lesson->cases};
    const uint32_t count = lesson->pages.count + lesson->follow_ups.count + lesson->cases.count;
    Page *next = arena_new(reader->arena, count * sizeof *next);
    lesson->all_pages = (Pages){next, count};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const Pages group = *groups[i];
        groups[i]->items = next;
        ARRAY_EACH (const Page, page, &group) {
            *next++ = *page;
        }
    }
    pages_check_ids(reader, lesson->all_pages);
}

/* The summary shows after the last page, where the numbers of an earlier run are gone. */
static void use_takeaways_as_summary(Lesson *lesson) {
    Markup *takeaways = arena_new(&lesson->arena, lesson->pages.count * sizeof(Markup));
    lesson->learned.items = takeaways;
    ARRAY_EACH (const Page, page, &lesson->pages) {
        if (page->takeaway &&
            (page == array_last(&lesson->pages) || !markup_has_quote(page->takeaway))) {
            takeaways[lesson->learned.count++] = page->takeaway;
        }
    }
}

/* These files get one clear error, instead of an error for each unknown key. */
static void check_kind_of_file(Problems *problems, const Json *json) {
    const Json *format = json_get(json, "format");
    if (format && format->kind == JSON_NUMBER && format->number > LESSON_FORMAT) {
        problem_error(problems, format,
                      "this lesson is in format %g, and acklab " ACKLAB_VERSION
                      " reads format %d; use a newer acklab",
                      format->number, LESSON_FORMAT);
    } else if (is_definitions(json)) {
        problem_error(problems, json,
                      "this looks like a definitions export, and a lesson needs \"format\" and "
                      "\"scenario\"; `acklab new FILE --from EXPORT` makes one");
    } else if (is_a_schema(json)) {
        problem_error(problems, json, "this is a JSON Schema, and not a lesson");
    }
}

static void read_lesson(Lesson *lesson, const Json *settings) {
    const JsonReader *reader = &(JsonReader){&lesson->arena, &lesson->problems, NULL};
    check_kind_of_file(reader->problems, lesson->json);
    if (!lesson->json || !lesson_usable(lesson)) {
        return;
    }
    json_read(reader, lesson->json, &LESSON_TYPE, lesson);
    lesson->fingerprint = fingerprint_of(lesson->title, lesson->json);
    gather_pages(reader, lesson);
    if (lesson->learned.count == 0) {
        use_takeaways_as_summary(lesson);
    }
    lesson->settings = settings;
    lesson->scenario_json = scenario_set_all(reader, lesson->scenario_json, settings);
    if (!lesson->scenario_json) {
        return;
    }
    lesson->scenario = scenario_read(reader, lesson->scenario_json);
    const Scenario *named =
        lesson->scenario ? lesson->scenario : scenario_read_partly(reader, lesson->scenario_json);
    const bool overridden = settings && settings->children.count;
    read_expect(reader, lesson, named, overridden);
    search_plan_read(reader, named, lesson->search_json, &lesson->search);
    if (lesson->scenario) {
        check_versions(reader, lesson, overridden);
    }
    if (!overridden) {
        pages_validate(lesson, named->broker.version, &lesson->problems);
    }
}

const char *file_id(Arena *arena, const char *path) {
    const char *name = path_name(path);
    const size_t length = strlen(name) - (is_lesson_path(name) ? strlen(".json") : 0);
    return arena_format(arena, "%.*s", (int)length, name);
}

/* Many people name their folder "lessons", like the bundled one. In that case, the name of the
 * parent folder is added to distinguish the courses. */
static void name_course(Lesson *lesson) {
    Arena *arena = &lesson->arena;
    const char *name = path_name(lesson->folder);
    const bool common = strcmp(name, "lessons") == 0 || strcmp(name, "incidents") == 0;
    lesson->bundled =
        common && path_kind(path_join(arena, lesson->folder, ".bundled")) != PATH_MISSING;
    lesson->course = common && !lesson->bundled
                         ? path_join(arena, path_name(path_folder(arena, lesson->folder)), name)
                         : name;
}

static Lesson *lesson_new(const char *path) {
    Lesson *lesson = memory_new(sizeof *lesson);
    lesson->path = arena_string(&lesson->arena, path);
    lesson->title = lesson->progress_id = lesson->id = file_id(&lesson->arena, path);
    lesson->summary = lesson->chapter = "";
    lesson->order = UINT32_MAX;
    lesson->folder = path_folder(&lesson->arena, path);
    name_course(lesson);
    return lesson;
}

Lesson *lesson_load(const char *path, const Json *settings) {
    Lesson *lesson = lesson_new(path);
    lesson->json = json_load(&(JsonReader){&lesson->arena, &lesson->problems, NULL}, lesson->path);
    read_lesson(lesson, settings);
    return lesson;
}

Lesson *lesson_from_json(const char *path, const Json *json) {
    Lesson *lesson = lesson_new(path);
    lesson->json = json;
    read_lesson(lesson, NULL);
    return lesson;
}

void lesson_free(Lesson *lesson) {
    if (lesson) {
        problems_free(&lesson->problems);
        arena_free(&lesson->arena);
        free(lesson);
    }
}

bool is_lesson_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".json") == 0;
}
