/* Any number of alarms, at most one for a timer. Adding or removing any takes logarithmic time. A
 * zeroed calendar is empty and ready for use. */
#pragma once

#include "base/walk.h"
#include "world/alarm.h"

typedef ARRAY(Alarm) AlarmHeap;

typedef struct {
    /* Arrivals are few and close at hand, so they are kept from having to pass all the others. */
    AlarmHeap arrivals;
    AlarmHeap others;
    ARRAY(uint32_t) places[TIMER_KIND_COUNT]; /* in its heap, plus one, by subject */
} Calendar;

void calendar_add(Calendar *calendar, Alarm alarm);

/* The timer is there. */
void calendar_remove(Calendar *calendar, Timer timer);

/* NULL if it is not there. Valid until the calendar changes. */
const Alarm *calendar_find(const Calendar *calendar, Timer timer);

/* Its time is NEVER if there is none. */
Alarm calendar_first(const Calendar *calendar);

void calendar_walk(Calendar *calendar, Walk *walk);
