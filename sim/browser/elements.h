/* Describes a frame, so that the page can repeat it as elements for screen readers and tests. */
#pragma once

#include "window/app/app.h"

/* Appends a JSON object. Its `items` are the texts and controls in the order of drawing. Each has
 * `text`, `box` and `in_panel`. A text also has `heading`, and a control has `id`, `tip`, `tab`,
 * `chosen` and `key`. The other members are `focused`, `overlay`, `notice`, `light`, and `field`
 * while the user can type. */
void elements_describe(App *app, Text *out);

/* The control with that id, or NULL. */
const Region *elements_find(const Ui *ui, const char *id);
