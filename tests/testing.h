/* What every test includes. Tests run from the top of the source tree. */
#pragma once

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text/text.h"

/* A test that takes no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

/* A path in a folder that is removed when the test program ends. Valid until then. */
const char *scratch_path(const char *name);

/* Writes a scratch file, and returns its path. */
const char *scratch_file(const char *name, const char *content);
