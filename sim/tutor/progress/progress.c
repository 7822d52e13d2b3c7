#include "tutor/progress/progress.h"

#include <string.h>

#include "base/memory.h"
#include "base/text/utf8.h"
#include "platform/file.h"
#include "tutor/lesson/page.h"

struct Progress {
    const char *folder; /* NULL if nothing is saved, as is `path` */
    const char *path;
    uint64_t stamp; /* of the file, when it was last read */
    time_t now;     /* 0 for the wall clock */
    Text trouble;
    Text name;
    bool name_unsaved;
    ProgressEntryArray entries;
    uint32_t unsaved; /* the last so many of those */
    LessonRecords *records;
    Arena arena; /* of the entries */
    Arena names;
};

static void index_entries(Progress *progress) {
    lesson_records_free(progress->records);
    progress->records = lesson_records_new(progress_entries(progress));
}

static void report_unusable(Progress *progress, const Json *json, const Problem *problem) {
    Text *trouble = &progress->trouble;
    text_format(trouble, "Progress is not being saved: %s", progress->path);
    if (progress_entries_are_newer(json)) {
        text_add(trouble, " is from a newer acklab. This version has not changed it.");
        return;
    }
    if (problem->line) {
        text_format(trouble, ":%u:%u", problem->line, problem->column);
    }
    text_format(trouble,
                ": %s. acklab has not changed the file. Correct it, or start again with "
                "`acklab progress --reset`.",
                problem->message);
}

static void take_name(Progress *progress, const Json *file) {
    const char *name = json_get_text(file, "name");
    if (!progress->name_unsaved) {
        text_clear(&progress->name);
        text_add(&progress->name, name ? name : "");
    }
}

/* Takes what the file holds now, followed by the unsaved entries. `*json` is NULL if there is no
 * file. */
static bool take_in_file(Progress *progress, const Json **json) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {&arena, &problems, NULL};
    ProgressEntries saved = {0};
    progress->stamp = file_stamp(progress->path);
    *json = path_kind(progress->path) == PATH_MISSING ? NULL : json_load(&reader, progress->path);
    if (*json) {
        progress_entries_read(&reader, *json, &saved);
    }
    const bool usable = problems.errors == 0;
    if (usable) {
        ProgressEntry *unsaved = arena_new(&arena, progress->unsaved * sizeof *unsaved);
        const uint32_t first = progress->entries.count - progress->unsaved;
        for (uint32_t i = 0; i < progress->unsaved; i++) {
            unsaved[i] = progress_entry_copy(&arena, &progress->entries.items[first + i]);
        }
        progress->entries.count = 0;
        for (uint32_t i = 0; i < saved.count + progress->unsaved; i++) {
            array_push(&progress->entries,
                       i < saved.count ? saved.items[i] : unsaved[i - saved.count]);
        }
        arena_free(&progress->arena);
        progress->arena = arena;
        take_name(progress, *json);
    } else {
        report_unusable(progress, *json, &problems.list.items[0]);
        arena_free(&arena);
    }
    problems_free(&problems);
    return usable;
}

/* A link to a disk that is not mounted would otherwise look like a new start. */
static void report_broken_link(Progress *progress) {
    const char *target = path_link_target(&progress->names, progress->path);
    if (strcmp(target, progress->path) != 0 &&
        path_kind(path_folder(&progress->names, target)) == PATH_MISSING) {
        text_format(&progress->trouble,
                    "Progress is not being saved: %s is a link to %s, whose folder does not exist.",
                    progress->path, target);
    }
}

Progress *progress_open(const char *folder) {
    Progress *progress = memory_new(sizeof *progress);
    if (folder) {
        progress->folder = arena_string(&progress->names, folder);
        progress->path = path_join(&progress->names, folder, "progress.json");
        const Json *json = NULL;
        take_in_file(progress, &json);
        report_broken_link(progress);
        folder_remove_stale_temporaries(folder);
    }
    index_entries(progress);
    return progress;
}

/* Only the entries are kept, because a trainer reads hundreds of files. */
Progress *progress_read(const char *path, Problems *problems) {
    Arena arena = {0};
    const JsonReader reader = {&arena, problems, NULL};
    const Json *json = json_load(&reader, path);
    ProgressEntries entries;
    Progress *progress = NULL;
    if (json && progress_entries_are_newer(json)) {
        problem_error(problems, json_get(json, "format"),
                      "this progress file is from a newer acklab; read it with that version");
    } else if (json && !json_get(json, "entries")) {
        problem_error(problems, json, "this is not a progress file, which has \"entries\"");
    } else if (json && progress_entries_read(&reader, json, &entries)) {
        progress = memory_new(sizeof *progress);
        ARRAY_EACH (const ProgressEntry, entry, &entries) {
            array_push(&progress->entries, progress_entry_copy(&progress->arena, entry));
        }
        take_name(progress, json);
        index_entries(progress);
    }
    arena_free(&arena);
    return progress;
}

void progress_free(Progress *progress) {
    if (progress) {
        array_free(&progress->trouble);
        array_free(&progress->name);
        array_free(&progress->entries);
        lesson_records_free(progress->records);
        arena_free(&progress->arena);
        arena_free(&progress->names);
        free(progress);
    }
}

bool progress_reload(Progress *progress) {
    if (!progress->path || progress_save_error(progress) ||
        file_stamp(progress->path) == progress->stamp) {
        return false;
    }
    const Json *json = NULL;
    take_in_file(progress, &json);
    index_entries(progress);
    return true;
}

const char *progress_save_error(const Progress *progress) {
    return progress->trouble.count ? progress->trouble.items : NULL;
}

/* A file that cannot be read is no failure to write: take_in_file has set the trouble. */
static bool write_unsaved(Progress *progress, Problems *problems) {
    const Json *saved = NULL;
    if (!take_in_file(progress, &saved)) {
        return true;
    }
    const ProgressEntry *first =
        progress->entries.items + progress->entries.count - progress->unsaved;
    const Json file = progress_entries_append(&progress->arena, saved,
                                              (ProgressEntries){first, progress->unsaved});
    Text text = {0};
    const Json named = progress_file_with_name(&progress->arena, &file, progress_name(progress));
    json_print_file(&named, &text);
    const bool written =
        text.count > MAX_FILE_BYTES
            ? problem_add(problems, "The file is full. `acklab progress --reset` starts a new one")
            : file_replace(progress->path, text.items, text.count, problems);
    progress->unsaved = written ? 0 : progress->unsaved;
    progress->name_unsaved &= !written;
    array_free(&text);
    return written;
}

static bool set_file_aside(Progress *progress, Problems *problems) {
    const char *aside = NULL;
    for (uint32_t n = 1; !aside || path_kind(aside) != PATH_MISSING; n++) {
        aside = arena_format(&progress->arena, "%s.old-%u", progress->path, n);
    }
    return file_rename(progress->path, aside, problems);
}

/* Under a lock, so that two windows take turns to read the file and replace it. */
static void change_file(Progress *progress, bool (*change)(Progress *, Problems *)) {
    text_clear(&progress->trouble);
    if (!progress->folder) {
        return;
    }
    Problems problems = {0};
    const char *lock_path = path_join(&progress->arena, progress->folder, "progress.lock");
    FileLock *lock =
        folder_create(progress->folder, &problems) ? file_lock(lock_path, &problems) : NULL;
    if (!lock || !change(progress, &problems)) {
        text_format(&progress->trouble, "Progress is not being saved: cannot write %s: %s.",
                    progress->path, problems_first(&problems));
    }
    file_unlock(lock);
    problems_free(&problems);
}

void progress_add(Progress *progress, const ProgressEntry *entry) {
    ProgressEntry copy = progress_entry_copy(&progress->arena, entry);
    copy.date = arena_string(&progress->arena, clock_format_utc(progress_now(progress)).text);
    array_push(&progress->entries, copy);
    progress->unsaved++;
    change_file(progress, write_unsaved);
    index_entries(progress);
}

void progress_add_for_page(Progress *progress, const Lesson *lesson, const Page *page,
                           ProgressEntry entry) {
    lesson_records_identify(progress->records, lesson, &entry);
    entry.page = page->id;
    progress_add(progress, &entry);
}

const char *progress_name(const Progress *progress) {
    return text_string(&progress->name);
}

bool progress_set_name(Progress *progress, const char *name, Problems *problems) {
    if (!is_utf8(name)) {
        return problem_add(problems, "the name is not UTF-8 text");
    }
    name += strspn(name, " ");
    size_t size_bytes = strlen(name);
    while (size_bytes > 0 && name[size_bytes - 1] == ' ') {
        size_bytes--;
    }
    if (text_range_columns(name, name + size_bytes) > LONGEST_LEARNER_NAME) {
        return problem_add(problems, "a name can have at most %d characters", LONGEST_LEARNER_NAME);
    }
    text_clear(&progress->name);
    text_add_bytes(&progress->name, name, size_bytes);
    progress->name_unsaved = true;
    change_file(progress, write_unsaved);
    index_entries(progress);
    return true;
}

/* A copy over the file itself would remove what other windows have saved, or a damaged file. */
bool progress_export(const Progress *progress, const char *path, Problems *problems) {
    Arena arena = {0};
    const Json file = progress_entries_append(&arena, NULL, progress_entries(progress));
    const Json named = progress_file_with_name(&arena, &file, progress_name(progress));
    Text text = {0};
    json_print_file(&named, &text);
    const bool is_own = progress->path && strcmp(path_resolved(&arena, path),
                                                 path_resolved(&arena, progress->path)) == 0;
    const bool written = is_own ? problem_add(problems, "That is the progress file itself")
                                : file_replace(path, text.items, text.count, problems);
    array_free(&text);
    arena_free(&arena);
    return written;
}

void progress_refresh(Progress *progress) {
    const Json *json = NULL;
    text_clear(&progress->trouble);
    if (progress->folder && take_in_file(progress, &json)) {
        index_entries(progress);
    }
}

bool progress_reset(Progress *progress) {
    change_file(progress, set_file_aside);
    if (progress_save_error(progress)) {
        return false;
    }
    progress->entries.count = progress->unsaved = 0;
    text_clear(&progress->name);
    progress->name_unsaved = false;
    index_entries(progress);
    return true;
}

time_t progress_now(const Progress *progress) {
    return progress->now ? progress->now : clock_now();
}

void progress_set_now(Progress *progress, time_t now) {
    progress->now = now;
}

ProgressEntries progress_entries(const Progress *progress) {
    return (ProgressEntries){progress->entries.items, progress->entries.count};
}

ProgressEntryArray progress_entries_for_course(const Progress *progress, const Course *course) {
    return lesson_records_for_course(progress->records, course);
}

PageRecord progress_record(const Progress *progress, const Lesson *lesson, const Page *page) {
    return lesson_records_page(progress->records, lesson, page);
}

bool progress_saw_solution_today(const Progress *progress, const Lesson *lesson, const Page *page) {
    const ProgressEntry *last = progress_record(progress, lesson, page).last;
    return last && last->result == PAGE_SHOWN &&
           is_same_day(last->date, clock_format_utc(progress_now(progress)).text);
}

PageState progress_page(const Progress *progress, const Lesson *lesson, const Page *page) {
    return progress_record(progress, lesson, page).best;
}

LessonProgress progress_of_lesson(const Progress *progress, const Lesson *lesson) {
    LessonProgress standing = {0};
    if (!lesson_usable(lesson)) {
        return standing;
    }
    bool needed_page_is_left = false;
    for (uint32_t i = lesson->pages.count; i-- > 0;) {
        const Page *page = &lesson->pages.items[i];
        if (progress_page(progress, lesson, page) == PAGE_NEW) {
            standing.next_page = i;
            needed_page_is_left |=
                page->question || page->challenge || i + 1 == lesson->pages.count;
        } else {
            standing.pages_done++;
        }
    }
    if (!needed_page_is_left) {
        standing.next_page = lesson->cases.count ? lesson->pages.count : 0;
    }
    for (uint32_t i = 0; i < lesson->cases.count; i += PAGES_PER_CASE) {
        standing.causes++;
        standing.causes_named +=
            progress_page(progress, lesson, &lesson->cases.items[i]) == PAGE_RIGHT;
    }
    ARRAY_EACH (const Page, page, &lesson->all_pages) {
        standing.solutions_shown +=
            page->challenge && progress_page(progress, lesson, page) == PAGE_SHOWN;
    }
    standing.finished = !needed_page_is_left && standing.causes_named == standing.causes;
    return standing;
}

static uint32_t last_worked_on(const Progress *progress, const Course *course) {
    const ProgressEntry *latest = NULL;
    uint32_t found = 0;
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.items[i];
        for (uint32_t j = 0; lesson_usable(lesson) && j < lesson->pages.count; j++) {
            const ProgressEntry *last =
                progress_record(progress, lesson, &lesson->pages.items[j]).last;
            if (last && (!latest || last > latest)) {
                latest = last;
                found = i;
            }
        }
    }
    return found;
}

const Lesson *progress_next_lesson(const Progress *progress, const Course *course) {
    const uint32_t first = last_worked_on(progress, course);
    for (uint32_t i = 0; i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.items[(first + i) % course->lessons.count];
        if (lesson_usable(lesson) && !progress_of_lesson(progress, lesson).finished) {
            return lesson;
        }
    }
    return NULL;
}

const Lesson *progress_next_on_tour(const Progress *progress, const Course *course) {
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        if (is_on_tour(*lesson) && !progress_of_lesson(progress, *lesson).finished) {
            return *lesson;
        }
    }
    return NULL;
}

void progress_add_score(const Progress *progress, const Lesson *lesson, Score *score) {
    score->lessons++;
    score->finished += progress_of_lesson(progress, lesson).finished;
    for (uint32_t i = 0; lesson_usable(lesson) && i < lesson->all_pages.count; i++) {
        const Page *page = &lesson->all_pages.items[i];
        const PageRecord record = progress_record(progress, lesson, page);
        if (page->question && record.last) {
            score->answered++;
            score->right += record.last->result == PAGE_RIGHT;
        } else if (page->challenge) {
            score->challenges++;
            score->solved += record.best == PAGE_RIGHT;
            score->shown += record.best == PAGE_SHOWN;
        }
    }
}

Score progress_course_score(const Progress *progress, const Course *course) {
    Score score = {0};
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        progress_add_score(progress, *lesson, &score);
    }
    return score;
}
