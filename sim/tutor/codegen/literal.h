/* Writes a scenario's values and names as literals and identifiers of a language. */
#pragma once

#include "tutor/codegen/template.h"

/* Returns the string in double quotes on one line, so it is safe in a comment. NULL gives NULL. */
const char *literal_string(const TemplateRenderer *renderer, const char *string);
const char *literal_integer(const TemplateRenderer *renderer, int64_t integer);
const char *literal_number(const TemplateRenderer *renderer, double number);

/* Rounded up to whole milliseconds. */
const char *literal_ms(const TemplateRenderer *renderer, Micros time_us);
const char *literal_seconds(const TemplateRenderer *renderer, Micros time_us);

/* Both are NULL for a table with no entries. */
typedef struct {
    const char *whole;
    const char *entries; /* without the brackets around them */
} TableLiteral;

/* `increment` is NULL, or a key whose value is the delivery's header of that name plus one. */
TableLiteral literal_table(const TemplateRenderer *renderer, Table table, const char *increment);

/* Holds the function names for a consumer's effects. A zeroed one is ready for use. It owns its
 * arrays, and borrows its strings from the scenario and the renderer's arena. */
typedef struct {
    NameIndex effects; /* `first` is a position in `functions` */
    NameIndex functions;
    uint32_t numbered;
} Identifiers;

/* Returns a lower-case ASCII name that is not reserved, and that no other effect has. */
const char *identifier_for(const TemplateRenderer *renderer, Identifiers *identifiers,
                           const char *effect);

/* Returns whether a reader can recognise the effect from its identifier. */
bool identifier_is_clear(const char *identifier, const char *effect);
void identifiers_free(Identifiers *identifiers);
