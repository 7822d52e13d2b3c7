/* A check of the broker's whole state, for the tests to call after every step. */
#pragma once

#include "broker/inspect.h"

/* Counts everything again, and compares the result with the counts that the broker keeps. Returns
 * the first rule that is broken, or NULL. It takes time in proportion to the broker's size. */
const char *broker_inconsistency(const Broker *broker);

/* Visits every copy that broker_messages_held counts. */
void broker_each_copy(const Broker *broker, void (*visit)(const MessageCopy *copy, void *context),
                      void *context);
