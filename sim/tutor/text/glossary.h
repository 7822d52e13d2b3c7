/* The glossary, the cheat sheet and the known misconceptions, from assets/reference.json. */
#pragma once

#include "scenario/clients/client_profile.h"
#include "tutor/text/prose.h"

typedef struct GlossaryTerm {
    const char *name;
    SLICE(const char *) forms; /* other ways that prose writes it */
    Markup meaning;
    const char *lesson; /* the id of the lesson that teaches it, or NULL */
} GlossaryTerm;

/* A row of the cheat sheet. */
typedef struct {
    Markup symptom;
    Markup cause;
    Markup fix;
    ClientFix client_fix; /* the same, in the words of the learner's client */
    const char *lesson;
} CheatSheetRow;

typedef struct {
    const char *belief; /* as an option's `misconception` words it */
    const char
        *shown; /* plainer words for it, or NULL; saved progress keeps `belief` as its name */
    const char *truth;
} Misconception;

/* It owns everything that it points to. Read its markup with reference_prose. */
typedef struct {
    SLICE(GlossaryTerm) glossary; /* in alphabetical order */
    SLICE(CheatSheetRow) cheat_sheet;
    SLICE(Misconception) misconceptions;
    Arena arena;
} Reference;

/* `path` is assets/reference.json. After an error it is empty. The caller owns `reference`. */
void reference_load(Reference *reference, const char *path, Problems *problems);
void reference_free(Reference *reference);

/* The heading of each fact about a client; NULL for SITUATION_NONE. */
extern const char *const SITUATION_TITLES[SITUATION_COUNT];

void reference_prose(Markup markup, Prose *out);

/* Makes the first use of each term a phrase of its own, with `term` set. Blocks of code stay. */
void reference_mark_terms(const Reference *reference, Prose *prose);

/* By its name or another form, in capitals or not; NULL if there is none. */
const GlossaryTerm *reference_find_term(const Reference *reference, const char *name);

/* NULL if the belief is not a known one. */
const char *reference_truth(const Reference *reference, const char *belief);

/* The belief in the words that a learner reads. */
const char *reference_belief_text(const Reference *reference, const char *belief);
