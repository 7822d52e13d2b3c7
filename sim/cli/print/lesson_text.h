/* A lesson in plain lines, for the text mode: what the lesson panel shows in the window. */
#pragma once

#include "tutor/codegen/client_code.h"
#include "tutor/player/player.h"
#include "tutor/text/glossary.h"

/* It borrows the player and the language, and owns `last_code`. */
typedef struct {
    Player *player;
    const Languages *languages;
    const Language *language; /* or NULL */
    Text last_code;           /* so that a page repeats it only if it has changed */
} LessonPrinter;

/* The heading, the text, how things stand, and then what the learner is to do. */
void print_lesson_page(LessonPrinter *printer);

/* The question and its options; or the challenge's settings, steps and goals. */
void print_lesson_task(const LessonPrinter *printer);

void print_lesson_state(const LessonPrinter *printer);
void print_lesson_code(LessonPrinter *printer, bool even_if_unchanged);

/* The numbered steps of what happened, and the callout. */
void print_lesson_story(const LessonPrinter *printer);

/* What the lesson has taught, once it is finished. */
void print_lesson_summary(const LessonPrinter *printer);

/* Every event of the page, from its start to its end. */
void print_lesson_events(const LessonPrinter *printer);

/* The marked answer or the judged attempt, and once the page is done what follows it. */
void print_lesson_outcome(const LessonPrinter *printer);

void print_lesson_markup(const LessonPrinter *printer, const char *before, Markup markup);

/* With "" it lists the terms. */
void print_lesson_term(const Reference *reference, const char *name);
void print_client_facts(const Language *language);

/* `language` is the learner's, or NULL. */
void print_lesson_cheat_sheet(const Reference *reference, const Language *language);
