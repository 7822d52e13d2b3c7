/* The user's web browser. */
#pragma once

#include "base/problems.h"

/* `address` begins with http:// or https://. */
bool browser_open(const char *address, Problems *problems);
