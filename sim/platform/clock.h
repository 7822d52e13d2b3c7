/* The real date and time. Simulated time is in base/sim_time.h. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Both count from the start of 1970, in UTC. */
time_t clock_now(void);
int64_t clock_now_ns(void);

typedef struct {
    char text[32];
} DateText;

/* "2027-01-31T09:30:00Z". Such dates sort as text. */
DateText clock_format_utc(time_t time);

/* "2027-01-31 10:30", in the user's time zone. */
DateText clock_format_local(time_t time);
