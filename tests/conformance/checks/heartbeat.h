/* When a real broker gives up on a silent client. */
#pragma once

#include "conformance/check_runner.h"

/* Adds checks in which a client becomes silent at different points of the heartbeat interval. */
void heartbeat_add_checks(ConformanceChecks *checks);
