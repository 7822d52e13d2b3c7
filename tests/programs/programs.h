/* The commands that the tests of real programs share. */
#pragma once

#include "cli/shell.h"

#define PAYMENTS "tests/programs/payments.json"

/* The Python of Debian, for which its packages install pika and Celery. */
#define PYTHON "${ACKLAB_PYTHON:-/usr/bin/python3} -B"

#define WORKER PYTHON " tests/programs/worker.py"
