/* Loads the languages for client code. Each one is fully described by a file in assets/clients. */
#pragma once

#include "scenario/name_index.h"
#include "scenario/scenario.h"
#include "json/located_problems.h"

/* How a complete program is built and run. The commands are for a shell, in its folder. */
typedef struct {
    const char *main_file;   /* NULL if the language has no program */
    const char *shared_file; /* of a framework: the file that it takes from its library */
    const char *install;     /* fetches the libraries. acklab only shows it */
    const char *build;       /* may be NULL */
    const char *command;
    bool runs_one_handler; /* so it ignores `concurrency` */
} ProgramRecipe;

typedef struct {
    const char *id;      /* its file's name without ".json": "python" */
    const char *name;    /* "Python" */
    const char *library; /* "pika" */
    const char *comment; /* what begins a comment: "#" */
    const char *extends; /* of a framework: the id of the library whose templates it shares */
    const ClientProfile *client; /* with its default settings */
    uint32_t order;
    const Json *escapes;           /* maps a text to its escape in a string; may be NULL */
    uint32_t longest_string_bytes; /* a longer string is written in parts */
    bool refuses_dead_code;        /* a statement that cannot be reached does not compile */
    const Json *reserved_lines;    /* keywords and built-ins, as the file gives them; or NULL */
    const NameIndex *reserved;     /* those, and the names that the templates use */
    const Json *templates;         /* by name; each is one string */
    ProgramRecipe program;
} Language;

/* It owns everything that it points to. */
typedef struct {
    ARRAY(Language) list; /* in the order to offer them */
    Arena arena;
} Languages;

/* Loads the folder's languages. One with an error is reported and left out. The caller owns
 * `languages`. */
void languages_load(Languages *languages, const char *folder, Problems *problems);
void languages_free(Languages *languages);

/* Returns the language of the consumer's `client`. For a consumer with none, returns `chosen`; or
 * the library of the same language, if `chosen` is a framework. */
const Language *language_of_consumer(const Languages *languages, const Language *chosen,
                                     const ConsumerSpec *consumer);

/* Returns the language with this id or this client's name, or else the first one. Returns NULL if
 * there are none. */
const Language *language_find(const Languages *languages, const char *id);

/* Returns a copy that also has the templates of this object, and reserves their names. It is in the
 * arena. */
const Language *language_with_templates(Arena *arena, const Language *language, const Json *more);

bool language_reserves(const Language *language, const char *word);

/* Returns the start of the comment in a line of code, or the end of the line if it has none. */
const char *language_find_comment(const Language *language, const char *line);
