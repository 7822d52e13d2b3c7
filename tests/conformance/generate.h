/* Random client behaviour, as wire scripts. */
#pragma once

#include "wire/trial.h"

/* The same seed and version give the same script, which is in the reader's arena. */
Trial generate_trial(const Reader *reader, Version version, uint64_t seed);
