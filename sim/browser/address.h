/* The address of what is on the screen, and the links that Share makes. */
#pragma once

#include "window/app/app.h"

/* What follows the "#", such as "lesson=poison-loop&page=2". It lasts until the next frame. */
const char *address_of_screen(App *app);

/* Closes menus and the sandbox. If that would lose work, it asks the user and returns false. */
bool address_leave_screen(App *app);

/* `page` is from 1, or 0 for the page at which the learner stopped. */
void address_open_lesson(App *app, const char *id, int page);
void address_open_shared_lesson(App *app, const char *path, int page);
void address_open_shared_moment(App *app, const char *path, PlayPosition position);

/* Copies a link to the present moment of the open lesson or sandbox. */
void address_share(App *app);
