/* The standard streams. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool stream_is_terminal(FILE *stream);
