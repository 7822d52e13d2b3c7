/* Makes runs with real programs: it starts their processes, and joins them to a LiveRun.
 *
 * Nothing here waits, except program_host_wait. So a window can call program_host_work once for
 * each frame, and a command calls the two in turn. */
#pragma once

#include "history/live/live_source.h"
#include "history/search/search.h"
#include "program/program_settings.h"

typedef struct ProgramHost ProgramHost;

/* The scenario and the settings are borrowed. The caller owns the result. Freeing it kills all the
 * programs at once, so free it before the trials that it still works on. */
ProgramHost *program_host_new(const Scenario *scenario, const ProgramSettings *settings,
                              Problems *problems);
void program_host_free(ProgramHost *host);

/* Begins the run that the trial describes. A zeroed trial has no fault. The run ends at `until_us`,
 * or with NEVER when nothing more happens. `trial->run` can be read while it goes on. */
void program_host_start(ProgramHost *host, ProgramTrial *trial, Micros until_us);

/* Does what can be done now for each run. Returns whether all of them are over. */
bool program_host_work(ProgramHost *host);

/* The same for a search whose plan has `programs`. It also begins the runs that the search wants.
 * Returns whether the search is done. */
bool program_host_search(ProgramHost *host, FaultSearch *search);

/* Waits until there may be more to do, which is a few milliseconds at most. */
void program_host_wait(ProgramHost *host);

/* After the first, Ctrl C does not end the process, and the second says whether it was pressed. */
void program_host_catch_signals(ProgramHost *host);
bool program_host_interrupted(const ProgramHost *host);

/* Begins the host's only run, for a window. Its clock skips nothing by itself, and it goes on until
 * the user ends it. The result is valid for as long as the host and the trial are. */
LiveSource program_host_watch(ProgramHost *host, ProgramTrial *trial);
