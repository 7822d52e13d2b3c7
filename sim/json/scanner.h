/* JSON's words and punctuation. cJSON decodes each string and number; this scan adds what cJSON
 * lacks: positions, strictness, and the cause of a mistake. Where the intent is plain, it reports
 * the mistake and goes on as if it had been written properly, so that one pass finds them all. */
#pragma once

#include "json/parse.h"
#include "json/source_position.h"

typedef struct {
    const JsonReader *reader;
    const JsonSource *source;
    const char *next;
    bool stopped; /* after a mistake that leaves the rest meaningless */
} JsonScanner;

/* Both report an error at that point of the text; the second also stops the scan. */
void scanner_error(const JsonScanner *scanner, const char *at, const char *message);
void scanner_stop(JsonScanner *scanner, const char *at, const char *message);

/* Moves to the next token, and returns its first byte. */
char scanner_peek(JsonScanner *scanner);

/* Whether a string, a number or a word comes next. */
bool scanner_at_scalar(JsonScanner *scanner);

/* These read the one that does. */
Json scan_scalar(JsonScanner *scanner);
const char *scan_key(JsonScanner *scanner);
