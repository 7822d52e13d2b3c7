/* Saying a conversation again to a real broker, and comparing the answers. */
#pragma once

#include "conformance/checks/capture_run.h"
#include "conformance/checks/replay_script.h"

/* `topology` is the conversation's scenario with its times shortened. The venue's vhost has been
 * given its definitions, and the first play relies on them. Appends a line or more to `report`. */
ComparisonResult replay_run(BrokerVhost target, const CapturedRun *captured,
                            const Scenario *topology, Text *report);

/* Whether an argument or a policy key is a time, which a conversation's speedup shortens. */
bool is_time_key(const char *key);
