/* A grid of cards, which several tabs of the home screen use. */
#pragma once

#include "gfx/ui.h"
#include "window/home/home.h"

/* Draws a card's contents at the top of `inside`, cuts off what they took, and returns its name. */
typedef const char *CardContents(Ui *ui, const Home *home, Rect *inside, uint32_t index);

/* Rows of equally tall cards, cut off the top of `column`. If there is an `action`, each card
 * can be pressed, and adds its index to the action's `detail`. */
void card_grid_draw(Ui *ui, const Home *home, Rect *column, float least_width, uint32_t count,
                    CardContents *contents, Action action);
