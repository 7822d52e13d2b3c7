#include "base/invariant.h"

#include <stdio.h>
#include <stdlib.h>

void invariant_failed(const char *condition, const char *function) {
    fprintf(stderr, "acklab: internal error: `%s` does not hold in %s. Please report this bug.\n",
            condition, function);
    abort();
}
