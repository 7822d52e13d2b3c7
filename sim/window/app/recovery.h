/* Offers the user the editor work that an earlier window did not save, and restores or discards it.
 */
#pragma once

#include "window/app/app.h"

/* Opens the offer as soon as no other dialog is open, if there is any such work. */
void app_offer_recovery(App *app);
void app_offer_recovery_if_due(App *app);

/* Opens that copy in the editor, without asking about the work that is open. */
void app_restore_copy(App *app, const char *path);

/* Warns once if the open editor's recovery copy cannot be written. */
void app_poll_autosave(App *app);

/* Returns whether the action was one of the offer's. */
bool recovery_act(App *app, Action action);
