/* Placing a column of cards level with what they are wired to, so that wires run short and seldom
 * pass behind a card. */
#pragma once

#include "scene/layout/layout.h"

/* Moves the cards of those kinds up or down within `column`, at least `gap` apart.
 */
void align_cards(Layout *layout, NodeKind first_kind, NodeKind last_kind, Rect column, float gap);
