/* What the entries of a definitions export have in common. */
#pragma once

#include "json/field_tables.h"

/* A field that is checked, and not kept. */
extern const JsonType VHOST_TYPE;
#define VHOST_FIELD                                                                                \
    { "vhost", IN_PLACE(&VHOST_TYPE), "The virtual host. A scenario has only one." }

/* The type of an "amq." exchange that every vhost has from the start; NULL for any other name. */
const char *built_in_exchange_type(const char *name);
