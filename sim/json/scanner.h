/* Reads the tokens of JSON. cJSON decodes each string and number, and the scanner adds positions,
 * strict checks and clear errors. If it is clear what the author meant, the scanner reports the
 * mistake and continues, so that one pass finds all mistakes. */
#pragma once

#include "json/parse.h"
#include "json/source_position.h"

typedef struct {
    const JsonReader *reader;
    const JsonSource *source;
    const char *next;
    bool stopped; /* after a mistake that makes the rest unreadable */
} JsonScanner;

/* Both report an error at that point of the text; the second also stops the scan. */
void scanner_error(const JsonScanner *scanner, const char *at, const char *message);
void scanner_stop(JsonScanner *scanner, const char *at, const char *message);

/* Moves to the next token, and returns its first byte. */
char scanner_peek(JsonScanner *scanner);

/* Returns whether the next token is a string, a number or a word. */
bool scanner_at_scalar(JsonScanner *scanner);

/* These read such a token. */
Json scan_scalar(JsonScanner *scanner);
const char *scan_key(JsonScanner *scanner);
