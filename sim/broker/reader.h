/* Reading frames from connections, and not reading them while the memory alarm is on. */
#pragma once

#include "broker/state.h"

void reader_receive(Broker *broker, const Frame *frame);

/* Ends every call that changes the broker: runs the errands, updates the alarm, and reads on from
 * the blocked connections for as long as it is off. After a frame it has work only if there is an
 * errand or a memory limit. */
NOINLINE void reader_come_to_rest(Broker *broker);

NOINLINE void errands_run(Broker *broker);
