/* Shows the ledger: which side effects have happened, and which messages were lost. */
#pragma once

#include "window/playback/playback.h"

/* It does not depend on the moment, so that the stage does not jump. */
float ledger_height(const Scenario *scenario, float width);
void ledger_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index);
