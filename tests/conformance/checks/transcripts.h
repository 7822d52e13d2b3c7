/* Playing a transcript of tests/server on RabbitMQ, and on acklab's server. */
#pragma once

#include "conformance/check_runner.h"

/* The check borrows the path. */
ConformanceCheck transcript_check(const char *path);
