/* What has happened in the business, and which messages were lost: consequences stay in view. */
#pragma once

#include "window/app.h"

/* It does not depend on the moment, so that the stage does not jump. */
float ledger_height(const Scenario *scenario, float width);
void ledger_draw(App *app, Rect rect, uint32_t reel);
