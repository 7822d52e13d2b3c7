/* Settings of the whole process, and the signals that it gets. */
#pragma once

#include <stdbool.h>

/* Makes a closed pipe or a file size limit a failed write, which is reported like any other. */
void process_ignore_write_signals(void);

/* Makes the allocator give large blocks back to the system when they are freed. */
void process_release_large_blocks(void);

/* SIGTERM, SIGHUP and SIGINT ask the window to end. Nobody may be there to answer a dialog, so it
 * asks nothing: unsaved work stays in its recovery copy. */
void signals_catch(void);
bool signal_received(void);
