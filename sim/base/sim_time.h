/* Simulated time: whole microseconds, so that a run is the same on every machine. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef int64_t Micros;

#define MILLISECOND ((Micros)1000)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* The longest time that a file may name. Sums of such times are far from overflowing. */
#define LONGEST_TIME (3650 * DAY)

/* Later than everything: a timer that is not set, or a wait with no end. */
#define NEVER INT64_MAX

typedef enum {
    TIME_OK,
    TIME_NO_NUMBER,
    TIME_NO_UNIT,
    TIME_UNKNOWN_UNIT,
    TIME_TOO_FINE, /* not a whole number of microseconds */
    TIME_TOO_LONG, /* above LONGEST_TIME */
} TimeProblem;

/* Reads "1.5s" or "200 ms". The units are us, ms, s, m, h and d. */
TimeProblem time_parse(const char *text, Micros *time_us);

typedef struct {
    char text[32];
} TimeText;

/* Rounds the time for people to read: "200 ms", "5.301 s", "30 min", "5 min 1 s". */
TimeText time_describe(Micros time_us);

/* Writes the exact time, in the form that time_parse reads: "200ms", "30m". */
TimeText time_format_exact(Micros time_us);

/* `now_us + delay_us`, where a delay of NEVER stays NEVER. */
static inline Micros time_after(Micros now_us, Micros delay_us) {
    return delay_us == NEVER ? NEVER : now_us + delay_us;
}
