#include "platform/clock.h"

time_t clock_now(void) {
    return time(NULL);
}

int64_t clock_now_ns(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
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
