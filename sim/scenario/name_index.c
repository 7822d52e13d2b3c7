#include "scenario/name_index.h"

#include <string.h>

#include "base/random.h"

static const char *const NOUNS[NAME_KIND_COUNT] = {
    "thing",    "queue",  "exchange", "policy", "publisher",
    "consumer", "effect", "message",  "label",  "vhost",
};

const NameEntry *name_index_find(const NameIndex *names, NameKind kind, const char *name) {
    HashProbe probe = {.hash = hash_string(kind, name)};
    while (hash_index_next(&names->lookup, &probe)) {
        const NameEntry *named = &names->list.items[probe.position];
        if (named->kind == kind && strcmp(named->name, name) == 0) {
            return named;
        }
    }
    return NULL;
}

bool name_index_add(NameIndex *names, NameEntry named) {
    if (name_index_find(names, named.kind, named.name)) {
        return false;
    }
    hash_index_add(&names->lookup, hash_string(named.kind, named.name), names->list.count);
    array_push(&names->list, named);
    return true;
}

void name_index_declare(const JsonReader *reader, NameIndex *names, NameEntry named,
                        const Json *at) {
    if (named.name && !name_index_add(names, named)) {
        problem_error(reader->problems, json_member_or_self(at, "name"),
                      "another %s is already named \"%s\"; give each a name of its own",
                      NOUNS[named.kind], named.name);
    }
}

void name_index_offer(const NameIndex *names, NameKind kind, Suggestion *suggestion) {
    ARRAY_EACH (const NameEntry, named, &names->list) {
        if (named->kind == kind) {
            suggestion_offer(suggestion, named->name);
        }
    }
}

const NameEntry *name_index_require(const JsonReader *reader, const NameIndex *names, NameKind kind,
                                    const char *name, const Json *at) {
    const NameEntry *named = name_index_find(names, kind, name);
    if (!named) {
        Suggestion suggestion = {.typed = name};
        if (problems_have_room(reader->problems, SEVERITY_ERROR)) {
            name_index_offer(names, kind, &suggestion);
        }
        problem_error(reader->problems, at, "no %s is named \"%s\"%s", NOUNS[kind], name,
                      suggestion.offered ? suggestion_hint(&suggestion).text
                                         : "; the scenario has none");
    }
    return named;
}

const NameIndex *name_index_keep(Arena *arena, NameIndex *names) {
    NameIndex *kept = arena_copy(arena, names, sizeof *names);
    kept->list.items = arena_copy(arena, names->list.items, names->list.count * sizeof(NameEntry));
    kept->lookup.cells.items = arena_copy(arena, names->lookup.cells.items,
                                          names->lookup.cells.count * sizeof(HashIndexCell));
    name_index_free(names);
    return kept;
}

void name_index_free(NameIndex *names) {
    array_free(&names->list);
    hash_index_free(&names->lookup);
}
