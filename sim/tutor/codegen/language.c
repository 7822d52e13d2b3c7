#include "tutor/codegen/language.h"

#include <ctype.h>
#include <string.h>

#include "platform/file.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/lesson.h"
#include "tutor/text/prose.h"

/* The generator needs these templates, and also one for each step and each setup method. A file may
 * have more templates, which its other templates can use. */
static const char *const REQUIRED_TEMPLATES[] = {
    "handler",   "batch_handler", "try",         "swallow",         "nothing",
    "each",      "any",           "effect_once", "effect_with_key", "effect_with_outbox",
    "wait",      "not",           "and",         "label",           "redelivered",
    "recorded",  "claim",         "chance",      "deaths",          "age",
    "header",    "increment",     "true",        "false",           "null",
    "integer",   "real",          "list",        "table",           "entry",
    "separator", "code_point",    NULL};

static void require_template(const JsonReader *reader, const Json *json, const char *name) {
    if (!json_get(json, name)) {
        problem_error(reader->problems, json, "there is no template for \"%s\"", name);
    }
}

static Json joined_lines(const JsonReader *reader, const Json *json) {
    Markup markup = NULL;
    json_read(reader, json, &MARKUP_TYPE, &markup);
    const JsonItems lines = one_or_many(markup);
    Text text = {0};
    ARRAY_EACH (const Json, line, &lines) {
        text_format(&text, "%s%s", line == lines.items ? "" : "\n", line->text);
    }
    return json_string(text_keep(reader->arena, &text));
}

static void require_templates(const JsonReader *reader, const Json *json) {
    for (const char *const *name = REQUIRED_TEMPLATES; *name; name++) {
        require_template(reader, json, *name);
    }
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        require_template(reader, json, step_kind_name(kind));
    }
    for (Method method = 0; method <= METHOD_CHANNEL_CLOSE; method++) {
        if (method != METHOD_BASIC_CANCEL_OK) {
            require_template(reader, json, method_name(method));
        }
    }
}

static void read_templates(const JsonReader *reader, const Json *json, void *out) {
    JsonArray templates = {0};
    ARRAY_EACH (const Json, member, &json->children) {
        json_add(&templates, member->key, joined_lines(reader, member));
    }
    *(const Json **)out = json_keep(reader->arena, json_end_object(reader->arena, &templates));
}

static void read_escapes(const JsonReader *reader, const Json *json, void *out) {
    ARRAY_EACH (const Json, member, &json->children) {
        if (!*member->key || member->kind != JSON_STRING) {
            problem_error(reader->problems, member, "an escape replaces some text by a string");
        }
    }
    *(const Json **)out = json;
}

/* The build has put the client's data into the program, so only its name is read here. */
static void read_client(const JsonReader *reader, const Json *json, void *out) {
    const ClientProfile *client = client_profile_named(reader->arena, json_get_text(json, "name"));
    if (!client) {
        problem_error(reader->problems, json, "acklab was built without this client");
    }
    *(const ClientProfile **)out = client;
}

static const JsonType BUILT_CLIENT_TYPE = {TYPE_MAP, .item = &ANY_TYPE, .read = read_client};
static const JsonType TEMPLATES_TYPE = {TYPE_MAP, .item = &MARKUP_TYPE, .read = read_templates};
static const JsonType ESCAPES_TYPE = {TYPE_MAP, .item = &STRING_TYPE, .read = read_escapes};

static const JsonField PROGRAM_FIELDS[] = {
    {"main", STRING_AT(ProgramRecipe, main_file), "The file with the handler.", .required = true},
    {"shared_file", STRING_AT(ProgramRecipe, shared_file),
     "A file of the library that it extends."},
    {"install", STRING_AT(ProgramRecipe, install), "Fetches the libraries.", .required = true},
    {"build", STRING_AT(ProgramRecipe, build), "Compiles the program."},
    {"command", STRING_AT(ProgramRecipe, command), "Starts the program.", .required = true},
    {"runs_one_handler", BOOL_AT(ProgramRecipe, runs_one_handler), "It has no concurrency."},
    {0},
};

static const JsonType PROGRAM_TYPE = {OBJECT_OF(ProgramRecipe, "a program"),
                                      .fields = PROGRAM_FIELDS};

static const JsonField LANGUAGE_FIELDS[] = {
    {"name", VALUE_AT(Language, name, &LABEL_TYPE), "The language.", .required = true},
    {"library", VALUE_AT(Language, library, &LABEL_TYPE), "The client.", .required = true},
    {"line_comment", STRING_AT(Language, comment), "What begins a comment."},
    {"extends", STRING_AT(Language, extends), "The library whose templates a framework shares."},
    {"client", VALUE_AT(Language, client, &BUILT_CLIENT_TYPE), "How it behaves.", .required = true},
    {"order", COUNT_AT(Language, order, 0, UINT32_MAX), "Its place among the others."},
    {"escapes", VALUE_AT(Language, escapes, &ESCAPES_TYPE),
     "What else is escaped in a string, and how."},
    {"longest_string_bytes", COUNT_AT(Language, longest_string_bytes, 1, UINT32_MAX),
     "A longer string is written in parts, by the template \"long_string\"."},
    {"reserved", VALUE_AT(Language, reserved_lines, &MARKUP_TYPE),
     "Keywords and built-ins, with spaces between."},
    {"refuses_dead_code", BOOL_AT(Language, refuses_dead_code),
     "A statement that cannot be reached does not compile."},
    {"program", VALUE_AT(Language, program, &PROGRAM_TYPE),
     "How to run the program whose templates are in the folder programs/ID."},
    {"templates", VALUE_AT(Language, templates, &TEMPLATES_TYPE), "By name.", .required = true},
    {0},
};

static void finish_language(const JsonReader *reader, const Json *json, void *out) {
    const Language *language = out;
    if (!language->extends) {
        require_templates(reader, json_member_or_self(json, "templates"));
    }
    if (!language->extends && !language->comment) {
        problem_error(reader->problems, json, "a library needs \"line_comment\"");
    }
}

static const JsonType LANGUAGE_TYPE = {OBJECT_OF(Language, "a language"), .fields = LANGUAGE_FIELDS,
                                       .finish = finish_language};

/* Skips one character, or a whole string literal if one starts here. */
static const char *skip_token(const char *code) {
    if (*code++ != '"') {
        return code;
    }
    while (*code && *code != '"') {
        code += code[0] == '\\' && code[1] ? 2 : 1;
    }
    return *code ? code + 1 : code;
}

const char *language_find_comment(const Language *language, const char *line) {
    while (*line && !starts_with(line, language->comment)) {
        line = skip_token(line);
    }
    return line;
}

/* Reserves the names that a template's code uses. A name after a dot cannot clash with a
 * function. */
static void reserve_names_in(Arena *arena, NameIndex *words, const Language *language,
                             const char *code) {
    while (*code) {
        const bool member = *code == '.';
        int length = member;
        while (isalnum((unsigned char)code[length]) || code[length] == '_') {
            length++;
        }
        if (starts_with(code, "<<") && strstr(code, ">>")) {
            code = strstr(code, ">>");
        } else if (starts_with(code, language->comment)) {
            code += strcspn(code, "\n");
        } else if (length > 0 && !member) {
            name_index_add(words, (NameEntry){.name = arena_format(arena, "%.*s", length, code)});
            code += length;
        } else {
            code = member ? code + length : skip_token(code);
        }
    }
}

static const NameIndex *reserved_words(Arena *arena, const Language *language) {
    NameIndex words = {0};
    const JsonItems lines = one_or_many(language->reserved_lines);
    ARRAY_EACH (const Json, line, &lines) {
        reserve_names_in(arena, &words, language, line->text);
    }
    ARRAY_EACH (const Json, template, &language->templates->children) {
        reserve_names_in(arena, &words, language, template->text);
    }
    return name_index_keep(arena, &words);
}

const Language *language_with_templates(Arena *arena, const Language *language, const Json *more) {
    Language *copy = arena_copy(arena, language, sizeof *language);
    Json templates = *language->templates;
    ARRAY_EACH (const Json, template, &more->children) {
        templates = json_with(arena, &templates, *template);
    }
    copy->templates = json_keep(arena, templates);
    copy->reserved = reserved_words(arena, copy);
    return copy;
}

bool language_reserves(const Language *language, const char *word) {
    return name_index_find(language->reserved, NAME_KIND_ANYTHING, word) != NULL;
}

static int by_order(const void *a, const void *b) {
    const Language *first = a;
    const Language *second = b;
    return first->order == second->order ? strcmp(first->id, second->id)
                                         : (first->order < second->order ? -1 : 1);
}

/* A framework writes its language as its library does, except for its own templates. Returns false
 * if the library is missing. */
static bool inherit(Languages *languages, Language *framework) {
    const Language *library = language_find(languages, framework->extends);
    if (!library || strcmp(library->id, framework->extends) != 0) {
        return false;
    }
    Json templates = *library->templates;
    JSON_EACH (template, framework->templates) {
        templates = json_with(&languages->arena, &templates, *template);
    }
    framework->templates = json_keep(&languages->arena, templates);
    framework->comment = library->comment;
    framework->escapes = library->escapes;
    framework->longest_string_bytes = library->longest_string_bytes;
    framework->refuses_dead_code = library->refuses_dead_code;
    framework->reserved_lines = library->reserved_lines;
    return true;
}

static void add_language(Languages *languages, Language language) {
    language.reserved = reserved_words(&languages->arena, &language);
    array_push(&languages->list, language);
}

void languages_load(Languages *languages, const char *folder, Problems *problems) {
    *languages = (Languages){0};
    const JsonReader reader = {&languages->arena, problems, NULL};
    Paths paths;
    Problems failure = {0};
    if (!folder_list(reader.arena, folder, &paths, &failure)) {
        problem_in_file(problems, folder, "%s", problems_first(&failure));
    }
    problems_free(&failure);
    ARRAY(Language) frameworks = {0};
    ARRAY_EACH (const char *const, path, &paths) {
        const Json *json = is_lesson_path(*path) ? json_load(&reader, *path) : NULL;
        Language language = {.id = file_id(reader.arena, *path),
                             .longest_string_bytes = UINT32_MAX};
        if (!json || !json_read(&reader, json, &LANGUAGE_TYPE, &language)) {
            continue;
        }
        if (language.extends) {
            array_push(&frameworks, language);
        } else {
            add_language(languages, language);
        }
    }
    ARRAY_EACH (Language, framework, &frameworks) {
        if (inherit(languages, framework)) {
            add_language(languages, *framework);
        } else {
            problem_in_file(problems, folder, "%s extends \"%s\", which is missing", framework->id,
                            framework->extends);
        }
    }
    array_free(&frameworks);
    array_sort(&languages->list, by_order);
}

void languages_free(Languages *languages) {
    array_free(&languages->list);
    arena_free(&languages->arena);
}

const Language *language_find(const Languages *languages, const char *id) {
    ARRAY_EACH (const Language, language, &languages->list) {
        if (id && (strcmp(language->id, id) == 0 || strcmp(language->client->name, id) == 0)) {
            return language;
        }
    }
    return languages->list.count ? languages->list.items : NULL;
}

const Language *language_of_consumer(const Languages *languages, const Language *chosen,
                                     const ConsumerSpec *consumer) {
    const ClientProfile *client = consumer->client.profile;
    return client            ? language_find(languages, client->name)
           : chosen->extends ? language_find(languages, chosen->extends)
                             : chosen;
}
