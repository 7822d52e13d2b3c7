/* Builds the rows of an editor's form. The field tables say which fields exist, and this file says
 * which of them are common enough to be always shown. */
#pragma once

#include "sandbox/editing/list_items.h"

typedef enum {
    FORM_VALUE,
    FORM_HEADING,  /* over an object's fields, or over a list of steps */
    FORM_STEP,     /* the open one is followed by its values */
    FORM_ADD_STEP, /* its path is that of the list */
    FORM_MORE,     /* shows or hides those of an object's fields that are neither common nor set */
} FormRowKind;

typedef struct {
    FormRowKind kind;
    const JsonPath *place;
    uint32_t depth;
    bool open; /* of a step, or of a FORM_MORE */
} FormRow;

/* A zeroed form is empty and ready for use. It owns its rows and their paths. */
typedef struct {
    ARRAY(FormRow) rows;
    Arena arena;
} Form;

/* Replaces the rows with those of an object: a list entry, the scenario or the whole lesson. `more`
 * is the inner object that shows all its fields. It and `open_step` may be NULL. */
void form_build(Form *form, const Json *lesson, const JsonPath *object, const JsonPath *more,
                const JsonPath *open_step);
void form_free(Form *form);

/* A file can write a queue's type in two places. Returns the one that it uses, or else `path`. */
const JsonPath *json_path_as_written(Arena *arena, const Json *lesson, const JsonPath *path);

/* Returns a field's default, such as "60s" or "never", which it finds in the field's help text. */
const char *default_label(Arena *arena, const JsonPath *path);

/* Returns a list of values to offer for a field. The list may be empty. */
Json value_choices(Arena *arena, const Json *lesson, const JsonPath *path);

/* Returns whether those values are the only valid ones. */
bool choices_are_exhaustive(const JsonPath *path);
