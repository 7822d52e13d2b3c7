/* What the fuzz targets share. They go through the commands, so that what loads is also run. */
#pragma once

#include "cli/commands/commands.h"
#include "scenario/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

/* Empties this process's own folder, which is also its data folder, and writes a file there.
 * Returns the path, which is valid until the next call. */
const char *fuzz_file(const char *name, const void *data, size_t size_bytes);

/* Runs `acklab` with these arguments, in this process. */
#define fuzz_command(...) fuzz_run((const char *[]){__VA_ARGS__, NULL})
ExitStatus fuzz_run(const char *const *arguments);

/* Runs the first few thousand events, and returns whether those were all. A run may rightly take
 * many seconds, which a fuzzer cannot spare. */
bool fuzz_is_short(const Scenario *scenario);
