/* Generates a complete program around the code of client_code.h. The templates of its files are in
 * assets/clients/programs/ID, and each is named after its file, with ".in" at the end. */
#pragma once

#include "tutor/codegen/client_code.h"

typedef struct {
    const char *name;
    const char *text;
} SourceFile;

typedef struct {
    SLICE(SourceFile) files;
    SLICE(const char *) left_out; /* the consumer's keys that the program does not follow */
} ClientProgram;

/* `folder` is the one that the language came from. The result is in the arena. */
bool program_generate(Arena *arena, const char *folder, const Language *language,
                      const ConsumerInstance *instance, ClientProgram *out, Problems *problems);
