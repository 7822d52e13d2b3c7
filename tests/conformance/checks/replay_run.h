/* Replaying a captured run on a real broker, and comparing its answers with the model's. */
#pragma once

#include "conformance/checks/capture_run.h"
#include "conformance/checks/replay_script.h"

/* `topology` is the run's scenario with its times shortened. The vhost already has its definitions,
 * and the first replay relies on them. This appends one or more lines to `report`. */
ComparisonResult replay_run(BrokerVhost target, const CapturedRun *captured,
                            const Scenario *topology, Text *report);

/* Whether an argument or a policy key is a time, which the run's speedup shortens. */
bool is_time_key(const char *key);
