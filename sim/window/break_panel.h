/* The sandbox's "Try to break it" button, and the tab that shows its result. */
#pragma once

#include "gfx/ui.h"
#include "sandbox/break_attempt.h"

/* The button, or while it runs its progress and Cancel, cut off the bottom of the panel. */
void break_button_draw(Ui *ui, Rect *panel, const BreakAttempt *attempt);

/* Cut off the top of `column`. */
void break_result_draw(Ui *ui, Rect *column, const BreakAttempt *attempt);
