/* A lesson's text, as styled spans in blocks, for the window and the terminal to lay out. */
#pragma once

#include "tutor/lesson/stage_target.h"
#include "json/field_tables.h"

/* Text as its author wrote it: a string, or a list of lines. NULL is empty. */
typedef const Json *Markup;

extern const JsonType MARKUP_TYPE;

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_CODE,
    STYLE_METRIC, /* a number measured in the run */
} SpanStyle;

typedef enum {
    LINK_PART, /* [the queue](queues.orders) */
    LINK_STEP, /* [step 4](step:4) */
    LINK_WEB,  /* [a guide](https://example.com) */
} ProseLinkKind;

/* Spans that belong to one link point at the same one of these. */
typedef struct {
    ProseLinkKind kind;
    const char *target; /* as it is written; for LINK_WEB it begins with http:// or https:// */
    uint32_t step;      /* of LINK_STEP: an index into the story's steps, from 0 */
    PagePart part;      /* of LINK_PART */
} ProseLink;

/* The spaces between words are inside the spans: a line may break only at one of them. */
typedef struct {
    SpanStyle style;
    const char *text;
    const struct GlossaryTerm
        *term;             /* of the glossary, once reference_mark_terms has found it; or NULL */
    const ProseLink *link; /* or NULL */
} ProseSpan;

typedef enum {
    BLOCK_PARAGRAPH,
    BLOCK_BULLET, /* one item of a list, without its bullet */
    BLOCK_CODE,   /* each phrase is one line, and may be empty */
} BlockKind;

typedef struct {
    BlockKind kind;
    SLICE(ProseSpan) phrases;
} ProseBlock;

/* A zeroed Prose is empty and ready for use, again and again. It owns all of its text. */
typedef struct {
    ARRAY(ProseBlock) blocks;
    Arena arena;
} Prose;

/* Supplies the text of `{path}`, which stands in the string `at`. */
typedef struct {
    void (*quote)(const void *context, const char *path, const Json *at, Text *out);
    const void *context;
    /* Fills in the `part` of a link, and returns whether a link to a part or a step has a target.
     * One that has none becomes ordinary text, as all do if this is NULL. */
    bool (*resolve)(const void *context, const Json *at, ProseLink *link);
} MetricFormatter;

/* Replaces what `prose` held. */
void prose_read(Prose *prose, Markup markup, MetricFormatter quoter);

/* Appends it without styles, one block or line of code to a line, with no final newline. The
 * address of a web link follows its words. */
void prose_plain(const Prose *prose, Text *out);

/* The two together, in the arena. */
const char *markup_plain(Arena *arena, Markup markup, MetricFormatter quoter);

/* Whether it has a `{path}`. */
bool markup_has_quote(Markup markup);

void prose_free(Prose *prose);
