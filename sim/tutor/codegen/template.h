/* Fills in a language's templates. A template is text with tags:
 *
 *     <<name>>                             the slot with that name, or else that template
 *     <<if name>> ... <<else>> ... <<end>>  tests a slot; <<if a|b>> holds if either is set
 *
 * What is inserted keeps the indentation of its line. A line that tags leave blank is dropped. The
 * text of a slot is never searched for tags. */
#pragma once

#include "tutor/codegen/client_code.h"

typedef SLICE(CodeLine) CodeBlock;

/* A slot is set if it has text and is not false. A list of slots ends with {0}. */
typedef struct {
    const char *name;
    const char *text;
    CodeBlock block; /* in place of text, for a tag that has a line to itself */
    bool is_false;
} TemplateSlot;

/* All the text and blocks that are made with it belong to `arena`. */
typedef struct {
    const Language *language;
    Arena *arena;
    const TemplateSlot *shared; /* slots that every template sees; or NULL */
    bool in_program;            /* as the slot of that name */
} TemplateRenderer;

/* Appends the template's lines, and marks them as part of `step`. `step` and `slots` may be
 * NULL. */
void template_add(const TemplateRenderer *renderer, CodeLines *out, const char *name,
                  const Step *step, const TemplateSlot *slots);

/* These fill a template of one line, such as an expression. The second takes a single slot. */
const char *template_text(const TemplateRenderer *renderer, const char *name,
                          const TemplateSlot *slots);
#define template_with(renderer, name, slot, value)                                                 \
    template_text(renderer, name, (TemplateSlot[]){{slot, .text = (value)}, {0}})

/* Returns a slot whose text is the language's true or false. */
TemplateSlot slot_flag(const TemplateRenderer *renderer, const char *name, bool value);

/* Appends a line that is a comment. Any name in it must be written by literal_string. */
void comment_add(const TemplateRenderer *renderer, CodeLines *out, const char *format, ...)
    PRINTF_LIKE(3);

/* Moves the lines into the arena, and leaves `lines` empty. */
CodeBlock block_keep(const TemplateRenderer *renderer, CodeLines *lines);
