/* Finding a font of the system's for a character that the bundled ones lack. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text/text.h"

/* Appends the font file's path, and gives the face's place in it. False if no font has the
 * character, or if acklab was built without fontconfig. */
bool system_font_find(uint32_t character, Text *path, long *face_index);
