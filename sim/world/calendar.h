/* Any number of alarms, at most one for a timer. It sorts only as far as it must: the next few are
 * in order, and the rest lie in ever larger piles, as a quicksort leaves them on its way to the
 * first. Splitting a pile reads it from end to end, so a million alarms wait for memory no more
 * than a thousand. A zeroed calendar is empty and ready for use. */
#pragma once

#include "base/ring.h"
#include "base/walk.h"
#include "world/alarm.h"

enum {
    MOST_UPCOMING = 64
};

/* An alarm as it is filed. Removing one only makes it void; it is dropped when it is next met. */
typedef struct {
    Micros at_us;
    Stamp stamp;
    Timer timer;
    uint32_t issue;
} Ticket;

typedef RING(Ticket) Row; /* in order, and the first is not void */

typedef struct {
    Ticket from; /* none of its tickets is earlier, and all in the piles after it are */
    ARRAY(Ticket) tickets;
} Pile;

typedef struct {
    Micros at_us;
    uint32_t issue; /* of its ticket; odd while the timer is there */
} Booking;

typedef struct {
    Row next;          /* before all the piles; empty only if they are */
    ARRAY(Pile) piles; /* latest first */
    Row arrivals;      /* with one latency for all, they mostly come in order */
    ARRAY(Booking) bookings[TIMER_KIND_COUNT]; /* by subject */
    uint32_t count;
    uint32_t voids;
    bool refilled; /* `next` has been, since its owner last cleared this */
} Calendar;

void calendar_add(Calendar *calendar, Alarm alarm);

/* The timer is there. */
void calendar_remove(Calendar *calendar, Timer timer);

/* NEVER if it is not there. */
Micros calendar_due_us(const Calendar *calendar, Timer timer);

/* Its time is NEVER if there is none. */
Alarm calendar_first(const Calendar *calendar);

/* Writes the subjects of that kind among its next few timers, and returns how many they are. */
uint32_t calendar_upcoming(const Calendar *calendar, TimerKind kind,
                           uint32_t subjects[MOST_UPCOMING]);

/* The sum over its alarms. */
uint64_t calendar_sum(const Calendar *calendar, uint64_t (*value)(Alarm alarm));

void calendar_walk(Calendar *calendar, Walk *walk);
