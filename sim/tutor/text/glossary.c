#include "tutor/text/glossary.h"

#include <ctype.h>
#include <string.h>

#include "tutor/lesson/field_types.h"

static const JsonField TERM_FIELDS[] = {
    {"term", VALUE_AT(GlossaryTerm, name, &LABEL_TYPE), "As the glossary lists it.",
     .required = true},
    {"forms", LIST_AT(GlossaryTerm, forms, &LABEL_TYPE), "Other ways that prose writes it."},
    {"meaning", VALUE_AT(GlossaryTerm, meaning, &MARKUP_TYPE), "A sentence or two.",
     .required = true},
    {"lesson", STRING_AT(GlossaryTerm, lesson), "The lesson that teaches it."},
    {0},
};

static const JsonField REMEDY_FIELDS[] = {
    {"symptom", VALUE_AT(CheatSheetRow, symptom, &MARKUP_TYPE), "What you see.", .required = true},
    {"cause", VALUE_AT(CheatSheetRow, cause, &MARKUP_TYPE), "Why.", .required = true},
    {"fix", VALUE_AT(CheatSheetRow, fix, &MARKUP_TYPE), "What to do.", .required = true},
    {"client_fix", VALUE_AT(CheatSheetRow, client_fix, &CLIENT_FIX_TYPE),
     "Which of each client's fixes says the same."},
    {"lesson", STRING_AT(CheatSheetRow, lesson), "The lesson that shows it.", .required = true},
    {0},
};

static const JsonField MISCONCEPTION_FIELDS[] = {
    {"belief", STRING_AT(Misconception, belief), "As lessons word it.", .required = true},
    {"shown", STRING_AT(Misconception, shown), "As a learner reads it."},
    {"truth", STRING_AT(Misconception, truth), "What is so instead.", .required = true},
    {0},
};

static const JsonType TERM_TYPE = {OBJECT_OF(GlossaryTerm, "a term"), .fields = TERM_FIELDS};
static const JsonType REMEDY_TYPE = {OBJECT_OF(CheatSheetRow, "a row"), .fields = REMEDY_FIELDS};
static const JsonType MISCONCEPTION_TYPE = {OBJECT_OF(Misconception, "a misconception"),
                                            .fields = MISCONCEPTION_FIELDS};

static const JsonField REFERENCE_FIELDS[] = {
    {"glossary", LIST_AT(Reference, glossary, &TERM_TYPE), "In alphabetical order."},
    {"cheat_sheet", LIST_AT(Reference, cheat_sheet, &REMEDY_TYPE), "Symptom, cause and fix."},
    {"misconceptions", LIST_AT(Reference, misconceptions, &MISCONCEPTION_TYPE), "Those tracked."},
    {0},
};

static const JsonType REFERENCE_TYPE = {OBJECT_OF(Reference, "the reference"),
                                        .fields = REFERENCE_FIELDS};

const char *const SITUATION_TITLES[SITUATION_COUNT] = {
    [SITUATION_ACK] = "The ack",         [SITUATION_EXCEPTION] = "An exception",
    [SITUATION_LONG_JOB] = "A long job", [SITUATION_LOST_CONNECTION] = "A lost connection",
    [SITUATION_SHUTDOWN] = "A shutdown",
};

void reference_load(Reference *reference, const char *path, Problems *problems) {
    *reference = (Reference){0};
    const JsonReader reader = {&reference->arena, problems, NULL};
    const Json *json = json_load(&reader, path);
    if (!json || !json_read(&reader, json, &REFERENCE_TYPE, reference)) {
        reference_free(reference);
    }
}

void reference_free(Reference *reference) {
    arena_free(&reference->arena);
    *reference = (Reference){0};
}

static void quote_as_written(const void *context, const char *path, const Json *at, Text *out) {
    (void)context;
    (void)at;
    text_format(out, "{%s}", path);
}

void reference_prose(Markup markup, Prose *out) {
    prose_read(out, markup, (MetricFormatter){.quote = quote_as_written});
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '-' ||
           (unsigned char)character >= 0x80;
}

/* The length of the form if `text` begins with it as whole words, and otherwise 0. A form in small
 * letters also matches at the start of a sentence; "Ready" does not match "ready". */
static size_t match(const char *text, const char *form) {
    const size_t length = strlen(form);
    const bool found = (text[0] == form[0] || text[0] == toupper((unsigned char)form[0])) &&
                       strncmp(text + 1, form + 1, length - 1) == 0 && !is_in_word(text[length]);
    return found ? length : 0;
}

typedef struct {
    const GlossaryTerm *term;
    size_t length;
} TermMatch;

static TermMatch longest_match(const Reference *reference, const char *text) {
    TermMatch best = {0};
    ARRAY_EACH (const GlossaryTerm, term, &reference->glossary) {
        for (uint32_t i = 0; i <= term->forms.count; i++) {
            const size_t length = match(text, i ? term->forms.items[i - 1] : term->name);
            best = length > best.length ? (TermMatch){term, length} : best;
        }
    }
    return best;
}

typedef struct {
    const Reference *reference;
    Arena *arena;
    bool *marked; /* by term */
    ARRAY(ProseSpan) phrases;
} TermMarker;

static void add_piece(TermMarker *marker, ProseSpan piece, size_t length) {
    if (length) {
        piece.text = arena_format(marker->arena, "%.*s", (int)length, piece.text);
        array_push(&marker->phrases, piece);
    }
}

/* Code is a term only as a whole. */
static void mark_phrase(TermMarker *marker, const ProseSpan *phrase) {
    if (phrase->link) {
        array_push(&marker->phrases, *phrase);
        return;
    }
    const char *rest = phrase->text;
    for (const char *next = rest; *next && phrase->style != STYLE_METRIC;) {
        const bool begins = next == phrase->text || !is_in_word(next[-1]);
        const TermMatch found = begins ? longest_match(marker->reference, next) : (TermMatch){0};
        const bool fits = found.term && (phrase->style != STYLE_CODE ||
                                         (next == phrase->text && !next[found.length]));
        bool *marked =
            fits ? &marker->marked[found.term - marker->reference->glossary.items] : NULL;
        if (marked && !*marked) {
            *marked = true;
            add_piece(marker, (ProseSpan){phrase->style, .text = rest}, (size_t)(next - rest));
            add_piece(marker, (ProseSpan){phrase->style, next, .term = found.term}, found.length);
            rest = next + found.length;
        }
        next += found.length ? found.length : 1;
    }
    add_piece(marker, (ProseSpan){phrase->style, .text = rest}, strlen(rest));
}

void reference_mark_terms(const Reference *reference, Prose *prose) {
    TermMarker marker = {reference, &prose->arena,
                         .marked = arena_new(&prose->arena, reference->glossary.count + 1)};
    ARRAY_EACH (ProseBlock, block, &prose->blocks) {
        if (block->kind == BLOCK_CODE) {
            continue;
        }
        marker.phrases.count = 0;
        ARRAY_EACH (const ProseSpan, phrase, &block->phrases) {
            mark_phrase(&marker, phrase);
        }
        block->phrases.count = marker.phrases.count;
        block->phrases.items = arena_copy(&prose->arena, marker.phrases.items,
                                          marker.phrases.count * sizeof(ProseSpan));
    }
    array_free(&marker.phrases);
}

static bool same_but_for_case(const char *a, const char *b) {
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++) {
        b++;
    }
    return *a == *b;
}

const GlossaryTerm *reference_find_term(const Reference *reference, const char *name) {
    ARRAY_EACH (const GlossaryTerm, term, &reference->glossary) {
        for (uint32_t i = 0; i <= term->forms.count; i++) {
            if (same_but_for_case(name, i ? term->forms.items[i - 1] : term->name)) {
                return term;
            }
        }
    }
    return NULL;
}

static const Misconception *find_misconception(const Reference *reference, const char *belief) {
    ARRAY_EACH (const Misconception, known, &reference->misconceptions) {
        if (belief && strcmp(known->belief, belief) == 0) {
            return known;
        }
    }
    return NULL;
}

const char *reference_truth(const Reference *reference, const char *belief) {
    const Misconception *known = find_misconception(reference, belief);
    return known ? known->truth : NULL;
}

const char *reference_belief_text(const Reference *reference, const char *belief) {
    const Misconception *known = find_misconception(reference, belief);
    return known && known->shown ? known->shown : belief;
}
