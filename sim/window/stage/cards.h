/* The cards of publishers, exchanges, queues and consumers. */
#pragma once

#include "explain/diagnosis/diagnosis.h"
#include "gfx/label.h"
#include "window/stage/targets.h"

void stage_draw_node(const StageContext *stage, NodeId id);

/* The insides of the two large cards. */
void queue_card_draw(const StageContext *stage, const LayoutNode *node, const Diagnosis *diagnosis);
void consumer_card_draw(const StageContext *stage, const LayoutNode *node,
                        const Diagnosis *diagnosis);

/* What the cards share. */
uint64_t stage_metric(const StageContext *stage, MetricField field, uint32_t index);

/* "1 order", "6 orders". It lasts until the next frame begins. */
const char *messages_text(const StageContext *stage, uint64_t count);

/* A name with a badge at its right. The name comes first, but leaves the badge a share of the row.
 */
void card_title_draw(Ui *ui, Rect row, TextStyle pen, const char *name, const char *badge,
                     Tone tone);

/* A text that does not fit is made smaller, and then loses its last sentences and clauses. If it
 * still does not fit, nothing is drawn and this returns false. */
bool card_text_draw(Ui *ui, Rect rect, TextStyle pen, const char *text);

/* A ring that empties as the time of a silent client runs out. It cuts itself off `header`. */
void heartbeat_draw(const StageContext *stage, const LayoutNode *node, Rect *header);
