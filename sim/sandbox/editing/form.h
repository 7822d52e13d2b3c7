/* An editor's form, as rows. The field tables say which fields there are; this file says only which
 * of them are the common ones. */
#pragma once

#include "sandbox/editing/list_items.h"

typedef enum {
    FORM_VALUE,
    FORM_HEADING,  /* over an object's fields, or over a list of steps */
    FORM_STEP,     /* the open one is followed by its values */
    FORM_ADD_STEP, /* its place is the list */
    FORM_MORE,     /* shows or hides those of an object's fields that are neither common nor set */
} FormRowKind;

typedef struct {
    FormRowKind kind;
    const JsonPath *place;
    uint32_t depth;
    bool open; /* of a step, or of a FORM_MORE */
} FormRow;

/* Zeroed, it is empty and ready for use. It owns its rows and their places. */
typedef struct {
    ARRAY(FormRow) rows;
    Arena arena;
} Form;

/* Replaces the rows with those of an object: an entry, the scenario or the whole lesson.
 * `more` is the object in it that shows all its fields; it and `open_step` may be NULL. */
void form_build(Form *form, const Json *lesson, const JsonPath *object, const JsonPath *more,
                const JsonPath *open_step);
void form_free(Form *form);

/* A queue's type has two spellings: this gives the one that the file uses. Any other place stays.
 */
const JsonPath *json_path_as_written(Arena *arena, const Json *lesson, const JsonPath *place);

/* What a field is when the file leaves it out, as its description says: "60s", "never". */
const char *default_label(Arena *arena, const JsonPath *place);

/* Values worth offering for a field, as a list; empty where only typing makes sense. */
Json value_choices(Arena *arena, const Json *lesson, const JsonPath *place);

/* Whether no value but those choices is valid. */
bool choices_are_exhaustive(const JsonPath *place);
