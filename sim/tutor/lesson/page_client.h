/* Which client a page runs with, and what it tells a learner about their own. */
#pragma once

#include "tutor/lesson/lesson.h"

/* Returns the clients for which the page is true. A page that continues a run has those of the page
 * that began it. The list is empty if the lesson's consumers are to stay as they are. */
ClientNames page_clients(const Lesson *lesson, const Page *page);

/* Returns the learner's client if the list has it; or else the library of the same language; or
 * else the list's first. Returns NULL for an empty list. `chosen` may be NULL. */
const char *client_to_show(ClientNames clients, const char *chosen);

/* Gives that client to each consumer that names none. A lesson counts on one handler at a time, and
 * on heartbeats during the work, so those two stay; the code then shows what they take. */
const Json *scenario_with_client(Arena *arena, const Json *scenario, const char *client);

/* Both are in the arena, and either may be NULL. */
typedef struct {
    Markup shown; /* says whose behaviour the page shows, if that is not the learner's client */
    Markup own;   /* what the learner's client does; it may give the answer away */
} ClientNotes;

ClientNotes page_client_notes(Arena *arena, const Lesson *lesson, const Page *page,
                              const char *chosen);
