/* Joins the sockets of a Server to a LiveRun. The server must use the run's ContentStore. */
#pragma once

#include "history/live/live_run.h"
#include "server/server.h"

/* Returns the input that the server's event is, for that client. */
Input bridge_input(LiveRun *run, ClientId client, const ServerEvent *event);

/* Carries out an OUTPUT_FRAME or an OUTPUT_RESET. A message of a scripted client gets its id as
 * `message_id` here, and the `body` that the scenario gives it. */
void bridge_output(LiveRun *run, Server *server, const Output *output);
