/* Generates real client code that does what a consumer of the model does. */
#pragma once

#include "scenario/scenario.h"
#include "tutor/codegen/language.h"

typedef struct {
    const char *text; /* indented with spaces */
    const Step *step; /* the step that it is part of, or NULL */
} CodeLine;

typedef ARRAY(CodeLine) CodeLines;

/* A zeroed ClientCode is empty and ready for use. It owns its text, and can be used again. */
typedef struct {
    CodeLines lines;
    Arena arena;
} ClientCode;

/* Replaces what `code` held. */
void code_render(ClientCode *code, const Language *language, const ConsumerInstance *instance);
void code_free(ClientCode *code);
