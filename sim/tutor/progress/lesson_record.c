#include "tutor/progress/lesson_record.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/min_max.h"
#include "base/random.h"
#include "base/text/utf8.h"
#include "platform/file.h"

enum {
    SHORTEST_WORD_BYTES = 4 /* shorter words are in every question */
};

/* The weights of a match. Each one is more than the sum of those below it. */
enum {
    SAME_FOLDER = 32,
    HAS_FINGERPRINT = 16,
    SAME_TITLE = 8,
    SAME_NAME = 4,
    SAME_SCENARIO = 2,
    SAME_PAGES = 1,
    BEST_SCORE = 2 * SAME_FOLDER - 1,
};

typedef struct {
    const Lesson *lesson; /* or NULL */
    int score;
} LessonMatch;

/* The entries that have one key. */
typedef struct LessonRecord {
    const char *key;
    uint32_t index;
    const ProgressEntry *first;
    const ProgressEntry *last;         /* it says where the lesson was seen last */
    const char *folder;                /* of that entry's file; "" if it names none */
    const struct LessonRecord *parent; /* or NULL; its entries before `first` count here too */
    bool is_parent;
    ARRAY(PageRecord) pages;
    const char *searched_folder; /* of `best` */
    LessonMatch best;
} LessonRecord;

/* The record that was found for a lesson. */
typedef struct {
    uint64_t lesson_hash;
    const LessonRecord *record; /* or NULL */
    bool is_copy;               /* the record's own lesson is still in another folder */
} FoundRecord;

typedef struct {
    const char *folder;
    Course course;
} LoadedCourse;

struct LessonRecords {
    ProgressEntries entries;
    ARRAY(LessonRecord *) all;
    HashIndex by_key;
    HashIndex by_place; /* by place_hash */
    ARRAY(uint32_t) record_of_entry;
    ARRAY(FoundRecord) found;
    HashIndex found_by_lesson;
    ARRAY(LoadedCourse) courses;
    Arena arena;
};

static bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

/* Grouping */

static const char *key_of(LessonRecords *records, const ProgressEntry *entry) {
    return entry->key ? entry->key : path_join(&records->arena, entry->course, entry->lesson);
}

static LessonRecord *record_with_key(const LessonRecords *records, const char *key) {
    HashProbe probe = {.hash = hash_string(0, key)};
    while (hash_index_next(&records->by_key, &probe)) {
        if (same(records->all.items[probe.position]->key, key)) {
            return records->all.items[probe.position];
        }
    }
    return NULL;
}

static PageRecord *page_with_id(const LessonRecord *record, const char *id) {
    ARRAY_EACH (PageRecord, page, &record->pages) {
        if (same(page->last->page, id)) {
            return page;
        }
    }
    return NULL;
}

static LessonRecord *add_record(LessonRecords *records, const char *key,
                                const ProgressEntry *first) {
    LessonRecord *parent = first->parent ? record_with_key(records, first->parent) : NULL;
    LessonRecord *record = arena_new(&records->arena, sizeof *record);
    *record =
        (LessonRecord){.key = key, .index = records->all.count, .first = first, .parent = parent};
    if (parent) {
        parent->is_parent = true;
        ARRAY_EACH (const PageRecord, page, &parent->pages) {
            array_push(&record->pages, *page);
        }
    }
    hash_index_add(&records->by_key, hash_string(0, key), records->all.count);
    array_push(&records->all, record);
    return record;
}

/* A right answer on the day of the last try shows nothing about remembering it. */
static void add_entry(LessonRecord *record, const ProgressEntry *entry) {
    PageRecord *page = page_with_id(record, entry->page);
    if (!page) {
        array_push(&record->pages, (PageRecord){0});
        page = array_last(&record->pages);
    }
    const bool new_day = !page->last || !is_same_day(page->last->date, entry->date);
    page->streak = entry->result == PAGE_RIGHT ? page->streak + new_day : 0;
    page->best = MAX(page->best, entry->result);
    page->last = record->last = entry;
}

static uint64_t place_hash(const char *folder, const char *path) {
    return hash_string(hash_string(0, folder), path_name(path));
}

/* Only a root, such as "/" or "C:/", keeps its last slash. The folder may no longer exist. */
static const char *folder_part(Arena *arena, const char *file) {
    const int size_bytes = (int)(path_name(file) - file);
    const char *folder = arena_format(arena, "%.*s", MAX(size_bytes - 1, 0), file);
    return *path_name(folder) ? folder : arena_format(arena, "%.*s", size_bytes, file);
}

LessonRecords *lesson_records_new(ProgressEntries entries) {
    LessonRecords *records = memory_new(sizeof *records);
    records->entries = entries;
    ARRAY_EACH (const ProgressEntry, entry, &entries) {
        const char *key = key_of(records, entry);
        LessonRecord *record = record_with_key(records, key);
        record = record ? record : add_record(records, key, entry);
        add_entry(record, entry);
        array_push(&records->record_of_entry, record->index);
    }
    ARRAY_EACH (LessonRecord *, record, &records->all) {
        const char *file = (*record)->last->file;
        (*record)->folder = file ? folder_part(&records->arena, file) : "";
        if (file) {
            hash_index_add(&records->by_place, place_hash((*record)->folder, file),
                           (*record)->index);
        }
    }
    return records;
}

void lesson_records_free(LessonRecords *records) {
    if (!records) {
        return;
    }
    ARRAY_EACH (LessonRecord *, record, &records->all) {
        array_free(&(*record)->pages);
    }
    ARRAY_EACH (LoadedCourse, loaded, &records->courses) {
        course_free(&loaded->course);
    }
    array_free(&records->all);
    array_free(&records->record_of_entry);
    array_free(&records->found);
    array_free(&records->courses);
    hash_index_free(&records->by_key);
    hash_index_free(&records->by_place);
    hash_index_free(&records->found_by_lesson);
    arena_free(&records->arena);
    free(records);
}

/* Comparing one record with one lesson */

static bool is_letter(char byte) {
    return (unsigned char)byte >= 0x80 || isalpha((unsigned char)byte);
}

/* Whether at least half of the saved question's words are in the question of today. Its numbers
 * change from one review to the next, and its author may have corrected a word. */
static bool is_same_question(const char *saved, const Question *question) {
    Text ask = {0};
    Text word = {0};
    json_print_line(question->ask, &ask);
    int balance = 0;
    for (const char *next = saved; *next; next++) {
        text_add_bytes(&word, next, is_letter(*next));
        if (!is_letter(next[1])) {
            if (word.count >= SHORTEST_WORD_BYTES) {
                balance += strstr(text_string(&ask), text_string(&word)) ? 1 : -1;
            }
            text_clear(&word);
        }
    }
    array_free(&word);
    array_free(&ask);
    return balance >= 0;
}

typedef struct {
    uint32_t pages;          /* of the record, that the lesson has */
    uint32_t questions;      /* on those pages */
    uint32_t same_questions; /* of those */
} Overlap;

static Overlap overlap_of(const LessonRecord *record, const Lesson *lesson) {
    Overlap overlap = {0};
    for (uint32_t i = 0; lesson_usable(lesson) && i < lesson->all_pages.count; i++) {
        const Page *page = &lesson->all_pages.items[i];
        const PageRecord *done = page_with_id(record, page->id);
        overlap.pages += done != NULL;
        if (done && page->question && done->last->question) {
            overlap.questions++;
            overlap.same_questions += is_same_question(done->last->question, page->question);
        }
    }
    return overlap;
}

static bool questions_differ(Overlap overlap) {
    return overlap.questions > 0 && overlap.same_questions == 0;
}

/* Whether the lesson has most of the pages that the learner did, with the same questions. */
static bool pages_fit(const LessonRecord *record, Overlap overlap) {
    return 2 * overlap.pages > record->pages.count && !questions_differ(overlap);
}

static bool has_name(const Lesson *lesson, const char *name) {
    return same(lesson->progress_id, name) || same(lesson->id, name);
}

/* Entries of format 1, and those of the bundled lessons, have only names and texts. */
static int score_by_texts(const LessonRecord *record, const Lesson *lesson) {
    if (!same(record->last->course, lesson->course)) {
        return 0;
    }
    if (has_name(lesson, record->last->lesson)) {
        return lesson->bundled || !questions_differ(overlap_of(record, lesson)) ? SAME_NAME : 0;
    }
    const Overlap overlap = record->is_parent ? (Overlap){0} : overlap_of(record, lesson);
    const bool renamed = pages_fit(record, overlap) && (overlap.questions || overlap.pages > 1);
    return renamed ? SAME_PAGES : 0;
}

static int compare_fingerprints(Fingerprint a, Fingerprint b) {
    return (a.title == b.title ? SAME_TITLE : 0) + (a.scenario == b.scenario ? SAME_SCENARIO : 0) +
           (a.pages == b.pages ? SAME_PAGES : 0);
}

/* The further a lesson is from where it was, the more it must have in common with the record. */
static int score_by_fingerprint(const LessonRecord *record, const Lesson *lesson) {
    const ProgressEntry *last = record->last;
    const int parts = compare_fingerprints(last->fingerprint, lesson->fingerprint);
    const bool folder = same(record->folder, lesson->folder);
    const bool name = has_name(lesson, last->lesson) ||
                      (folder && same(path_name(last->file), path_name(lesson->path)));
    const bool title_or_id =
        (parts & SAME_TITLE) || same(json_get_text(lesson->json, "id"), last->lesson);
    if (!folder && !title_or_id) {
        return 0;
    }
    const int needed = folder && name ? 1 : 2;
    int common = title_or_id + ((parts & SAME_SCENARIO) != 0);
    if (common == needed - 1) {
        common += (parts & SAME_PAGES) || pages_fit(record, overlap_of(record, lesson));
    }
    return common >= needed ? HAS_FINGERPRINT + parts + folder * SAME_FOLDER + name * SAME_NAME : 0;
}

/* 0 if the record cannot be of that lesson. */
static int score(const LessonRecord *record, const Lesson *lesson) {
    if (!record->last->file) {
        return score_by_texts(record, lesson);
    }
    return lesson->bundled ? 0 : score_by_fingerprint(record, lesson);
}

/* Finding a lesson's record */

static const Course *course_in(LessonRecords *records, const char *folder) {
    ARRAY_EACH (const LoadedCourse, loaded, &records->courses) {
        if (same(loaded->folder, folder)) {
            return &loaded->course;
        }
    }
    LoadedCourse *loaded = array_add(&records->courses);
    loaded->folder = arena_string(&records->arena, folder);
    course_load(&loaded->course, folder, NULL); /* a folder that is gone gives an empty course */
    return &loaded->course;
}

static LessonMatch best_in_folder(LessonRecords *records, LessonRecord *record,
                                  const char *folder) {
    if (!same(record->searched_folder, folder)) {
        record->searched_folder = arena_string(&records->arena, folder);
        record->best = (LessonMatch){0};
        const Course *course = course_in(records, folder);
        ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
            const LessonMatch match = {*lesson, score(record, *lesson)};
            record->best = match.score > record->best.score ? match : record->best;
        }
    }
    return record->best;
}

/* Whether no other lesson in its folder has a better claim to the record. */
static bool is_best_match(LessonRecords *records, LessonRecord *record, LessonMatch match) {
    const int certain = record->last->file ? SAME_TITLE | SAME_NAME : SAME_NAME;
    return (match.score & certain) == certain ||
           match.score >= best_in_folder(records, record, match.lesson->folder).score;
}

/* A copy has the same names as the original, and differs at most in its wording. */
static bool is_copy_of(const LessonRecord *record, const Lesson *lesson, const Lesson *original) {
    const int parts = compare_fingerprints(original->fingerprint, lesson->fingerprint);
    return same(original->course, lesson->course) &&
           same(original->progress_id, lesson->progress_id) && (parts & SAME_TITLE) &&
           (parts & SAME_SCENARIO) &&
           ((parts & SAME_PAGES) || pages_fit(record, overlap_of(record, lesson)));
}

/* The newest record of this same file, if the lesson has not changed since; otherwise NULL. */
static const LessonRecord *exact_record(const LessonRecords *records, const Lesson *lesson) {
    const LessonRecord *newest = NULL;
    HashProbe probe = {.hash = place_hash(lesson->folder, lesson->path)};
    while (hash_index_next(&records->by_place, &probe)) {
        const LessonRecord *record = records->all.items[probe.position];
        if ((!newest || record->index > newest->index) && score(record, lesson) == BEST_SCORE) {
            newest = record;
        }
    }
    return newest;
}

/* Only a lesson with no exact record is compared with all the records. */
static FoundRecord search(LessonRecords *records, const Lesson *lesson) {
    FoundRecord found = {.record = exact_record(records, lesson)};
    int best_score = found.record ? BEST_SCORE : 0;
    for (uint32_t i = records->all.count; i-- > 0 && best_score < BEST_SCORE;) {
        LessonRecord *record = records->all.items[i];
        const LessonMatch match = {lesson, score(record, lesson)};
        if (match.score <= best_score) {
            continue;
        }
        const bool elsewhere = record->last->file && !(match.score & SAME_FOLDER);
        const Lesson *original =
            elsewhere ? best_in_folder(records, record, record->folder).lesson : NULL;
        if (original ? is_copy_of(record, lesson, original)
                     : is_best_match(records, record, match)) {
            found = (FoundRecord){.record = record, .is_copy = original != NULL};
            best_score = match.score;
        }
    }
    return found;
}

static uint64_t lesson_hash(const Lesson *lesson) {
    const uint64_t place = hash_string(hash_string(0, lesson->folder), lesson->id);
    return hash_bytes(hash_string(place + lesson_usable(lesson), lesson->progress_id),
                      &lesson->fingerprint, sizeof lesson->fingerprint);
}

static FoundRecord find(LessonRecords *records, const Lesson *lesson) {
    HashProbe probe = {.hash = lesson_hash(lesson)};
    while (hash_index_next(&records->found_by_lesson, &probe)) {
        if (records->found.items[probe.position].lesson_hash == probe.hash) {
            return records->found.items[probe.position];
        }
    }
    FoundRecord found = search(records, lesson);
    found.lesson_hash = probe.hash;
    hash_index_add(&records->found_by_lesson, probe.hash, records->found.count);
    array_push(&records->found, found);
    return found;
}

PageRecord lesson_records_page(LessonRecords *records, const Lesson *lesson, const Page *page) {
    const LessonRecord *record = find(records, lesson).record;
    const PageRecord *done = record ? page_with_id(record, page->id) : NULL;
    return done ? *done : (PageRecord){0};
}

/* Two windows that start the same lesson choose the same key. */
static const char *unused_key(LessonRecords *records, const Lesson *lesson) {
    for (uint64_t hash = lesson_hash(lesson);; hash++) {
        const char *key = arena_format(&records->arena, "%016" PRIx64, hash);
        if (!record_with_key(records, key)) {
            return key;
        }
    }
}

/* A file's name can be any bytes, but the progress file must be UTF-8. */
static const char *as_utf8(LessonRecords *records, const char *name) {
    Text text = {0};
    text_add_safe(&text, name);
    return text_keep(&records->arena, &text);
}

void lesson_records_identify(LessonRecords *records, const Lesson *lesson, ProgressEntry *entry) {
    const FoundRecord found = find(records, lesson);
    entry->course = as_utf8(records, lesson->course);
    entry->lesson = as_utf8(records, lesson->progress_id);
    if (lesson->bundled) {
        const char *usual_key = path_join(&records->arena, entry->course, entry->lesson);
        entry->key = found.record && !same(found.record->key, usual_key) ? found.record->key : NULL;
        return;
    }
    entry->file =
        as_utf8(records, path_join(&records->arena, lesson->folder, path_name(lesson->path)));
    entry->fingerprint = lesson->fingerprint;
    /* Entries with no file may be of several courses, so none of those takes their key. */
    if (found.record && found.record->last->file && !found.is_copy) {
        entry->key = found.record->key;
    } else {
        entry->key = unused_key(records, lesson);
        entry->parent = found.record ? found.record->key : NULL;
    }
}

/* The entries of a course */

/* The lesson that a record's entries count for, if they come before `end`. */
typedef struct {
    const Lesson *lesson;
    const ProgressEntry *end;
} Owner;

typedef ARRAY(Owner) Owners;

static bool has_lesson(const Course *course, const char *id) {
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        if (same((*lesson)->id, id)) {
            return true;
        }
    }
    return false;
}

/* Whether the lesson was removed from this course, here or before the course was moved. */
static bool was_removed(LessonRecords *records, const LessonRecord *record, const Course *course) {
    const Lesson *any = course->lessons.items[0];
    bool ours = !record->last->file || same(record->folder, any->folder);
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        const LessonRecord *kept = find(records, *lesson).record;
        const char *first_file = kept ? kept->first->file : NULL;
        ours = ours || (first_file && path_kind(record->folder) == PATH_MISSING &&
                        starts_with(first_file, record->folder));
    }
    return ours && !record->is_parent && !has_lesson(course, record->last->lesson);
}

ProgressEntryArray lesson_records_for_course(LessonRecords *records, const Course *course) {
    ProgressEntryArray entries = {0};
    if (records->entries.count == 0) {
        return entries;
    }
    const ProgressEntry *end = records->entries.items + records->entries.count;
    Owners owners = {0};
    array_resize(&owners, records->all.count);
    ARRAY_EACH (Lesson *const, lesson, &course->lessons) {
        Owner owner = {*lesson, end};
        for (const LessonRecord *record = find(records, *lesson).record; record;
             record = record->parent) {
            owners.items[record->index] = owner;
            owner.end = record->first;
        }
    }
    const char *name = course->lessons.items[0]->course;
    for (uint32_t i = 0; i < owners.count; i++) {
        const LessonRecord *record = records->all.items[i];
        if (!owners.items[i].lesson &&
            (!same(record->last->course, name) || was_removed(records, record, course))) {
            owners.items[i].end = end;
        }
    }
    for (uint32_t i = 0; i < records->entries.count; i++) {
        const ProgressEntry *entry = &records->entries.items[i];
        const Owner owner = owners.items[records->record_of_entry.items[i]];
        if (owner.end && entry < owner.end) {
            array_push(&entries, *entry);
            array_last(&entries)->course = owner.lesson ? name : entry->course;
            array_last(&entries)->lesson = owner.lesson ? owner.lesson->id : entry->lesson;
        }
    }
    array_free(&owners);
    return entries;
}
