/* Shows the run up to the present as a sequence diagram, of every message or of the selected one.
 */
#pragma once

#include "window/playback/playback.h"

/* The least size that shows all of it without scrolling. */
Point sequence_panel_size(const SequenceDiagram *sequence);

void sequence_panel_draw(Ui *ui, const Playback *playback, Rect rect);
