/* JSON's words and punctuation. cJSON decodes each string and number; this scan adds what cJSON
 * lacks: positions, strictness, and the cause of a mistake. Where the intent is plain, it reports
 * the mistake and goes on as if it had been written properly, so that one pass finds them all. */
#pragma once

#include "json/parse.h"
#include "json/source.h"

typedef struct {
    const Reader *reader;
    const Source *source;
    const char *next;
    bool stopped; /* after a mistake that leaves the rest meaningless */
} Scanner;

/* Both report an error at that point of the text; the second also stops the scan. */
void scanner_error(const Scanner *scanner, const char *at, const char *message);
void scanner_stop(Scanner *scanner, const char *at, const char *message);

/* Moves to the next token, and returns its first byte. */
char scanner_peek(Scanner *scanner);

/* Whether a string, a number or a word comes next. */
bool scanner_at_scalar(Scanner *scanner);

/* These read the one that does. */
Json scan_scalar(Scanner *scanner);
const char *scan_key(Scanner *scanner);
