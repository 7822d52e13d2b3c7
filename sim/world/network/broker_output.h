/* Taking what the broker has said: its notices go to the accounts, and its frames onto links. */
#pragma once

#include "world/world.h"

/* Follows every call that changes the broker. */
void process_broker_outbox(World *world);
