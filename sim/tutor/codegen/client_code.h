/* A consumer as real client code, which does what the model does. */
#pragma once

#include "scenario/scenario.h"
#include "tutor/codegen/language.h"

typedef struct {
    const char *text; /* indented with spaces */
    const Step *step; /* the step that it is part of, or NULL */
} CodeLine;

typedef ARRAY(CodeLine) CodeLines;

/* A zeroed Code is empty and ready for use, again and again. It owns its text. */
typedef struct {
    CodeLines lines;
    Arena arena;
} ClientCode;

/* Replaces what `code` held. */
void code_render(ClientCode *code, const Language *language, const ConsumerInstance *instance);
void code_free(ClientCode *code);
