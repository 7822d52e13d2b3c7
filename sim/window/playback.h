/* Moving through time: the transport's verbs, jumps, and running until a condition holds. */
#pragma once

#include "window/app.h"

typedef struct {
    const char *label;
    double speed;
} Speed;

enum {
    SPEED_COUNT = 8
};

extern const Speed SPEEDS[SPEED_COUNT];

bool playback_act(App *app, Action action);

/* One slice of the search for a jump's goal, if there is one. */
void playback_pursue(App *app);

void playback_speed_menu(App *app, MenuItems *items);
void playback_jump_menu(App *app, MenuItems *items);
