/* When a real broker gives up on a silent client. */
#pragma once

#include "conformance/check_runner.h"

/* One for each of several points between two of the broker's checks at which a client falls silent.
 */
void heartbeat_add_checks(ConformanceChecks *checks);
