/* The inspector's contents for each kind of selection. Each is cut off the top of `column`. */
#pragma once

#include "window/playback/playback.h"

void inspect_message(Ui *ui, const Playback *playback, Rect *column, MessageId message);
void inspect_event(Ui *ui, const Playback *playback, Rect *column, EventNumber event);
void inspect_ledger(Ui *ui, const Playback *playback, Rect *column);
void inspect_queue(Ui *ui, const Playback *playback, Rect *column, QueueId queue);
void inspect_exchange(Ui *ui, const Playback *playback, Rect *column, const LayoutNode *node);
void inspect_broker(Ui *ui, const Playback *playback, Rect *column);
void inspect_client(Ui *ui, const Playback *playback, Rect *column, ClientId client);
void inspect_consumer_group(Ui *ui, const Playback *playback, Rect *column, ClientId first);
