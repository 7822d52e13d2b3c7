/* How the learner likes the window, kept in preferences.json in their data folder. */
#pragma once

#include <stdbool.h>

#include "json/located_problems.h"

typedef struct {
    char language[32]; /* a Language's id */
    bool light_theme;
    bool reduced_motion;
    uint32_t zoom_percent; /* from 75 to 200 */
} Preferences;

/* The defaults, if there is no folder or no file. What cannot be read is reported, and keeps its
 * default. */
Preferences preferences_load(const char *folder, Problems *problems);

/* A file that is not JSON is left as it is. With no folder it does nothing. */
bool preferences_save(const Preferences *preferences, const char *folder, Problems *problems);
