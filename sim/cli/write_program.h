/* Writes the files of a complete program, for `acklab code` and `acklab lab`. A function that fails
 * has printed the reason. */
#pragma once

#include "cli/commands/commands.h"
#include "tutor/codegen/client_program.h"

/* The caller owns `languages`. */
void load_languages(const CliOptions *options, Languages *languages);

/* Returns the language of the consumer's `client`, or of --language, or else the one that the user
 * reads the lessons in. */
const Language *choose_program_language(const CliOptions *options, const Languages *languages,
                                        const ConsumerSpec *consumer);

bool generate_program(const CliOptions *options, const Language *language,
                      const ConsumerInstance *instance, ClientProgram *out);

/* Creates each of the files that the folder does not have yet. It never changes a file. */
bool write_missing_files(Arena *arena, const char *folder, const ClientProgram *program);
