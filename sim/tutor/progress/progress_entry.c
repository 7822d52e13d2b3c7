#include "tutor/progress/progress_entry.h"

#include <string.h>

#include "base/memory.h"

enum {
    PROGRESS_FORMAT = 2, /* format 1 has no `name`, `key`, `parent`, `file` or `fingerprint` */
    DATE_BYTES = 20,
    DAY_BYTES = 10, /* of a date */
};

static const char *const STATE_NAMES[] = {"new", "wrong", "shown", "read", "right", NULL};

static const JsonType RESULT_TYPE = {CHOICE_OF(PageState, "a result"), .names = STATE_NAMES};

static void read_date(const JsonReader *reader, const Json *json, void *out) {
    if (strlen(json->text) != DATE_BYTES || strspn(json->text, "0123456789-T:Z") != DATE_BYTES) {
        problem_error(reader->problems, json, "write a date as \"2027-01-31T09:30:00Z\"");
    }
    *(const char **)out = json->text;
}

static const JsonType DATE_TYPE = {TYPE_STRING, .noun = "a date", .read = read_date};

static const JsonField FINGERPRINT_FIELDS[] = {
    {"title", COUNT_AT(Fingerprint, title, 0, UINT32_MAX), "A hash of the lesson's title."},
    {"scenario", COUNT_AT(Fingerprint, scenario, 0, UINT32_MAX), "A hash of its scenario."},
    {"pages", COUNT_AT(Fingerprint, pages, 0, UINT32_MAX), "A hash of its pages."},
    {0},
};

static const JsonType FINGERPRINT_TYPE = {OBJECT_OF(Fingerprint, "a fingerprint"),
                                          .fields = FINGERPRINT_FIELDS};

static const JsonField ENTRY_FIELDS[] = {
    {"date", VALUE_AT(ProgressEntry, date, &DATE_TYPE), "When, in UTC.", .required = true},
    {"course", STRING_AT(ProgressEntry, course), "The name of the lesson's folder.",
     .required = true},
    {"lesson", STRING_AT(ProgressEntry, lesson), "The lesson's id.", .required = true},
    {"page", STRING_AT(ProgressEntry, page), "The page's id.", .required = true},
    {"result", VALUE_AT(ProgressEntry, result, &RESULT_TYPE), "How it went.", .required = true},
    {"question", STRING_AT(ProgressEntry, question), "As it was asked."},
    {"answer", STRING_AT(ProgressEntry, answer), "As it was given."},
    {"feedback", STRING_AT(ProgressEntry, feedback), "As it was shown."},
    {"misconceptions", LIST_AT(ProgressEntry, misconceptions, &STRING_TYPE),
     "That the answer showed."},
    {"tested", LIST_AT(ProgressEntry, tested, &STRING_TYPE), "That the question could have shown."},
    {"key", STRING_AT(ProgressEntry, key), "The same in all entries of one lesson."},
    {"parent", STRING_AT(ProgressEntry, parent), "The key of earlier entries that also count."},
    {"file", STRING_AT(ProgressEntry, file), "The lesson's full path."},
    {"fingerprint", VALUE_AT(ProgressEntry, fingerprint, &FINGERPRINT_TYPE),
     "Of the lesson's content."},
    {0},
};

static const JsonType ENTRY_TYPE = {OBJECT_OF(ProgressEntry, "an entry"), .fields = ENTRY_FIELDS};

typedef struct {
    uint32_t format;
    const char *name;
    ProgressEntries entries;
} ProgressFile;

static const JsonField FILE_FIELDS[] = {
    {"format", COUNT_AT(ProgressFile, format, 1, PROGRESS_FORMAT),
     "The version of this file format.", .required = true},
    {"name", STRING_AT(ProgressFile, name), "The learner's name, for their trainer."},
    {"entries", LIST_AT(ProgressFile, entries, &ENTRY_TYPE), "Oldest first.", .required = true},
    {0},
};

static const JsonType FILE_TYPE = {OBJECT_OF(ProgressFile, "a progress file"),
                                   .fields = FILE_FIELDS};

bool progress_entries_read(const JsonReader *reader, const Json *json, ProgressEntries *out) {
    ProgressFile file = {0};
    const bool fine = json_read(reader, json, &FILE_TYPE, &file);
    *out = file.entries;
    return fine;
}

bool progress_entries_are_newer(const Json *json) {
    const Json *format = json_get(json, "format");
    return format && format->kind == JSON_NUMBER && format->number > PROGRESS_FORMAT;
}

static void add_text(JsonArray *members, const char *key, const char *text) {
    if (text) {
        json_add(members, key, json_string(text));
    }
}

static void add_beliefs(Arena *arena, JsonArray *members, const char *key,
                        MisconceptionNames beliefs) {
    JsonArray items = {0};
    ARRAY_EACH (const char *const, belief, &beliefs) {
        array_push(&items, json_string(*belief));
    }
    if (beliefs.count) {
        json_add(members, key, json_end_list(arena, &items));
    }
}

static Json entry_json(Arena *arena, const ProgressEntry *entry) {
    JsonArray members = {0};
    add_text(&members, "date", entry->date);
    add_text(&members, "course", entry->course);
    add_text(&members, "lesson", entry->lesson);
    add_text(&members, "page", entry->page);
    add_text(&members, "result", STATE_NAMES[entry->result]);
    add_text(&members, "question", entry->question);
    add_text(&members, "answer", entry->answer);
    add_text(&members, "feedback", entry->feedback);
    add_beliefs(arena, &members, "misconceptions", entry->misconceptions);
    add_beliefs(arena, &members, "tested", entry->tested);
    add_text(&members, "key", entry->key);
    add_text(&members, "parent", entry->parent);
    add_text(&members, "file", entry->file);
    if (entry->file) {
        const Json hashes[] = {json_keyed("title", json_number(entry->fingerprint.title)),
                               json_keyed("scenario", json_number(entry->fingerprint.scenario)),
                               json_keyed("pages", json_number(entry->fingerprint.pages))};
        json_add(&members, "fingerprint", json_object(arena, hashes, COUNT_OF(hashes)));
    }
    return json_end_object(arena, &members);
}

Json progress_entries_append(Arena *arena, const Json *file, ProgressEntries added) {
    /* The file stays in format 1, which every release reads, until an entry needs more. */
    Json header = file ? *file : json_pair(arena, "format", json_number(1));
    ARRAY_EACH (const ProgressEntry, entry, &added) {
        if (entry->key) {
            header = json_with(arena, &header, json_keyed("format", json_number(PROGRESS_FORMAT)));
        }
    }
    const Json *saved = json_get(file, "entries");
    const uint32_t count = saved ? saved->children.count : 0;
    Json *all = arena_new(arena, (count + added.count) * sizeof *all);
    for (uint32_t i = 0; i < count + added.count; i++) {
        all[i] = i < count ? saved->children.items[i] : entry_json(arena, &added.items[i - count]);
    }
    const Json list = {JSON_LIST, .key = "entries", .children = {all, count + added.count}};
    return json_with(arena, &header, list);
}

Json progress_file_with_name(Arena *arena, const Json *file, const char *name) {
    const Json unnamed = json_without(arena, file, "name");
    if (!*name) {
        return unnamed;
    }
    const Json member = json_keyed("name", json_string(name));
    Json named = json_splice(arena, &unnamed, 1, 0, &member);
    json_set(arena, &named, "format", json_number(PROGRESS_FORMAT));
    return named;
}

bool is_same_day(const char *date, const char *other_date) {
    return strncmp(date, other_date, DAY_BYTES) == 0;
}

static const char *copy_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : NULL;
}

static MisconceptionNames copy_beliefs(Arena *arena, MisconceptionNames beliefs) {
    const char **copies = arena_new(arena, beliefs.count * sizeof *copies);
    uint32_t count = 0;
    ARRAY_EACH (const char *const, belief, &beliefs) {
        if (!misconceptions_contain((MisconceptionNames){copies, count}, *belief)) {
            copies[count++] = arena_string(arena, *belief);
        }
    }
    return (MisconceptionNames){copies, count};
}

ProgressEntry progress_entry_copy(Arena *arena, const ProgressEntry *entry) {
    return (ProgressEntry){
        .date = copy_text(arena, entry->date),
        .course = copy_text(arena, entry->course),
        .lesson = copy_text(arena, entry->lesson),
        .page = copy_text(arena, entry->page),
        .result = entry->result,
        .question = copy_text(arena, entry->question),
        .answer = copy_text(arena, entry->answer),
        .feedback = copy_text(arena, entry->feedback),
        .misconceptions = copy_beliefs(arena, entry->misconceptions),
        .tested = copy_beliefs(arena, entry->tested),
        .key = copy_text(arena, entry->key),
        .parent = copy_text(arena, entry->parent),
        .file = copy_text(arena, entry->file),
        .fingerprint = entry->fingerprint,
    };
}

ProgressEntry progress_entry_for(const Lesson *lesson, const Page *page) {
    return (ProgressEntry){.course = lesson->course, .lesson = lesson->id, .page = page->id};
}

bool progress_entries_same_page(const ProgressEntry *a, const ProgressEntry *b) {
    return strcmp(a->page, b->page) == 0 && strcmp(a->lesson, b->lesson) == 0 &&
           strcmp(a->course, b->course) == 0;
}

bool misconceptions_contain(MisconceptionNames beliefs, const char *belief) {
    ARRAY_EACH (const char *const, held, &beliefs) {
        if (strcmp(*held, belief) == 0) {
            return true;
        }
    }
    return false;
}
