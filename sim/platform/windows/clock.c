#include "platform/clock.h"

#include <windows.h>

/* Windows counts steps of 100 ns from the start of 1601. */
#define STEPS_BEFORE_1970 INT64_C(116444736000000000)

int64_t clock_now_ns(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    const int64_t steps = (int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (steps - STEPS_BEFORE_1970) * 100;
}
