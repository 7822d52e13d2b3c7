/* The rows, tables and links that the inspector's contents are made of. */
#pragma once

#include "explain/diagnosis/diagnosis.h"
#include "window/playback/playback.h"

void inspect_title(Ui *ui, Rect *column, const char *name);
void inspect_table(Ui *ui, Rect *column, Table table);
const char *value_text(Ui *ui, const Value *value);
const char *message_text(Ui *ui, const Playback *playback, MessageId message);

/* Selects that thing in the same run. Each call gives an action of its own. */
Action inspect_link(Ui *ui, const Playback *playback, SelectionKind kind, uint64_t index);

/* Frees the diagnosis's text. It does not say what will happen next while a question is open. */
void inspect_diagnosis(Ui *ui, const Playback *playback, Rect *column, Diagnosis *diagnosis,
                       float gap);

/* The metrics of one scope that are not 0. */
void inspect_metrics(Ui *ui, const Playback *playback, Rect *column, MetricScope scope,
                     uint32_t index);

/* Buttons for what can be done to that client, or with no client to the broker. */
void inspect_fault_buttons(Ui *ui, const Playback *playback, Rect *column, ClientId client);

/* A row that can be pressed: a short `lead`, such as a time, and then text that wraps. */
void inspect_row(Ui *ui, Rect *column, Action action, const char *lead, Tone tone,
                 const char *text);
