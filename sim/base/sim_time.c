#include "base/sim_time.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"

typedef struct {
    const char *symbol;
    const char *label;
    Micros length_us;
    Micros described_from_us; /* 65 s reads better than 1.083 min */
} TimeUnit;

static const TimeUnit UNITS[] = {
    {"d", "d", DAY, 2 * DAY},
    {"h", "h", HOUR, 2 * HOUR},
    {"m", "min", MINUTE, 2 * MINUTE},
    {"s", "s", SECOND, SECOND},
    {"ms", "ms", MILLISECOND, MILLISECOND},
    {"us", "µs", 1, 0},
};

static TimeProblem scale(double amount, const TimeUnit *unit, Micros *time_us) {
    const double exact_us = amount * (double)unit->length_us;
    if (exact_us > (double)LONGEST_TIME) {
        return TIME_TOO_LONG;
    }
    *time_us = llround(exact_us);
    const double rounding_us = 1e-6 + exact_us * 1e-15;
    return fabs(exact_us - (double)*time_us) > rounding_us ? TIME_TOO_FINE : TIME_OK;
}

TimeProblem time_parse(const char *text, Micros *time_us) {
    char *rest = NULL;
    const double amount = strtod(text, &rest);
    /* strtod also takes signs, exponents and "inf", which a time does not. */
    if (rest == text || rest != text + strspn(text, "0123456789.")) {
        return TIME_NO_NUMBER;
    }
    rest += strspn(rest, " ");
    for (const TimeUnit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++) {
        if (strcmp(rest, unit->symbol) == 0) {
            return scale(amount, unit, time_us);
        }
    }
    return *rest ? TIME_UNKNOWN_UNIT : TIME_NO_UNIT;
}

TimeText time_describe(Micros time_us) {
    if (time_us == 0) {
        return (TimeText){"0 s"};
    }
    const TimeUnit *unit = UNITS;
    while (unit->length_us > 1 && time_us < unit->described_from_us) {
        unit++;
    }
    /* "5.017 min" is hard to read, so minutes, hours and days are followed by a smaller unit. */
    const bool has_two_units = unit->length_us > SECOND;
    const TimeUnit *fine = unit + has_two_units;
    const Micros step_us = has_two_units ? fine->length_us : MAX(unit->length_us / 1000, 1);
    const Micros rounded_us = (time_us + step_us / 2) / step_us * step_us;
    const Micros rest_us = has_two_units ? rounded_us % unit->length_us : 0;
    TimeText out;
    const int used =
        snprintf(out.text, sizeof out.text, "%.12g %s",
                 (double)(rounded_us - rest_us) / (double)unit->length_us, unit->label);
    if (rest_us) {
        snprintf(out.text + used, sizeof out.text - (size_t)used, " %d %s",
                 (int)(rest_us / fine->length_us), fine->label);
    }
    return out;
}

TimeText time_format_exact(Micros time_us) {
    if (time_us == 0) {
        return (TimeText){"0s"};
    }
    const TimeUnit *unit = UNITS;
    while (time_us % unit->length_us != 0) {
        unit++;
    }
    TimeText out;
    snprintf(out.text, sizeof out.text, "%" PRId64 "%s", time_us / unit->length_us, unit->symbol);
    return out;
}
