/* The inspector: all that is known of the selected thing, and what can be done to it. */
#pragma once

#include "explain/diagnosis.h"
#include "window/app.h"

bool inspect_act(App *app, Action action);
void inspector_draw(App *app, Rect rect);

/* Its contents for each kind of selection, cut off the top of `column`. */
void inspect_message(App *app, Rect *column, MessageId message);
void inspect_event(App *app, Rect *column, EventNumber event);
void inspect_ledger(App *app, Rect *column);
void inspect_queue(App *app, Rect *column, QueueId queue);
void inspect_exchange(App *app, Rect *column, const Node *node);
void inspect_broker(App *app, Rect *column);
void inspect_client(App *app, Rect *column, ClientId client);
void inspect_crowd(App *app, Rect *column, ClientId first);

/* What those are made of. */
void inspect_title(Ui *ui, Rect *column, const char *name);
void inspect_section(Ui *ui, Rect *column, const char *name);
void inspect_table(Ui *ui, Rect *column, Table table);
const char *value_text(Ui *ui, const Value *value);
const char *message_text(App *app, MessageId message);

/* Selects that thing in the same run. Each call gives an action of its own. */
Action inspect_link(App *app, SelectionKind kind, uint64_t index);

/* Frees its text. What is to come is left out while a question is open. */
void inspect_diagnosis(App *app, Rect *column, Diagnosis *diagnosis, float gap);

/* The metrics of one scope that are not 0. */
void inspect_metrics(App *app, Rect *column, MetricScope scope, uint32_t index);

/* Buttons for what can be done to that client, or with none to the broker. */
void inspect_meddlings(App *app, Rect *column, ClientId client);

/* A row that can be pressed: a short `lead`, such as a time, and then text that wraps. */
void inspect_row(Ui *ui, Rect *column, Action action, const char *lead, Tone tone,
                 const char *text);
