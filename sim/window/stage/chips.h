/* The messages and frames on the stage. */
#pragma once

#include "window/stage/targets.h"

void stage_draw_chips(const StageContext *stage);
void stage_draw_chip(const StageContext *stage, const Chip *chip);

/* What the chip takes. For a solid bar that depends on its count. */
Rect stage_chip_rect(const StageContext *stage, const Chip *chip);

/* These last until the next frame begins: "Payment 2"; and a few words for a reason, or "". */
const char *message_name_text(const StageContext *stage, MessageId message);
const char *capitalised_text(Ui *ui, const char *text);
const char *reason_label(const StageContext *stage, MoveReason reason);
