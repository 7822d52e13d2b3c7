/* Timers, and the alarms that say when they fire. */
#pragma once

#include <assert.h>
#include <stdbool.h>

#include "base/clock.h"

typedef enum {
    /* The subject is a handler. */
    TIMER_HANDLER,
    /* A link. */
    TIMER_REACH_BROKER,
    TIMER_REACH_CLIENT,
    TIMER_BROKER_GIVES_UP,
    TIMER_CLIENT_GIVES_UP,
    /* A client. */
    TIMER_PUBLISH,
    TIMER_RESUME,
    TIMER_SETUP,
    TIMER_CONFIRM,
    TIMER_EXIT,
    TIMER_FLUSH,
    /* A process. */
    TIMER_HEAL,
    /* None. */
    TIMER_BROKER_START,
    TIMER_ALARM_END,
    TIMER_KIND_COUNT,
} TimerKind;

/* A kind and its subject, in one word. */
typedef struct {
    uint32_t code;
} Timer;

enum {
    TIMER_KINDS = 16 /* there is room for so many */
};

static_assert((int)TIMER_KIND_COUNT <= (int)TIMER_KINDS, "a kind fits beside its subject");

static inline Timer timer_for(TimerKind kind, uint32_t subject) {
    return (Timer){subject * TIMER_KINDS + kind};
}

static inline TimerKind timer_kind(Timer timer) {
    return timer.code % TIMER_KINDS;
}

static inline uint32_t timer_subject(Timer timer) {
    return timer.code / TIMER_KINDS;
}

/* What takes no time is set for one of these in place of a time. They come before any other. */
#define AT_ONCE ((Micros)-1)
#define WITHOUT_A_BREAK ((Micros)-2) /* for what has just fired and is not done */
#define BEFORE_ALL ((Micros)-3)      /* for a fault that an event has sprung */

/* When something was set or sent: the event in the upper half, its turn within it in the lower. */
typedef uint64_t Stamp;

#define STAMPS_PER_EVENT ((Stamp)1 << 32)

typedef struct {
    Micros at_us;
    Stamp stamp;
    Timer timer;
} Alarm;

static inline bool alarm_before(Alarm alarm, Micros at_us, Stamp stamp) {
    return alarm.at_us <= at_us && (alarm.at_us < at_us || alarm.stamp < stamp);
}
