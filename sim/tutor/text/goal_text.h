/* A goal that an attempt has not met, in words for a learner. */
#pragma once

#include "tutor/runs/page_metrics.h"

/* In the arena: "6 payments were not charged. The goal is that every payment is charged." */
const char *unmet_goal_describe(Arena *arena, UnmetExpectation unmet);
