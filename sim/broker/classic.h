/* What a channel asks of classic queues alone. The rest of them is CLASSIC_QUEUE. */
#pragma once

#include "broker/state.h"

/* If the channel's global prefetch window has room again, wakes the queues that found it full. */
void classic_reopen_window(Broker *broker, Channel *channel);
