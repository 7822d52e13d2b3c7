/* The state of a world as one number, so that a test can compare two worlds. */
#pragma once

#include "world/world.h"

/* The result leaves out what may differ between equal worlds: addresses, the ids of a shared
 * content store, and faults that have not been triggered. */
uint64_t world_hash(const World *world);
