#include "tutor/entry.h"

#include <string.h>

#include "base/memory.h"

enum {
    PROGRESS_FORMAT = 2, /* format 1 has no `key`, `parent`, `file` or `fingerprint` */
    DATE_BYTES = 20,
};

static const char *const STATE_NAMES[] = {"new", "wrong", "shown", "read", "right", NULL};

static const Type RESULT_TYPE = {CHOICE_OF(PageState, "a result"), .names = STATE_NAMES};

static void read_date(const Reader *reader, const Json *json, void *out) {
    if (strlen(json->text) != DATE_BYTES || strspn(json->text, "0123456789-T:Z") != DATE_BYTES) {
        problem_error(reader->problems, json, "write a date as \"2027-01-31T09:30:00Z\"");
    }
    *(const char **)out = json->text;
}

static const Type DATE_TYPE = {TYPE_STRING, .noun = "a date", .read = read_date};

static const Field FINGERPRINT_FIELDS[] = {
    {"title", COUNT_AT(Fingerprint, title, 0, UINT32_MAX), "A hash of the lesson's title."},
    {"scenario", COUNT_AT(Fingerprint, scenario, 0, UINT32_MAX), "A hash of its scenario."},
    {"pages", COUNT_AT(Fingerprint, pages, 0, UINT32_MAX), "A hash of its pages."},
    {0},
};

static const Type FINGERPRINT_TYPE = {OBJECT_OF(Fingerprint, "a fingerprint"),
                                      .fields = FINGERPRINT_FIELDS};

static const Field ENTRY_FIELDS[] = {
    {"date", VALUE_AT(Entry, date, &DATE_TYPE), "When, in UTC.", .required = true},
    {"course", STRING_AT(Entry, course), "The name of the lesson's folder.", .required = true},
    {"lesson", STRING_AT(Entry, lesson), "The lesson's id.", .required = true},
    {"page", STRING_AT(Entry, page), "The page's id.", .required = true},
    {"result", VALUE_AT(Entry, result, &RESULT_TYPE), "How it went.", .required = true},
    {"question", STRING_AT(Entry, question), "As it was asked."},
    {"answer", STRING_AT(Entry, answer), "As it was given."},
    {"feedback", STRING_AT(Entry, feedback), "As it was shown."},
    {"misconceptions", LIST_AT(Entry, misconceptions, &STRING_TYPE), "That the answer showed."},
    {"tested", LIST_AT(Entry, tested, &STRING_TYPE), "That the question could have shown."},
    {"key", STRING_AT(Entry, key), "The same in all entries of one lesson."},
    {"parent", STRING_AT(Entry, parent), "The key of earlier entries that also count."},
    {"file", STRING_AT(Entry, file), "The lesson's full path."},
    {"fingerprint", VALUE_AT(Entry, fingerprint, &FINGERPRINT_TYPE), "Of the lesson's content."},
    {0},
};

static const Type ENTRY_TYPE = {OBJECT_OF(Entry, "an entry"), .fields = ENTRY_FIELDS};

typedef struct {
    uint32_t format;
    Entries entries;
} ProgressFile;

static const Field FILE_FIELDS[] = {
    {"format", COUNT_AT(ProgressFile, format, 1, PROGRESS_FORMAT),
     "The version of this file format.", .required = true},
    {"entries", LIST_AT(ProgressFile, entries, &ENTRY_TYPE), "Oldest first.", .required = true},
    {0},
};

static const Type FILE_TYPE = {OBJECT_OF(ProgressFile, "a progress file"), .fields = FILE_FIELDS};

bool entries_read(const Reader *reader, const Json *json, Entries *out) {
    ProgressFile file = {0};
    const bool fine = json_read(reader, json, &FILE_TYPE, &file);
    *out = file.entries;
    return fine;
}

bool entries_are_newer(const Json *json) {
    const Json *format = json_get(json, "format");
    return format && format->kind == JSON_NUMBER && format->number > PROGRESS_FORMAT;
}

static void add_text(JsonArray *members, const char *key, const char *text) {
    if (text) {
        json_add(members, key, json_string(text));
    }
}

static void add_beliefs(Arena *arena, JsonArray *members, const char *key, Beliefs beliefs) {
    JsonArray items = {0};
    ARRAY_EACH (const char *const, belief, &beliefs) {
        array_push(&items, json_string(*belief));
    }
    if (beliefs.count) {
        json_add(members, key, json_end_list(arena, &items));
    }
}

static Json entry_json(Arena *arena, const Entry *entry) {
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

Json entries_append(Arena *arena, const Json *file, Entries added) {
    /* The file stays in format 1, which every release reads, until an entry needs more. */
    Json header = file ? *file : json_pair(arena, "format", json_number(1));
    ARRAY_EACH (const Entry, entry, &added) {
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

static const char *copy_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : NULL;
}

static Beliefs copy_beliefs(Arena *arena, Beliefs beliefs) {
    const char **copies = arena_new(arena, beliefs.count * sizeof *copies);
    uint32_t count = 0;
    ARRAY_EACH (const char *const, belief, &beliefs) {
        if (!beliefs_have((Beliefs){copies, count}, *belief)) {
            copies[count++] = arena_string(arena, *belief);
        }
    }
    return (Beliefs){copies, count};
}

Entry entry_copy(Arena *arena, const Entry *entry) {
    return (Entry){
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

Entry entry_for(const Lesson *lesson, const Page *page) {
    return (Entry){.course = lesson->course, .lesson = lesson->id, .page = page->id};
}

bool entries_alike(const Entry *a, const Entry *b) {
    return strcmp(a->page, b->page) == 0 && strcmp(a->lesson, b->lesson) == 0 &&
           strcmp(a->course, b->course) == 0;
}

bool beliefs_have(Beliefs beliefs, const char *belief) {
    ARRAY_EACH (const char *const, held, &beliefs) {
        if (strcmp(*held, belief) == 0) {
            return true;
        }
    }
    return false;
}
