/* The standard streams, before and after main. */
#pragma once

#include <stdbool.h>

void console_open(void);

/* If the program failed and had nowhere to print its errors, this shows them in a message box. */
void console_close(bool failed);
