/* Random client behaviour, as wire scripts. */
#pragma once

#include "wire/testcase.h"

/* The same seed and version give the same script, which is in the reader's arena. */
Testcase generate_testcase(const JsonReader *reader, Version version, uint64_t seed);
