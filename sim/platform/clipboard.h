/* The system's clipboard, for text. */
#pragma once

#include "base/text/text.h"

void clipboard_write(const char *text);

/* Appends the clipboard's text, if it has any. */
void clipboard_read(Text *out);
