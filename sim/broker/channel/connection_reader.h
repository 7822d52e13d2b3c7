/* Reading frames from connections, and not reading them while the memory alarm is on. */
#pragma once

#include "broker/state.h"

void reader_receive_frame(Broker *broker, const Frame *frame);

/* Ends every call that changes the broker: runs the errands, updates the alarm, and reads on from
 * the blocked connections for as long as it is off. After a frame it has work only if there is an
 * errand or a memory limit. */
NOINLINE void reader_finish_pending_work(Broker *broker);

NOINLINE void deferred_actions_run(Broker *broker);
