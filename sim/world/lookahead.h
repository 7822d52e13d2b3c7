/* Where there are many handlers or publishers, their turns come in no order, and each would wait
 * for memory a dozen times over. This fetches what the calendar's next ones will need, all
 * together. It changes nothing. */
#pragma once

#include "world/world.h"

void lookahead(const World *world);
