/* A drill: cases that each have one cause, to be named from the outside and then fixed. */
#pragma once

#include "tutor/lesson/page.h"

enum {
    PAGES_PER_CASE = 2 /* the question, whose options are every case's cause; then the fix */
};

/* Pages. */
extern const JsonType DRILL_TYPE;
