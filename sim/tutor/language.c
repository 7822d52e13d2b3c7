/* Reading the template files of client code. */
#include <string.h>

#include "base/file.h"
#include "tutor/code.h"
#include "tutor/fields.h"
#include "tutor/lesson.h"
#include "tutor/prose.h"

static const char *const TEMPLATE_NAMES[TEMPLATE_COUNT - STEP_KIND_COUNT] = {
    "ack_multiple", "effect_once", "increment", "if_else", "nothing", "handler", "try", "swallow",
    "qos",          "qos_in_full", "consume",   "true",    "false",   "not",     "and", "label",
    "redelivered",  "recorded",    "claim",     "chance",  "deaths",  "header",
};

static void read_templates(const Reader *reader, const Json *json, void *out) {
    const Json **templates = out;
    for (uint32_t i = 0; i < TEMPLATE_COUNT; i++) {
        const char *name =
            i < STEP_KIND_COUNT ? step_kind_name(i) : TEMPLATE_NAMES[i - STEP_KIND_COUNT];
        const Json *template = json_get(json, name);
        if (template) {
            json_read(reader, template, &MARKUP_TYPE, &templates[i]);
        } else {
            problem_error(reader->problems, json, "there is no template for \"%s\"", name);
        }
    }
}

static const Type TEMPLATES_TYPE = {TYPE_MAP, .item = &MARKUP_TYPE, .read = read_templates};

static const Field LANGUAGE_FIELDS[] = {
    {"name", VALUE_AT(Language, name, &LABEL_TYPE), "The language.", .required = true},
    {"library", VALUE_AT(Language, library, &LABEL_TYPE), "The client.", .required = true},
    {"line_comment", STRING_AT(Language, comment), "What begins a comment.", .required = true},
    {"order", COUNT_AT(Language, order, 0, UINT32_MAX), "Its place among the others."},
    {"escaped", STRING_AT(Language, escaped), "What else takes a backslash in a string."},
    {"reserved", STRING_AT(Language, reserved), "Keywords that cannot name a function."},
    {"refuses_dead_code", BOOL_AT(Language, refuses_dead_code),
     "A statement that cannot be reached does not compile."},
    {"templates", VALUE_AT(Language, templates, &TEMPLATES_TYPE), "By name.", .required = true},
    {0},
};

static const Type LANGUAGE_TYPE = {OBJECT_OF(Language, "a language"), .fields = LANGUAGE_FIELDS};

static int by_order(const void *a, const void *b) {
    const Language *first = a;
    const Language *second = b;
    return first->order == second->order ? strcmp(first->id, second->id)
                                         : (first->order < second->order ? -1 : 1);
}

void languages_load(Languages *languages, const char *folder, Problems *problems) {
    *languages = (Languages){0};
    const Reader reader = {&languages->arena, problems, NULL};
    Paths paths;
    const char *failure = folder_list(reader.arena, folder, &paths);
    if (failure) {
        problem_in_file(problems, folder, "%s", failure);
    }
    ARRAY_EACH (const char *const, path, &paths) {
        const Json *json = is_lesson_path(*path) ? json_load(&reader, *path) : NULL;
        Language language = {.id = file_id(reader.arena, *path), .escaped = "", .reserved = ""};
        if (json && json_read(&reader, json, &LANGUAGE_TYPE, &language)) {
            array_push(&languages->list, language);
        }
    }
    if (languages->list.count) {
        qsort(languages->list.items, languages->list.count, sizeof(Language), by_order);
    }
}

void languages_free(Languages *languages) {
    array_free(&languages->list);
    arena_free(&languages->arena);
}

const Language *language_find(const Languages *languages, const char *id) {
    ARRAY_EACH (const Language, language, &languages->list) {
        if (id && strcmp(language->id, id) == 0) {
            return language;
        }
    }
    return languages->list.count ? languages->list.items : NULL;
}
