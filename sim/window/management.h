/* The tables of RabbitMQ's management UI. They are all that an engineer on call has, with the
 * workers' logs. Each table is cut off the top of `column`. */
#pragma once

#include "window/app.h"

/* Messages a second, over the last few seconds of the run. */
void rates_draw(App *app, Rect *column, QueueId queue);

/* Of one queue, or with none of all. */
void consumer_table_draw(App *app, Rect *column, QueueId queue);

void on_call_draw(App *app, Rect rect);
