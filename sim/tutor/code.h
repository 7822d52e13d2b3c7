/* A consumer as real client code, made from one template file a language. */
#pragma once

#include "scenario/scenario.h"
#include "json/problem.h"

typedef enum {
    /* One for each StepKind comes first. */
    TEMPLATE_ACK_MULTIPLE = STEP_KIND_COUNT,
    TEMPLATE_EFFECT_ONCE,
    TEMPLATE_INCREMENT,
    TEMPLATE_IF_ELSE,
    TEMPLATE_NOTHING,
    TEMPLATE_HANDLER,
    TEMPLATE_TRY,
    TEMPLATE_SWALLOW,
    TEMPLATE_QOS,
    TEMPLATE_QOS_IN_FULL,
    TEMPLATE_CONSUME,
    /* Parts of an expression. */
    TEMPLATE_TRUE,
    TEMPLATE_FALSE,
    TEMPLATE_NOT,
    TEMPLATE_AND,
    TEMPLATE_LABEL,
    TEMPLATE_REDELIVERED,
    TEMPLATE_RECORDED,
    TEMPLATE_CLAIM,
    TEMPLATE_CHANCE,
    TEMPLATE_DEATHS,
    TEMPLATE_HEADER,
    TEMPLATE_COUNT,
} Template;

typedef struct {
    const char *id;      /* its file's name without ".json": "python" */
    const char *name;    /* "Python" */
    const char *library; /* "pika" */
    const char *comment; /* what begins a comment: "#" */
    uint32_t order;
    const char *escaped;    /* characters that take a backslash in a string, beyond JSON's */
    const char *reserved;   /* keywords that an effect might be named, with spaces between */
    bool refuses_dead_code; /* a statement that cannot be reached does not compile */
    const Json *templates[TEMPLATE_COUNT]; /* each a line, or a list of lines */
} Language;

/* It owns everything that it points to. */
typedef struct {
    ARRAY(Language) list; /* in the order to offer them */
    Arena arena;
} Languages;

/* Loads the folder's templates, which is assets/clients. One with an error is reported and left
 * out. The caller owns `languages`. */
void languages_load(Languages *languages, const char *folder, Problems *problems);
void languages_free(Languages *languages);

/* The one with that id, or else the first; NULL if there are none. */
const Language *language_find(const Languages *languages, const char *id);

typedef struct {
    const char *text; /* indented with spaces */
    const Step *step; /* the step that it is part of, or NULL */
} CodeLine;

/* A zeroed Code is empty and ready for use, again and again. It owns its text. */
typedef struct {
    ARRAY(CodeLine) lines;
    Arena arena;
} Code;

/* Replaces what `code` held. */
void code_render(Code *code, const Language *language, const ConsumerSpec *consumer);
void code_free(Code *code);
