/* Everything in a scenario that has a name, indexed by it. */
#pragma once

#include "base/lookup.h"
#include "base/suggest.h"
#include "json/parse.h"

typedef enum {
    NAMED_ANYTHING, /* in a set of plain strings */
    NAMED_QUEUE,
    NAMED_EXCHANGE,
    NAMED_POLICY,
    NAMED_PUBLISHER,
    NAMED_CONSUMER, /* a consumer, or one of its instances */
    NAMED_EFFECT,
    NAMED_MESSAGE, /* an id that the file gives a message */
    NAMED_LABEL,
    NAMED_VHOST,
    NAMED_KIND_COUNT,
} NamedKind;

typedef struct {
    NamedKind kind;
    const char *name;
    uint32_t first; /* its id */
    uint32_t count; /* above 1 for all the instances of a consumer */
} Named;

/* A zeroed one is empty. It owns its arrays until names_keep, and borrows the names. */
typedef struct Names {
    ARRAY(Named) list;
    Lookup lookup;
} Names;

/* Valid until the next is added. NULL if there is none. */
const Named *names_find(const Names *names, NamedKind kind, const char *name);

/* Returns false, and changes nothing, if the name is taken. */
bool names_add(Names *names, Named named);

/* The same, but a name that is taken is an error at `at`. A NULL name is passed over. */
void names_declare(const Reader *reader, Names *names, Named named, const Json *at);

/* As names_find, but reports a name that is not there, with the nearest that is. */
const Named *names_require(const Reader *reader, const Names *names, NamedKind kind,
                           const char *name, const Json *at);

void names_offer(const Names *names, NamedKind kind, Suggestion *suggestion);

/* Moves the index into the arena; nothing more can be added to that copy. */
const Names *names_keep(Arena *arena, Names *names);
void names_free(Names *names);
