/* What the entries of a definitions export have in common. */
#pragma once

#include "json/type.h"

/* A field that is checked, and not kept. */
extern const Type VHOST_TYPE;
#define VHOST_FIELD                                                                                \
    { "vhost", IN_PLACE(&VHOST_TYPE), "The virtual host. A scenario has only one." }

/* Whether every vhost has this exchange from the start. */
bool is_built_in_exchange(const char *name);
