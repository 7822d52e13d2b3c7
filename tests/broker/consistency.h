/* A check of the broker's whole state, for the tests to call after every step. */
#pragma once

#include "broker/broker.h"

/* Counts everything again, and compares the result with the counts that the broker keeps. Returns
 * the first rule that is broken, or NULL. It takes time in proportion to the broker's size. */
const char *broker_inconsistency(const Broker *broker);
