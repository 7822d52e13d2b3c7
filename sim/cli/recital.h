/* A lesson in plain lines, for the text mode: what the lesson panel shows in the window. */
#pragma once

#include "tutor/code.h"
#include "tutor/player.h"
#include "tutor/reference.h"

/* It borrows the player and the language, and owns `last_code`. */
typedef struct {
    Player *player;
    const Language *language; /* or NULL */
    Text last_code;           /* so that a page repeats it only if it has changed */
} Recital;

/* The heading, the text, how things stand, and then what the learner is to do. */
void recite_page(Recital *recital);

/* The question and its options; or the challenge's settings, steps and goals. */
void recite_task(const Recital *recital);

void recite_state(const Recital *recital);
void recite_code(Recital *recital, bool even_if_unchanged);

/* The events of the page, from its start to its end. Of more than `most`, the middle is left out.
 */
void recite_events(const Recital *recital, uint32_t most);

/* The marked answer or the judged attempt, and once the page is done what follows it. */
void recite_outcome(const Recital *recital);

void recite_markup(const Recital *recital, const char *before, Markup markup);

/* With "" it lists the terms. */
void recite_term(const Reference *reference, const char *name);
void recite_cheat_sheet(const Reference *reference);
