#include "world/calendar.h"

#include "base/memory.h"
#include "base/random.h"

enum {
    SMALL_PILE = MOST_UPCOMING / 4 /* it is sorted, where a larger one is split */
};

/* Which is earlier cannot be foreseen, but whether they tie can. No two tickets are equal. */
static bool earlier(const Ticket *a, const Ticket *b) {
    if (a->at_us == b->at_us) {
        return a->stamp != b->stamp ? a->stamp < b->stamp : a->issue < b->issue;
    }
    return a->at_us < b->at_us;
}

static Booking *booking_of(const Calendar *calendar, Timer timer) {
    return &calendar->bookings[timer_kind(timer)].items[timer_subject(timer)];
}

static bool is_void(const Calendar *calendar, const Ticket *ticket) {
    return calendar->voids > 0 && booking_of(calendar, ticket->timer)->issue != ticket->issue;
}

static Alarm alarm_of(const Ticket *ticket) {
    return (Alarm){ticket->at_us, ticket->stamp, ticket->timer};
}

/* Rows. */

static void row_insert(Row *row, Ticket ticket) {
    ring_make_room(row);
    uint32_t hole = row->count++;
    for (; hole > 0 && earlier(&ticket, ring_at(row, hole - 1)); hole--) {
        *ring_at(row, hole) = *ring_at(row, hole - 1);
    }
    *ring_at(row, hole) = ticket;
}

static void row_drop_voids(Calendar *calendar, Row *row) {
    while (row->count > 0 && is_void(calendar, ring_front(row))) {
        ring_drop_front(row);
        calendar->voids--;
    }
}

static void row_sweep(const Calendar *calendar, Row *row) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        *ring_at(row, kept) = *ring_at(row, i);
        kept += !is_void(calendar, ring_at(row, i));
    }
    row->count = kept;
}

/* Piles. */

/* How many piles are wholly later than the ticket. */
static uint32_t piles_after(const Calendar *calendar, const Ticket *ticket) {
    uint32_t low = 0;
    for (uint32_t high = calendar->piles.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const bool before = earlier(ticket, &calendar->piles.items[middle].from);
        low = before ? middle + 1 : low;
        high = before ? high : middle;
    }
    return low;
}

static const Ticket *median(const Ticket *a, const Ticket *b, const Ticket *c) {
    if (earlier(a, b) == earlier(b, c)) {
        return b;
    }
    return earlier(a, b) == earlier(a, c) ? c : a;
}

/* One from each third, by chance: timers that are set in waves would defeat any fixed places. */
static Ticket pick_pivot(const Ticket *tickets, uint32_t count) {
    const uint32_t third = count / 3;
    Dice dice = {.seed = tickets->stamp, .drawn = count};
    const Ticket *a = &tickets[dice_roll(&dice, third)];
    const Ticket *b = &tickets[third + dice_roll(&dice, third)];
    return *median(a, b, &tickets[2 * third + dice_roll(&dice, third)]);
}

/* Each ticket is written to both halves, and counted in one. */
static void split_nearest(Calendar *calendar) {
    Pile *later = array_last(&calendar->piles);
    Ticket *tickets = later->tickets.items;
    const uint32_t count = later->tickets.count;
    const Ticket pivot = pick_pivot(tickets, count);
    Ticket *sooner = memory_resize(NULL, count * sizeof *sooner);
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool moves = earlier(&tickets[i], &pivot);
        sooner[moved] = tickets[i];
        tickets[i - moved] = tickets[i];
        moved += moves;
    }
    const Pile nearer = {later->from, {sooner, moved, count}};
    later->tickets.count -= moved;
    later->from = pivot;
    array_push(&calendar->piles, nearer);
}

APART static void refill(Calendar *calendar) {
    while (calendar->next.count < SMALL_PILE && calendar->piles.count > 0) {
        Pile *nearest = array_last(&calendar->piles);
        if (nearest->tickets.count > SMALL_PILE) {
            split_nearest(calendar);
            continue;
        }
        ARRAY_EACH (const Ticket, ticket, &nearest->tickets) {
            cache_warm(booking_of(calendar, ticket->timer), sizeof(Booking));
            if (is_void(calendar, ticket)) {
                calendar->voids--;
            } else {
                row_insert(&calendar->next, *ticket);
            }
        }
        array_free(&nearest->tickets);
        calendar->piles.count--;
    }
    calendar->refilled = true;
}

APART static void pile_up_half_of_next(Calendar *calendar) {
    Row *next = &calendar->next;
    Pile pile = {.from = *ring_at(next, MOST_UPCOMING / 2)};
    for (; next->count > MOST_UPCOMING / 2; next->count--) {
        array_push(&pile.tickets, *ring_back(next));
    }
    array_push(&calendar->piles, pile);
}

/* So that a timer which is moved again and again takes no more room each time. */
APART static void sweep(Calendar *calendar) {
    row_sweep(calendar, &calendar->next);
    row_sweep(calendar, &calendar->arrivals);
    uint32_t piles = 0;
    ARRAY_EACH (Pile, pile, &calendar->piles) {
        uint32_t kept = 0;
        ARRAY_EACH (const Ticket, ticket, &pile->tickets) {
            pile->tickets.items[kept] = *ticket;
            kept += !is_void(calendar, ticket);
        }
        pile->tickets.count = kept;
        if (kept > 0) {
            calendar->piles.items[piles++] = *pile;
        } else {
            array_free(&pile->tickets);
        }
    }
    calendar->piles.count = piles;
    calendar->voids = 0;
}

/* The whole. */

static bool is_latest_arrival(const Calendar *calendar, const Ticket *ticket) {
    const TimerKind kind = timer_kind(ticket->timer);
    return (kind == TIMER_REACH_BROKER || kind == TIMER_REACH_CLIENT) &&
           (calendar->arrivals.count == 0 || earlier(ring_back(&calendar->arrivals), ticket));
}

static Ticket book(Calendar *calendar, Alarm alarm) {
    const uint32_t subject = timer_subject(alarm.timer);
    if (subject >= calendar->bookings[timer_kind(alarm.timer)].count) {
        array_resize(&calendar->bookings[timer_kind(alarm.timer)], subject + 1);
    }
    Booking *booking = booking_of(calendar, alarm.timer);
    booking->at_us = alarm.at_us;
    calendar->count++;
    return (Ticket){alarm.at_us, alarm.stamp, alarm.timer, ++booking->issue};
}

void calendar_add(Calendar *calendar, Alarm alarm) {
    const Ticket ticket = book(calendar, alarm);
    if (is_latest_arrival(calendar, &ticket)) {
        ring_push(&calendar->arrivals, ticket);
        return;
    }
    const uint32_t pile = piles_after(calendar, &ticket);
    if (pile < calendar->piles.count) {
        array_push(&calendar->piles.items[pile].tickets, ticket);
        return;
    }
    row_insert(&calendar->next, ticket);
    if (calendar->next.count == MOST_UPCOMING) {
        pile_up_half_of_next(calendar);
    }
}

void calendar_remove(Calendar *calendar, Timer timer) {
    booking_of(calendar, timer)->issue++;
    calendar->count--;
    calendar->voids++;
    row_drop_voids(calendar, &calendar->arrivals);
    row_drop_voids(calendar, &calendar->next);
    if (calendar->voids > calendar->count + MOST_UPCOMING) {
        sweep(calendar);
    }
    if (calendar->next.count == 0 && calendar->piles.count > 0) {
        refill(calendar);
    }
}

Micros calendar_due_us(const Calendar *calendar, Timer timer) {
    const bool known = timer_subject(timer) < calendar->bookings[timer_kind(timer)].count;
    return known && booking_of(calendar, timer)->issue % 2 ? booking_of(calendar, timer)->at_us
                                                           : NEVER;
}

static const Ticket *first_of(const Row *row) {
    static const Ticket NONE = {.at_us = NEVER};
    return row->count > 0 ? ring_front(row) : &NONE;
}

Alarm calendar_first(const Calendar *calendar) {
    const Ticket *arrival = first_of(&calendar->arrivals);
    const Ticket *other = first_of(&calendar->next);
    return alarm_of(earlier(arrival, other) ? arrival : other);
}

uint32_t calendar_upcoming(const Calendar *calendar, TimerKind kind,
                           uint32_t subjects[MOST_UPCOMING]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < calendar->next.count; i++) {
        const Ticket *ticket = ring_at(&calendar->next, i);
        subjects[count] = timer_subject(ticket->timer);
        count += timer_kind(ticket->timer) == kind && !is_void(calendar, ticket);
    }
    return count;
}

uint64_t calendar_sum(const Calendar *calendar, uint64_t (*value)(Alarm alarm)) {
    uint64_t sum = 0;
    const Row *rows[] = {&calendar->next, &calendar->arrivals};
    for (const Row **row = rows; row < rows + COUNT_OF(rows); row++) {
        for (uint32_t i = 0; i < (*row)->count; i++) {
            sum += is_void(calendar, ring_at(*row, i)) ? 0 : value(alarm_of(ring_at(*row, i)));
        }
    }
    ARRAY_EACH (const Pile, pile, &calendar->piles) {
        ARRAY_EACH (const Ticket, ticket, &pile->tickets) {
            sum += is_void(calendar, ticket) ? 0 : value(alarm_of(ticket));
        }
    }
    return sum;
}

void calendar_walk(Calendar *calendar, Walk *walk) {
    walk_ring(walk, &calendar->next);
    walk_ring(walk, &calendar->arrivals);
    walk_array(walk, &calendar->piles);
    ARRAY_EACH (Pile, pile, &calendar->piles) {
        walk_array(walk, &pile->tickets);
    }
    for (TimerKind kind = 0; kind < TIMER_KIND_COUNT; kind++) {
        walk_array(walk, &calendar->bookings[kind]);
    }
}
