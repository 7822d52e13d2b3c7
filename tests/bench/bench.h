/* What the benchmarks share. They run from the top of the source tree. Whatever cannot be measured
 * ends the program with a message, so that no figure comes from a run that failed. */
#pragma once

#include <sys/types.h>

#include "base/text/text.h"
#include "window/app/open.h"

#define FRAME_S (1.0 / 60)

#define ACKLAB (BUILD_DIR "/acklab")

/* Where files are made. `./dev bench` empties it first, and keeps the learner's progress there. */
#define BENCH_FOLDER BUILD_DIR "/bench-files"

void bench_heading(const char *heading);

/* One line of the table. `goal` is as it should be read, "at most 16", or "". */
void bench_figure(const char *what, double value, const char *unit, const char *goal);

_Noreturn void bench_fail(const char *format, ...) PRINTF_LIKE(1);

/* A window that keeps no progress. The caller owns it. */
App *bench_app(void);

/* This process's CPU time, and the time on the wall. */
double bench_cpu_ms(void);
double bench_wall_ms(void);

typedef struct {
    double cpu_ms; /* user and system */
    double wall_ms;
    double peak_bytes; /* resident */
} ResourceUsage;

/* Runs a program three times, and returns the least of each figure. It must exit with 0. `input` is
 * a file for it to read, or NULL; its output is dropped. */
ResourceUsage bench_command(const char *const *arguments, const char *input);
#define BENCH_COMMAND(...) bench_command((const char *const[]){__VA_ARGS__, NULL}, NULL)

/* The same, once. */
ResourceUsage bench_command_once(const char *const *arguments, const char *input);

/* Starts it in the same way, and does not wait for it. */
pid_t bench_spawn(const char *const *arguments, const char *input);

/* Writes the text to BENCH_FOLDER, with " for ', and empties it. The path is valid until the next
 * call. */
const char *bench_file(const char *name, Text *text);
