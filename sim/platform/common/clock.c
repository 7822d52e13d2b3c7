#include "platform/clock.h"

time_t clock_now(void) {
    return time(NULL);
}

DateText clock_format_utc(time_t time) {
    DateText date = {0};
    strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&time));
    return date;
}

DateText clock_format_local(time_t time) {
    DateText date = {0};
    strftime(date.text, sizeof date.text, "%Y-%m-%d %H:%M", localtime(&time));
    return date;
}
