/* An index of everything in a scenario that has a name. */
#pragma once

#include "base/containers/hash_index.h"
#include "base/text/did_you_mean.h"
#include "json/parse.h"

typedef enum {
    NAME_KIND_ANYTHING, /* in a set of plain strings */
    NAME_KIND_QUEUE,
    NAME_KIND_EXCHANGE,
    NAME_KIND_POLICY,
    NAME_KIND_PUBLISHER,
    NAME_KIND_CONSUMER, /* a consumer, or one of its instances */
    NAME_KIND_EFFECT,
    NAME_KIND_MESSAGE, /* an id that the file gives a message */
    NAME_KIND_LABEL,
    NAME_KIND_VHOST,
    NAME_KIND_COUNT,
} NameKind;

typedef struct {
    NameKind kind;
    const char *name;
    uint32_t first; /* its id */
    uint32_t count; /* above 1 for all the instances of a consumer */
} NameEntry;

/* A zeroed index is empty. It owns its arrays until name_index_keep, and borrows the names. */
typedef struct NameIndex {
    ARRAY(NameEntry) list;
    HashIndex lookup;
} NameIndex;

/* Returns NULL if the name is unknown. The entry is valid until the next one is added. */
const NameEntry *name_index_find(const NameIndex *names, NameKind kind, const char *name);

/* Returns false, and changes nothing, if the name is taken. */
bool name_index_add(NameIndex *names, NameEntry named);

/* Like name_index_add, but reports a duplicate name at `at`. It ignores a NULL name. */
void name_index_declare(const JsonReader *reader, NameIndex *names, NameEntry named,
                        const Json *at);

/* Like name_index_find, but reports an unknown name, and suggests a similar one. */
const NameEntry *name_index_require(const JsonReader *reader, const NameIndex *names, NameKind kind,
                                    const char *name, const Json *at);

void name_index_offer(const NameIndex *names, NameKind kind, Suggestion *suggestion);

/* Moves the index into the arena; nothing more can be added to that copy. */
const NameIndex *name_index_keep(Arena *arena, NameIndex *names);
void name_index_free(NameIndex *names);
