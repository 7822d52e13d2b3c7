/* Lessons to test with, and a learner who takes them. JSON here is written with ' for ". */
#pragma once

#include "testing.h"
#include "tutor/player/player.h"

/* Five orders, and a worker with prefetch 2 that emails and never acks. */
#define SHOP                                                                                       \
    "'scenario': {'duration': '3s', 'queues': [{'name': 'orders'}],"                               \
    "'publishers': [{'name': 'shop', 'routing_key': 'orders', 'count': 5}],"                       \
    "'consumers': [{'name': 'worker', 'queue': 'orders', 'prefetch': 2, 'restart_after': '1s',"    \
    "'handler': [{'work': '200ms'}, {'effect': 'email'}]}]}"

#define WITH_PAGES(pages) "{'format': 1, " SHOP ", 'pages': [" pages "]}"

/* Writes it to a scratch file, and returns the path. */
const char *json_file(const char *name, const char *json);

/* The caller owns these. The second fails the test unless the lesson is usable. */
Lesson *load_any(const char *name, const char *json);
Lesson *load(const char *name, const char *json);

/* Valid until the next call, as is the next. */
const char *problems_text(const Problems *problems);
const char *plain(const Player *player, Markup markup);

/* Fails the test if the command is refused. */
void must_accept(Player *player, PlayerCommand command);

/* Presses the main button, and sits through the judging and the run. */
void press(Player *player);

/* The option whose text holds these words. */
void choose(Player *player, const char *words);

/* Opens the page, gives that answer, and has it marked. */
void answer_page(const Lesson *lesson, Progress *progress, uint32_t page, const char *words);
