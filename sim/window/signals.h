/* SIGTERM, SIGHUP and SIGINT ask the window to end. Nobody may be there to answer a dialog, so it
 * asks nothing: unsaved work stays in its recovery copy. */
#pragma once

#include <stdbool.h>

void signals_catch(void);
bool signal_received(void);
