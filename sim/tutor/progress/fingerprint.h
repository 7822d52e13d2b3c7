/* Hashes of the main parts of a lesson. Progress keeps them, to recognise a lesson whose file has
 * been renamed or moved. They are saved in files, so the way to compute them must not change. */
#pragma once

#include "json/json.h"

typedef struct {
    uint32_t title;
    uint32_t scenario;
    uint32_t pages;
} Fingerprint;

/* The layout of the file, the order of its keys and its comments make no difference. */
Fingerprint fingerprint_of(const char *title, const Json *lesson);
