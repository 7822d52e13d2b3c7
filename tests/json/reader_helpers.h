/* A reader for one test, and ways to look at what it reported. */
#pragma once

#include "testing.h"
#include "json/parse.h"

/* Returns an empty reader. It and all that it reads are valid until the next call. */
const JsonReader *fresh_reader(void);

/* Parses valid JSON that has ' instead of ", which is easier to read in C. */
const Json *parse_quoted_json(const JsonReader *reader, const char *text);

/* Every problem so far, as a terminal shows them; the value on one line, with ' for ". Each is
 * valid until its next call. */
const char *reported_problems(const JsonReader *reader);
const char *printed_json(const Json *json);
