#include "scenario/names.h"

#include <string.h>

#include "base/random.h"

static const char *const NOUNS[NAMED_KIND_COUNT] = {
    "thing",    "queue",  "exchange", "policy", "publisher",
    "consumer", "effect", "message",  "label",  "vhost",
};

const Named *names_find(const Names *names, NamedKind kind, const char *name) {
    Probe probe = {.hash = hash_string(kind, name)};
    while (lookup_next(&names->lookup, &probe)) {
        const Named *named = &names->list.items[probe.position];
        if (named->kind == kind && strcmp(named->name, name) == 0) {
            return named;
        }
    }
    return NULL;
}

bool names_add(Names *names, Named named) {
    if (names_find(names, named.kind, named.name)) {
        return false;
    }
    lookup_add(&names->lookup, hash_string(named.kind, named.name), names->list.count);
    array_push(&names->list, named);
    return true;
}

void names_declare(const Reader *reader, Names *names, Named named, const Json *at) {
    if (named.name && !names_add(names, named)) {
        problem_error(reader->problems, json_place(at, "name"),
                      "another %s is already named \"%s\"; give each a name of its own",
                      NOUNS[named.kind], named.name);
    }
}

void names_offer(const Names *names, NamedKind kind, Suggestion *suggestion) {
    ARRAY_EACH (const Named, named, &names->list) {
        if (named->kind == kind) {
            suggestion_offer(suggestion, named->name);
        }
    }
}

const Named *names_require(const Reader *reader, const Names *names, NamedKind kind,
                           const char *name, const Json *at) {
    const Named *named = names_find(names, kind, name);
    if (!named) {
        Suggestion suggestion = {.typed = name};
        if (problems_have_room(reader->problems, SEVERITY_ERROR)) {
            names_offer(names, kind, &suggestion);
        }
        problem_error(reader->problems, at, "no %s is named \"%s\"%s", NOUNS[kind], name,
                      suggestion.offered ? suggestion_hint(&suggestion).text
                                         : "; the scenario has none");
    }
    return named;
}

const Names *names_keep(Arena *arena, Names *names) {
    Names *kept = arena_copy(arena, names, sizeof *names);
    kept->list.items = arena_copy(arena, names->list.items, names->list.count * sizeof(Named));
    kept->lookup.cells.items = arena_copy(arena, names->lookup.cells.items,
                                          names->lookup.cells.count * sizeof(LookupCell));
    names_free(names);
    return kept;
}

void names_free(Names *names) {
    array_free(&names->list);
    lookup_free(&names->lookup);
}
