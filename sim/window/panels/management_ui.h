/* Tables like those of RabbitMQ's management UI. With the workers' logs, they are all that an
 * engineer on call can see. Each table is cut off the top of `column`. */
#pragma once

#include "window/playback/playback.h"

/* Messages a second, over the last few seconds of the run. */
void rates_draw(Ui *ui, const Playback *playback, Rect *column, QueueId queue);

/* Lists the consumers of one queue, or with no queue all consumers. */
void consumer_table_draw(Ui *ui, const Playback *playback, Rect *column, QueueId queue);

void on_call_draw(Ui *ui, const Playback *playback, Rect rect);
