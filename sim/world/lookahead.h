/* Many handlers end their work in no order, so each would wait for memory a dozen times over. This
 * fetches what the calendar's next ones will need, all together. It changes nothing. */
#pragma once

#include "world/world.h"

void lookahead(const World *world);
