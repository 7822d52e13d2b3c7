/* What `run`, `explore` and the window do with `-- COMMAND`. In a build without ACKLAB_SERVER they
 * only say that they cannot. A function that returns false has printed the reason. */
#pragma once

#include "cli/commands/commands.h"
#include "history/live/live_source.h"
#include "history/search/search.h"
#include "tutor/runs/recording_file.h"

/* Finds the clients whose place the program takes, and checks the other options about it. */
bool program_choose_clients(const CliOptions *options, const Lesson *lesson, ClientTarget *out);

/* Makes one run. The caller clears the trial afterward, whatever the result. */
bool program_make_run(const CliOptions *options, const Lesson *lesson, Micros until_us,
                      ProgramTrial *trial);

/* Runs the search to its end, and calls `show_progress` now and then. */
bool program_run_search(const CliOptions *options, const Lesson *lesson, FaultSearch *search,
                        void (*show_progress)(const FaultSearch *search));

/* Shows one run in the window, until the user closes that. */
bool program_watch(const CliOptions *options, const Lesson *lesson);

/* commands/window.c. The same for any source. It then saves the recording that --record asks for.
 */
bool window_show_live_run(const CliOptions *options, const LiveSource *source, RecordedRun run);

/* Prints the last lines of the program's output, under a heading. */
void program_print_output(const ProgramTrial *trial, bool to_standard_error);

/* Prints the trial's errors and warnings. After an error, it also prints the program's output. */
void program_print_problems(const ProgramTrial *trial);

/* `acklab lab` uses these two parts of commands/explore.c. The second leaves out the events of the
 * failing run, and the list of what was not tried. */
void explore_show_progress(const FaultSearch *search);
void explore_print_briefly(const CliOptions *options, const Lesson *lesson,
                           const SearchResults *results);

bool program_save_recording(const char *path, const RecordedRun *run);
