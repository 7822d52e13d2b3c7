/* A lesson's text, as styled spans in blocks, for the window and the terminal to lay out. */
#pragma once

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

/* The spaces between words are inside the spans: a line may break only at one of them. */
typedef struct {
    SpanStyle style;
    const char *text;
    const struct GlossaryTerm
        *term; /* of the glossary, once reference_mark_terms has found it; or NULL */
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
} MetricFormatter;

/* Replaces what `prose` held. */
void prose_read(Prose *prose, Markup markup, MetricFormatter quoter);

/* Appends it without styles, one block or line of code to a line, with no final newline. */
void prose_plain(const Prose *prose, Text *out);

void prose_free(Prose *prose);
